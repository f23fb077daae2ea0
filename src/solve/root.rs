//! The choice of move at the root of a proof and in the opening, where it matters most.

use std::collections::HashSet;
use std::iter::successors;

use super::lookahead::LOOK_FROM;
use super::prover::Prover;
use crate::parallel::SplitPoint;
use crate::rules::children::{Child, sort_by_score};
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;

/// The least and the most nodes of a removal's turn. Turns end at the most, so they add little to a long proof.
const SHORTEST_TURN: u64 = 1 << 12;
const LONGEST_TURN: u64 = 1 << 18;
/// The turns of the removal that looks cheapest are this many times as long.
const FAVOUR: u64 = 2;

impl<const N: usize, C: Cpu> Prover<'_, N, C> {
    /// The moves of any position, in the order in which to look for a win among them, or `None` if that was
    /// interrupted.
    pub fn cheapest_first(&self, state: State<N>) -> Option<Vec<PackedMove>> {
        let (estimator, grid) = (&self.estimator, &self.estimator.evaluator.grid);
        let (mut children, attempt) =
            (estimator.children(state), estimator.proofs.facts.attempt(grid, state));
        let is_costly =
            |child: &Child| i32::from(child.score) >= LOOK_FROM && !estimator.is_known_win(state, child);
        let is_open_choice = children.len() > 1 && children.iter().all(is_costly);
        if is_open_choice {
            self.sharpen_root(state, &mut children)?;
        }
        children.sort_by_cached_key(|child| {
            (child.replies > 0, !estimator.is_known_win(state, child), Some(child.mv) != attempt, child.score)
        });
        if is_open_choice && attempt.is_none() && !grid.in_opening(state.stones) {
            let cost = estimator.loss_cost(state).min(children[0].score.into());
            if self.is_worth_guiding(cost) {
                self.follow_guide(state, cost, &mut children, &SplitPoint::default())?;
            }
        }
        Some(children.iter().map(|child| child.mv).collect())
    }

    fn sharpen_root(&self, state: State<N>, children: &mut [Child]) -> Option<()> {
        let estimator = &self.estimator;
        if state.stones == estimator.evaluator.grid.all {
            // The lookahead knows only jumps, and here the replies are removals.
            for child in children.iter_mut().filter(|_| N == 1) {
                child.score = (100.0 * estimator.costs(estimator.after(state, child.mv), 3).loss.ln()) as i16;
            }
            return Some(());
        }
        self.workers.with_worker(|worker| {
            sort_by_score(children);
            let frame = estimator.evaluator.enter(&mut worker.scratch.stack, 0, state);
            // Where a loss is expected, all the moves are needed, and their order matters little.
            let loss = estimator.evaluator.score(&worker.scratch.stack, frame);
            if loss < children[0].score.into() && !estimator.evaluator.grid.in_opening(state.stones) {
                return Some(());
            }
            self.look_ahead(worker, frame, children, &SplitPoint::default())
        })
    }

    /// Lets light's removals, cheapest first, take turns that grow. Predictions are at their worst here, and
    /// one removal can be hundreds of times cheaper than another that looks the same.
    pub(super) fn quick_win(&self, state: State<N>, removals: &[PackedMove]) -> Option<PackedMove> {
        let (estimator, mut images) = (self.estimator, HashSet::new());
        let image = |mv| estimator.proofs.canonicalizer.least_image(estimator.after(state, mv));
        let removals: Vec<_> = removals.iter().copied().filter(|&mv| images.insert(image(mv))).collect();
        let first = (estimator.nodes(state, 0) / 2).clamp(SHORTEST_TURN, LONGEST_TURN);
        let turns = successors(Some(first), |nodes| Some(2 * nodes));
        for nodes in turns.take_while(|&nodes| nodes <= LONGEST_TURN && removals.len() > 1) {
            for (index, &mv) in removals.iter().enumerate() {
                let nodes = if index == 0 { FAVOUR * nodes } else { nodes };
                let reply_wins = self.workers.control.within(None, nodes, |turn| {
                    Prover::new(estimator, turn, self.workers.threads).wins(estimator.after(state, mv))
                });
                if reply_wins == Some(false) {
                    return Some(mv);
                }
            }
        }
        None
    }
}
