//! What proofs establish.

use std::time::Duration;

use crate::rules::{Colour, Move};

/// Who vouches for a result. One that rests on several has the greatest of their sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// This run, its checkpoint or the book.
    Own,
    /// Another run, whose result is taken on trust.
    Trusted,
}

/// The result of a position with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub mover_wins: bool,
    pub source: Source,
}

/// What the solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The winner with best play, or `None` if the proof was cut short.
    pub winner: Option<Colour>,
    /// A winning move, if the side to move wins.
    pub winning_move: Option<Move>,
    /// The positions entered.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
}
