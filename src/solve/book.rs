//! Stored results for the first plies of 6×6, which are too slow to prove during a quick move.
//!
//! `docs/solving.md` has the commands that write `book.txt`, and a test proves every line again.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;

use super::{Canonicalizer, Proofs, retrograde};
use crate::parallel::table::{EntryKind, Table};
use crate::rules::{Colour, Position, Size};

/// Room for the book and all that follows from it, several times over.
const WORDS: usize = 1 << 15;

/// The stored positions, with their winners. A line with a winning move stands for the position after it.
pub fn results() -> impl Iterator<Item = (Position, Colour)> {
    include_str!("book.txt").lines().filter_map(|line| {
        let (fen, verdict) = line.split_once(" winner ")?;
        let position: Position = fen.parse().ok()?;
        Some(match verdict.split_once(" move ") {
            Some((winner, text)) => {
                (position.after(position.check(&text.parse().ok()?).ok()?), winner.parse().ok()?)
            }
            None => (position, verdict.parse().ok()?),
        })
    })
}

/// The words of a table with a board's stored results, if it has any. It is filled once, and then only read.
pub fn table(size: Size) -> Option<&'static [AtomicU64]> {
    static FILLED: LazyLock<Vec<AtomicU64>> = LazyLock::new(|| {
        let (words, canonicalizer) =
            (Vec::from_iter((0..WORDS).map(|_| AtomicU64::new(0))), Canonicalizer::new(Size::default()));
        for (position, winner) in results() {
            let (grid, state) = position.unpack::<1>();
            let proofs = Proofs {
                table: Table::new(&words, 0, EntryKind::Proof),
                book: None,
                canonicalizer: &canonicalizer,
            };
            retrograde::remember(&grid, proofs, state, winner == position.turn());
        }
        words
    });
    (size == Size::default()).then(|| &FILLED[..])
}
