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

/// A course's player. It prints, answers in floats, and ends by playing and by asking the user.
pub const MINIMAX: &str = "from konane import *
import os
class MinimaxPlayer(Konane, Player):
    def __init__(self, size, depthLimit):
        Konane.__init__(self, size)
        self.limit = depthLimit
    def initialize(self, side):
        self.side = side
    def getMove(self, board):
        print('thinking to depth', self.limit)
        os.write(1, b'[0, 0, 0, 0]\\n')
        return [float(number) for number in self.generateMoves(board, self.side)[LAST]]
score = Konane(8).playNGames(int(input()), SimplePlayer(8), SimplePlayer(8), False)
print(score)
LAST = -1
";

pub fn classroom() -> Folder {
    let folder = Folder::new();
    folder.write("pupil.py", include_str!("pupil.py"));
    folder.write("konane.py", include_str!("handout.py"));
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
