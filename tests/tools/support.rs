//! What the tests of the tools share.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use konane::notation::{Record, Records};
use konane::rules::{Game, Position};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;
use tempfile::TempDir;

pub use crate::seeded::{config, scale};

/// Random moves until the game is over or has `plies` of them.
pub fn random_game(start: Position, plies: usize, seed: u64) -> Game {
    let (mut game, mut rng) = (Game::new(start), Xoshiro256PlusPlus::seed_from_u64(seed));
    for _ in 0..plies {
        let Some(&chosen) = game.position().legal_moves().choose(&mut rng) else { break };
        game.play(&chosen.into()).unwrap();
    }
    game
}

pub fn full_board(size: &str) -> Position {
    Position::start(size.parse().unwrap(), Default::default(), Default::default())
}

/// A scratch folder in which to run the program.
pub struct Folder(TempDir);

/// How a run of the program ended.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn records(&self, name: &str) -> Vec<Record> {
        Records::new(self.read(name).as_bytes()).collect::<Result<_, _>>().unwrap()
    }

    /// The program with `arguments`, which are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_konane"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path()).env_remove("RUST_LOG");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code(), out, err }
    }
}

impl Run {
    /// The output of a run that succeeded.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self:?}");
        &self.out
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, code: i32, cause: &str) {
        assert!(self.code == Some(code) && self.err.contains(cause), "wanted {code} and '{cause}': {self:?}");
    }

    /// Whether it ended with no panic, and sent no escapes to the terminal.
    pub fn is_orderly(&self) -> bool {
        let is_plain = |text: &str| !text.contains(|c: char| c.is_control() && c != '\n');
        matches!(self.code, Some(0..=2)) && is_plain(&self.out) && is_plain(&self.err)
    }
}

/// `text` as Windows tools save it: with CRLF and a byte-order mark, in UTF-8 and in UTF-16.
pub fn windows_forms(text: &str) -> [Vec<u8>; 2] {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
}
