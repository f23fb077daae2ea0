//! Asks a search which move wins, where a wrong guess would waste a large proof.
//!
//! In a close position the weights often pick a move that loses, and refuting it costs as much as the proof
//! itself. A selective search mostly finds the right one in a small share of those nodes.

use super::estimate::predicted_nodes;
use super::prover::{Outlook, Prover};
use crate::parallel::{SearchControl, SplitPoint};
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;

/// The search gets this part of the nodes that the proof is expected to take.
const GUIDE_PART: u64 = 8;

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

impl<const N: usize, C: Cpu> Prover<'_, N, C> {
    /// A proof that is unlikely to end within the limit on nodes is a long shot, which needs all of them.
    #[inline]
    pub(super) fn is_worth_guiding(&self, cost: i32) -> bool {
        cost >= self.guide_from && predicted_nodes(cost) <= self.workers.control.nodes_left() as f64 / 2.0
    }

    /// Puts the guide's choice first, if it has one. `cost` is that of the whole position.
    #[inline(never)]
    pub(super) fn follow_guide(
        &self,
        state: State<N>,
        cost: i32,
        moves: &mut [Child],
        split: &SplitPoint,
    ) -> Option<Outlook> {
        let (nodes, control) = (predicted_nodes(cost) as u64 / GUIDE_PART, self.workers.control);
        Some(match self.estimator.guide.advise(Question { state, moves, nodes, control, split })? {
            Advice::Try(index) => {
                moves[..=index].rotate_right(1);
                Outlook::Win
            }
            Advice::ExpectLoss => Outlook::Loss,
        })
    }
}
