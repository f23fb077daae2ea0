//! Sharpens the predicted costs of moves by looking ahead, where a proof is large enough to repay that.
//!
//! The cost to prove that a defender loses is the sum, over its moves, of the cheapest answer. Answers that
//! are already proven cost nothing, so this also steers a proof into parts that it has done before.

use super::moves::open_moves;
use super::prover::{Node, Prover, Scratch};
use crate::eval::Frame;
use crate::parallel::{SplitPoint, Worker};
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;

/// The cost of proving what is known to be false. Its exponential still fits an `f64`.
const HOPELESS: i16 = 30_000;
/// A proof that costs this much more pays for one more round, a move of each side.
const ROUND_COST: i32 = 400;
const MOST_ROUNDS: i32 = 3;
/// Parts that cost this much less than the whole are taken as predicted.
const NEGLIGIBLE: i32 = 600;
/// A move is looked into if it is predicted to cost no more than this above the best so far.
const SLACK: i32 = 50;

/// How far to look.
#[derive(Clone, Copy)]
struct Horizon<'s> {
    rounds: i32,
    least_cost: i32,
    slack: i32,
    split: &'s SplitPoint<'s>,
}

impl<const N: usize, C: Cpu> Prover<'_, N, C> {
    /// Sorts a node's sorted `children` again, by sharper costs. `surplus` is how much more the proof costs
    /// than the least that is worth looking ahead for.
    #[inline(never)]
    pub(super) fn look_ahead(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        children: &mut [Child],
        surplus: i32,
    ) -> Option<()> {
        #[cfg(test)]
        self.reached.lookahead.store(true, std::sync::atomic::Ordering::Relaxed);
        let horizon = Horizon {
            rounds: MOST_ROUNDS.min(1 + surplus / ROUND_COST),
            least_cost: i32::from(children[0].score) - NEGLIGIBLE,
            slack: SLACK,
            split: node.split,
        };
        self.sharpen(worker, node.frame, children, horizon)?;
        children.sort_unstable_by_key(|child| child.score);
        Some(())
    }

    /// Replaces the costs of the moves that might be the cheapest, and returns the least.
    fn sharpen(
        &self,
        worker: &mut Worker<Scratch>,
        frame: Frame<N>,
        children: &mut [Child],
        horizon: Horizon,
    ) -> Option<i16> {
        debug_assert!(children.is_sorted_by_key(|child| child.score));
        let (evaluator, mut least) = (self.estimator.evaluator, HOPELESS);
        for child in children {
            if i32::from(child.score) - horizon.slack >= least.into() {
                break;
            }
            if horizon.rounds > 0 && i32::from(child.score) >= horizon.least_cost {
                self.workers.poll(worker, horizon.split)?;
                child.score = evaluator.cpu.run(
                    #[inline(always)]
                    || {
                        let after = evaluator.descend(&mut worker.scratch.stack, frame, child.mv);
                        self.defence_cost(
                            worker,
                            after,
                            Horizon { rounds: horizon.rounds - 1, slack: 0, ..horizon },
                        )
                    },
                )?;
            }
            least = least.min(child.score);
        }
        Some(least)
    }

    /// The cost to prove that the mover loses.
    #[inline(always)]
    fn defence_cost(&self, worker: &mut Worker<Scratch>, frame: Frame<N>, horizon: Horizon) -> Option<i16> {
        let (evaluator, mut total) = (self.estimator.evaluator, 1.0);
        let (mut defences, mut answers) = (worker.scratch.lists.take(), worker.scratch.lists.take());
        evaluator.grid.each_jump(
            frame.state,
            #[inline(always)]
            |mv| defences.push(Child::new(mv)),
        );
        worker.nodes += 1 + defences.len() as u64;
        for defence in &defences {
            let after = evaluator.descend(&mut worker.scratch.stack, frame, defence.mv);
            answers.clear();
            let wins = match self.estimator.proofs.get(after.state) {
                None => open_moves(self.estimator, &mut worker.scratch.stack, after, &mut answers),
                known => known,
            };
            let cost = match wins {
                Some(true) => 0,
                Some(false) => HOPELESS,
                None => self.sharpen(worker, after, &mut answers, horizon)?,
            };
            total += (0.01 * f64::from(cost)).exp();
        }
        worker.scratch.lists.give_back(answers);
        worker.scratch.lists.give_back(defences);
        Some(((100.0 * total.ln()) as i16).min(HOPELESS))
    }
}
