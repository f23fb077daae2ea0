//! Stored results for the first plies of 6×6, which are too slow to prove during a quick move.
//!
//! `docs/solving.md` has the commands that write `book.txt`, and a test proves every line again.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;

use super::{ALWAYS_SOLVED, Canonicalizer, Fact, ProofTable, result_line, retrograde};
use crate::parallel::table::{EntryKind, Table};
use crate::rules::Size;

/// Enough for the book and all that follows from it, several times over.
const WORDS: usize = 1 << 15;

/// What each line rests on: the position after its winning move, or else its own.
pub fn results() -> impl Iterator<Item = Fact> {
    include_str!("book.txt").lines().filter_map(|line| result_line::read(line).ok()?.pop())
}

/// The words of a table with a board's stored results, if it has any. It is filled once, and then only read.
pub fn table(size: Size) -> Option<&'static [AtomicU64]> {
    static FILLED: LazyLock<Vec<AtomicU64>> = LazyLock::new(|| {
        let (words, canonicalizer) =
            (Vec::from_iter((0..WORDS).map(|_| AtomicU64::new(0))), Canonicalizer::new(ALWAYS_SOLVED));
        for Fact { position, winner } in results() {
            let (grid, state) = position.unpack::<1>();
            let proofs = ProofTable {
                table: Table::new(&words, 0, EntryKind::Proof),
                book: None,
                canonicalizer: &canonicalizer,
            };
            retrograde::remember(&grid, proofs, state, winner == position.turn());
        }
        words
    });
    (size == ALWAYS_SOLVED).then(|| &FILLED[..])
}
