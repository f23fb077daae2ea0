//! Which move a proof tries next. Where a win is expected, that decides its size. No result depends on it.

use super::estimate::predicted_nodes;
use super::lookahead::LOOK_FROM;
use super::moves::Scratch;
use super::prover::{Event, Node, Prover};
use super::{Advice, Question};
use crate::parallel::{SplitPoint, Worker};
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;

/// The guide gets this part of the nodes that the proof is expected to take.
const GUIDE_PART: u64 = 16;

// The rest are predicted costs: natural logarithms of work, in hundredths.

/// A position looks lost if that is this much cheaper to prove than a win. If a move wins after all, the work of
/// the threads that helped is wasted.
const CLEARLY: i32 = 150;
/// From this on, the listener hears which move is tried as the winner, so that a resumed proof tries it too.
const ANNOUNCE_FROM: i32 = 1100;
/// From this on, the guide checks even a clear loss. So early in a game the weights can be wrong about who wins.
const DOUBT_LOSS_FROM: i32 = 1900;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The least cost of a move, before any lookahead.
    cheapest: i32,
    is_announced: bool,
    /// The first move is the one that an earlier run was trying.
    is_resumed: bool,
}

impl<const N: usize, C: Cpu> Prover<'_, N, C> {
    /// Gives the rated moves of a node their first order.
    #[inline(always)]
    pub(super) fn plan(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        moves: &mut [Child],
    ) -> Option<Plan> {
        let (cheapest, grid) = (i32::from(moves[0].score), &self.estimator.evaluator.grid);
        let is_announced = node.cost.min(cheapest) >= ANNOUNCE_FROM;
        let attempt =
            if is_announced { self.estimator.proofs.facts.attempt(grid, node.at.state) } else { None };
        if (LOOK_FROM..node.cost).contains(&cheapest) && moves.len() > 1 {
            self.look_ahead(worker, node.at.frame(), moves, node.split)?;
        }
        let resumed = attempt.and_then(|mv| moves.iter().position(|child| child.mv == mv));
        resumed.inspect(|&index| moves[..=index].rotate_right(1));
        Some(Plan { cheapest, is_announced, is_resumed: resumed.is_some() })
    }

    /// Puts first the best of the `moves` that are left after so many were `tried`. Returns whether all of them
    /// look lost, and so will be needed.
    #[inline(always)]
    pub(super) fn choose(
        &self,
        plan: Plan,
        node: Node<N>,
        tried: usize,
        moves: &mut [Child],
    ) -> Option<bool> {
        let win_cost = i32::from(moves[0].score);
        let (cost, looks_lost) = (node.cost.min(win_cost), node.cost + CLEARLY < win_cost);
        let is_in_doubt = moves.len() > 1 && (!looks_lost || node.cost >= DOUBT_LOSS_FROM);
        let (looks_won, looks_lost) = if tried == 0 && plan.is_resumed {
            (true, false)
        } else if is_in_doubt && self.is_worth_guiding(cost.min(plan.cheapest)) {
            let has_move = self.follow_guide(node.at.state, cost, moves, node.split)?;
            (has_move, !has_move)
        } else {
            (!looks_lost && plan.cheapest < node.cost, looks_lost)
        };
        if looks_won && plan.is_announced {
            (self.listener)(node.at.state, Event::Trying(moves[0].mv));
        }
        Some(looks_lost)
    }

    /// A proof that is unlikely to end within the limit on nodes is a long shot, which needs all of them.
    #[inline]
    pub(super) fn is_worth_guiding(&self, cost: i32) -> bool {
        cost >= self.guide_from && predicted_nodes(cost) <= self.workers.control.nodes_left() as f64 / 2.0
    }

    /// Puts the guide's choice first, and says whether it has one. `cost` is that of the whole position.
    #[inline(never)]
    pub(super) fn follow_guide(
        &self,
        state: State<N>,
        cost: i32,
        moves: &mut [Child],
        split: &SplitPoint,
    ) -> Option<bool> {
        let (nodes, control) = (predicted_nodes(cost) as u64 / GUIDE_PART, self.workers.control);
        let advice = self.estimator.guide.advise(Question { state, moves, nodes, control, split })?;
        if let Advice::Try(index) = advice {
            moves[..=index].rotate_right(1);
        }
        Some(advice != Advice::ExpectLoss)
    }
}
