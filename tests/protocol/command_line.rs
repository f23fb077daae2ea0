//! Help, completions and exit codes.

use konane::engine::Options;

use crate::process::{run_in, script};

#[test]
fn help_has_examples_and_a_flag_for_every_option() {
    let help = script(&["--help"], "");
    assert!(help.contains("Examples:") && help.contains("Exit status:"));
    let plain = help.replace('-', "");
    for option in Options::default().list() {
        assert!(plain.contains(&format!(" {} <", option.name.to_lowercase())), "{option:?}");
    }
}

#[test]
fn flags_set_options() {
    let output = script(&["--size", "3x2", "--dark-corner", "top-left"], "getboard");
    assert_eq!(output, "= xox/oxo x\n\n");
}

#[test]
fn completions_know_the_subcommands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let completions = script(&["completions", shell], "");
        assert!(completions.contains("course") && completions.contains("own-book"), "{shell}");
    }
}

#[test]
fn a_wrong_command_line_exits_2_and_a_failure_exits_1() {
    let folder = tempfile::TempDir::new().unwrap();
    for (arguments, code, cause) in [
        ("--size 26", 2, "1 to 25 files"),
        ("--treads 2", 2, "--threads"),
        ("corse", 2, "course"),
        ("--size \x1b[2J\n", 2, r"invalid value '\u{1b}[2J\n'"),
        ("review a --\x1b[2J", 2, r"unexpected argument '--\u{1b}[2J'"),
        ("\x1b[2J", 2, r"subcommand '\u{1b}[2J'"),
        ("--game 3 review a", 2, "cannot come before a subcommand"),
        ("course board G", 2, "is not a colour"),
        ("course absent B", 1, "cannot read 'absent'"),
    ] {
        let output = run_in(folder.path(), &arguments.split(' ').collect::<Vec<_>>(), "");
        assert!(
            output.stdout.is_empty() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
        assert_eq!(output.status.code(), Some(code), "{arguments}");
    }
}
