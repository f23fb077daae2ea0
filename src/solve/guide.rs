//! Asks a search which move wins, where a wrong guess would waste a large proof.
//!
//! In a close position the weights often pick a move that loses, and refuting it costs as much as the proof
//! itself. A selective search mostly finds the right one in a small share of those nodes.

use crate::parallel::{SearchControl, SplitPoint};
use crate::rules::children::Child;
use crate::rules::grid::State;

/// A search that advises the prover. Like the weights, it only orders moves.
pub trait Guide<const N: usize>: Sync {
    /// From this predicted cost on, a choice of move is worth a search.
    fn least_cost(&self) -> i32 {
        1200
    }

    /// `None` if the search was interrupted.
    fn advise(&self, question: Question<N>) -> Option<Advice>;
}

/// Which move is likely to win, with the cheapest proof?
pub struct Question<'a, const N: usize> {
    pub state: State<N>,
    /// Their scores are predicted costs.
    pub moves: &'a [Child],
    /// No deeper search starts after this many nodes.
    pub nodes: u64,
    pub control: &'a SearchControl<'a>,
    pub split: &'a SplitPoint<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The index of a move.
    Try(usize),
    ExpectLoss,
}
