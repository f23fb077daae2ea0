//! The solver's entries in the transposition table, and the facts beside them.

use super::{Canonicalizer, Facts, Hit};
use crate::parallel::table::{Bound, Entry, Table};
use crate::rules::children::Child;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// What is proven about the positions of one board.
#[derive(Clone, Copy)]
pub struct ProofTable<'a, const N: usize> {
    pub table: Table<'a, N>,
    pub canonicalizer: &'a Canonicalizer,
    /// A proof may rest on them only through the methods here, which note what was taken on trust.
    pub facts: Facts<'a>,
}

impl<const N: usize> ProofTable<'_, N> {
    /// Whether the mover wins a position past the opening, if the table has it.
    #[inline(always)]
    pub fn get(&self, state: State<N>) -> Option<bool> {
        self.table.probe(self.canonicalizer.key(state)).map(|entry| entry.value > 0)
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

    /// What the facts say of any position, for the root of a proof.
    pub fn probe(&self, grid: &Grid<N>, state: State<N>) -> Option<Hit> {
        self.facts.probe(grid, state).inspect(|hit| _ = self.facts.rely_on(hit.fact))
    }

    /// For the upper nodes of a proof: whether the mover wins, if the facts settle that. If not, the moves
    /// that they refute leave `children`, and the others keep their order.
    #[inline(never)]
    pub fn consult_facts(&self, grid: &Grid<N>, state: State<N>, children: &mut Vec<Child>) -> Option<bool> {
        self.facts.may_have(state).then_some(())?;
        let wins = |state| self.facts.get(grid, state).map(|fact| self.facts.rely_on(fact));
        if let Some(wins) = wins(state) {
            return Some(wins);
        }
        for index in (0..children.len()).rev() {
            match wins(grid.play(state, children[index].mv)) {
                Some(false) => return Some(true),
                Some(true) => _ = children.remove(index),
                None => {}
            }
        }
        children.is_empty().then_some(false)
    }

    /// Whether the mover wins any position, by the table or the facts. It is only for ordering and estimates.
    pub fn peek(&self, grid: &Grid<N>, state: State<N>) -> Option<bool> {
        self.get(state).or_else(|| Some(self.facts.get(grid, state)?.mover_wins))
    }
}
