//! Stored results for the first plies of 6×6, which are too slow to prove during a quick move.
//!
//! `docs/solving.md` has the command that writes `book.txt`, and a test proves every line again.

use crate::rules::{Colour, Position, Size};

/// A position and its winner on each line.
const BOOK: &str = include_str!("book.txt");

/// The stored positions of a board, with their winners.
pub fn results(size: Size) -> impl Iterator<Item = (Position, Colour)> {
    let lines = BOOK.lines().take_while(move |_| size == Size::default());
    lines
        .filter_map(|line| line.split_once(" winner "))
        .filter_map(|(fen, winner)| Some((fen.parse().ok()?, winner.parse().ok()?)))
}
