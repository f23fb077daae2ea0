//! Engines such as students write, which `pupil.py` stands in for.

use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::Folder;

/// Few and quick games, between engines that always play the same.
pub const QUICK: &str = "--games 2 --depth 1 --threads 1 --hash 1 --style classic";

/// The interpreter itself, as the `python3` on the PATH may be a script that takes longer than a game.
pub static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let found = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    format!("\"{}\" -E -S", String::from_utf8(found.stdout).unwrap().trim())
});

pub fn classroom() -> Folder {
    let folder = Folder::new();
    folder.write("pupil.py", include_str!("pupil.py"));
    folder.write("starter_engine.py", include_str!("../../scripts/starter_engine.py"));
    folder
}

/// An entrant in quotes, named after its flaw unless `settings` name it.
pub fn pupil(settings: &str, protocol: &str, flaw: &str) -> String {
    format!("'name={flaw} protocol={protocol} {settings} {} pupil.py {protocol} {flaw}'", *PYTHON)
}

#[track_caller]
pub fn standing<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut engines = report["engines"].as_array().unwrap().iter();
    engines.find(|engine| engine["name"] == name).unwrap_or_else(|| panic!("{name} is not in {report}"))
}

/// What a log says was sent to its engine.
pub fn sent(folder: &Folder, log: &str) -> Vec<String> {
    folder.read(log).lines().filter_map(|line| Some(line.split_once(" > ")?.1.to_owned())).collect()
}
