//! `konane play`: the streak game of `scripts/play`, carried inside the binary.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::Command;

use anyhow::Context;
use clap::Args;
use rust_embed::Embed;

use super::flags::EngineFlags;
use super::messages::refuse;
use super::python;

/// The game's modules and the client that they use, by their paths under `scripts/`.
#[derive(Embed)]
#[folder = "scripts"]
#[include = "konane_client.py"]
#[include = "streak/*.py"]
#[exclude = "streak/embedded.py"]
struct Modules;

/// The program that Python is given. It asks for the modules with `--print-modules`, since they are too
/// long for a command line, and temporary files would outlive a kill.
const LOADER: &str = include_str!("../../../scripts/streak/embedded.py");

/// The flags that only the game knows, for completions.
pub const FLAGS: [&str; 11] = [
    "colour",
    "practice",
    "two-players",
    "review",
    "game",
    "puzzles",
    "name",
    "new",
    "plain",
    "status",
    "state",
];

/// Play against the engine and keep a streak (needs Python 3.9 or later)
///
/// Of the engine options it takes only --size, --seed and --level.
#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Play {
    #[arg(long, hide = true)]
    print_modules: bool,
    /// The game's options, which `konane play --help` lists
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Play {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        if self.print_modules {
            let source = |path: &str| String::from_utf8(Modules::get(path)?.data.into()).ok();
            let sources: BTreeMap<_, _> = Modules::iter().map(|path| (path.clone(), source(&path))).collect();
            return Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&sources)?)?);
        }
        let program = std::env::current_exe().context("cannot find this program")?;
        let python = python::own().or_else(python::on_path).context(
            "the game needs Python 3.9 or later, and none is on the PATH as python3, python or py",
        )?;
        let mut game = Command::new(python);
        // Isolated, so that no file in the current folder can stand in for a standard module.
        game.args(["-I", "-c", LOADER]).arg(program);
        for (option, value) in flags.given() {
            match option {
                "Size" => game.args(["--size", value]),
                "Seed" => game.args(["--seed", value]),
                "Level" => game.args(["--level", value]),
                _ => refuse(&format!("the game sets the engine's {option} itself: see konane play --help")),
            };
        }
        Err(exec(game.args(self.arguments))).context("cannot start Python")
    }
}

/// Becomes the command, so that signals and the exit code are its own. Where that cannot be done, it runs the
/// command and exits with its code. Returns only if the command cannot start.
fn exec(command: &mut Command) -> io::Error {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::{Path, PathBuf};

    use super::Modules;

    fn python_files(folder: &Path) -> BTreeSet<PathBuf> {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files = paths.flat_map(|path| if path.is_dir() { python_files(&path) } else { [path].into() });
        files.filter(|path| path.extension().is_some_and(|ending| ending == "py")).collect()
    }

    #[test]
    fn every_module_is_embedded() {
        let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts");
        let mut left_out = python_files(&scripts.join("streak"));
        left_out.retain(|path| !Modules::iter().any(|name| *path == scripts.join(&*name)));
        assert_eq!(left_out, [scripts.join("streak/embedded.py")].into(), "only the loader may be left out");
        assert!(Modules::get("konane_client.py").is_some());
        assert!(Modules::iter().all(|name| name.ends_with(".py")));
    }
}
