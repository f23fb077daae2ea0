//! The runner's side of the four protocols.

pub mod course;
pub mod getmove;
pub mod native;
pub mod ugi;

use std::time::Duration;

use super::fault::Fault;
use super::process::{Process, Wait};
use konane::engine::Clock;
use konane::rules::{Game, Move, Position};

/// One protocol. All boards and moves are as the engine sees them.
pub trait Dialect {
    /// `title` is for the log.
    fn new_game(&mut self, opening: &Game, title: &str) -> Result<(), Fault>;

    /// Asks for a move in `game`, which goes on from the last one that was given, and returns it as it was written.
    fn ask_move(&mut self, game: &Game, turn: Turn) -> Result<(String, Duration), Fault>;

    /// The line that gives `played`.
    fn answer_for(&self, played: Move) -> String;

    /// Follows the engine's own move, which ends `game`.
    fn moved(&mut self, _game: &Game, _turn: Turn) -> Result<(), Fault> {
        Ok(())
    }

    /// Shows the engine the end of a game that it has lost, if the protocol has a way to.
    fn show_end(&mut self, _game: &Game, _turn: Turn) -> Result<(), Fault> {
        Ok(())
    }

    /// Finds out whether the engine can play from the opening of `new_game`, if that has not shown it.
    fn try_opening(&mut self, _opening: &Game, _turn: Turn) -> Result<(), Fault> {
        Ok(())
    }

    /// What was learned of the engine so far.
    fn profile(&self) -> Profile;

    fn process(&mut self) -> Option<&mut Process>;
}

#[derive(Clone, Copy)]
pub struct Turn {
    /// The engine's own and its opponent's.
    pub clocks: [Option<Clock>; 2],
    pub wait: Wait,
}

/// What the start of an engine shows.
#[derive(Clone, Default)]
pub struct Profile {
    /// Its own words, which are the only way that UGI has to warn of an option.
    pub remarks: Vec<String>,
    /// What the user should know, to follow its name.
    pub warnings: Vec<String>,
    /// The threads that it is known to search on.
    pub threads: Option<usize>,
    /// Its `Ponder` option has been turned on. An engine's own default does not count.
    pub ponders: bool,
    /// It has a time limit, and no way to be told.
    pub lacks_time: bool,
    pub lacks_opening_rule: bool,
}

/// The ranks from the top, parted by slashes, and the side to move, in `B` and `W`.
fn in_course_letters(position: &Position, empty: &str) -> (String, String) {
    let fen = position.to_string().replace('x', "B").replace('o', "W").replace('.', empty);
    let (ranks, side) = fen.split_once(' ').expect("a FEN ends in the side to move");
    (ranks.into(), side.into())
}

/// The fault of an engine that must have moves, in a game that starts from a bare position.
fn needs_moves(what_it_did: &str) -> Fault {
    Fault::Unusable(format!(
        "{what_it_did}, so its openings must be lists of moves or game records, and not positions"
    ))
}
