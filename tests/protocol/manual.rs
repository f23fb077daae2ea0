//! `protocol.md` is right and complete.

use konane::engine::Options;

use crate::process::Konane;
use crate::transcript;

const MANUAL: &str = include_str!("../../protocol.md");

/// The text after each `start` in `text`, up to the first of `ends`.
fn found<'a>(text: &'a str, start: &'a str, ends: &'a [char]) -> Vec<&'a str> {
    let found: Vec<_> = text.split(start).skip(1).filter_map(|rest| rest.split(ends).next()).collect();
    assert!(found.len() > 5, "too few of {start}");
    found
}

/// Whether a table has `name` as code in its first column.
fn has_entry(name: &str) -> bool {
    let mut cells = MANUAL.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    cells.any(|cell| cell.contains(&format!("`{name}`")) || cell.contains(&format!("`{name} ")))
}

#[test]
fn the_examples_run() {
    found(MANUAL, "```konane", &['`']).into_iter().for_each(transcript::run);
}

#[test]
fn the_readmes_exchange_runs() {
    let (_, example) = include_str!("../../README.md").split_once("```konane").unwrap();
    transcript::run(example.split('`').next().unwrap());
}

#[test]
fn every_command_has_an_entry_with_its_arguments() {
    for form in Konane::start(&[]).ok("help").lines() {
        assert!(has_entry(&form.replace('|', "\\|")), "{form} is missing");
    }
    // UGI has no command that lists the others.
    for name in found(include_str!("../../src/protocol/ugi/command.rs"), "Spec(\"", &[' ', '"']) {
        assert!(has_entry(name), "{name} is missing");
    }
}

#[test]
fn every_option_has_an_entry_with_its_default() {
    for option in Options::default().list() {
        let default = if option.name == "Threads" { "the".into() } else { format!("`{}`", option.value) };
        assert!(MANUAL.contains(&format!("| `{}` | {default} ", option.name)), "{option:?} is missing");
    }
}

#[test]
fn every_error_has_an_entry() {
    for phrase in found(include_str!("../../src/protocol/native/failure.rs"), "#[error(\"", &[':', '{']) {
        assert!(phrase.is_empty() || has_entry(phrase), "{phrase} is missing");
    }
}
