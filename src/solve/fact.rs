//! What proofs establish.

use std::time::Duration;

use crate::rules::{Colour, Move, Position};

/// A position and its winner with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub position: Position,
    pub winner: Colour,
}

impl Fact {
    pub fn for_mover(position: Position, wins: bool) -> Fact {
        Fact { position, winner: if wins { position.turn() } else { !position.turn() } }
    }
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
