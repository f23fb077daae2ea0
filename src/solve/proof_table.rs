//! The solver's entries in the transposition table.

use super::Canonicalizer;
use crate::parallel::table::{Bound, Entry, Table};
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;

/// What is proven about the positions of one board.
#[derive(Clone, Copy)]
pub struct ProofTable<'a, const N: usize> {
    pub table: Table<'a, N>,
    /// Stored results, all of nearly full boards.
    pub book: Option<Table<'a, N>>,
    pub canonicalizer: &'a Canonicalizer,
}

impl<const N: usize> ProofTable<'_, N> {
    /// Whether the mover wins a position past the opening, if that is known.
    #[inline(always)]
    pub fn get(&self, state: State<N>) -> Option<bool> {
        let entry = if self.canonicalizer.is_nearly_full(state) {
            self.early_entry(state)
        } else {
            self.table.probe(state)
        };
        entry.map(|entry| entry.value > 0)
    }

    #[inline(never)]
    fn early_entry(&self, state: State<N>) -> Option<Entry> {
        let key = self.canonicalizer.key(state);
        self.book.and_then(|book| book.probe(key)).or_else(|| self.table.probe(key))
    }

    /// Keeps a result. The more nodes it took, the longer it stays.
    #[inline(always)]
    pub fn put(&self, state: State<N>, wins: bool, nodes: u64) {
        let depth = (nodes | 1).ilog2() as i32;
        self.table.store(
            self.canonicalizer.key(state),
            Entry { value: wins.into(), bound: Bound::Exact, depth, mv: PackedMove::NONE },
        );
    }
}
