//! Sharpens the predicted costs of moves by looking ahead, where a proof is large enough to repay that.
//!
//! The cost to prove that a defender loses is the sum, over its moves, of the cheapest answer. Answers that
//! are already proven cost nothing, so this also steers a proof into parts that it has done before.

use super::moves::{Arrival, Scratch, open_moves};
use super::prover::Prover;
use crate::eval::Frame;
use crate::parallel::{SplitPoint, Worker};
use crate::rules::children::{Child, sort_by_score};
use crate::rules::cpu::Cpu;

/// The cost of proving what is known to be false. Its exponential still fits an `f64`.
const HOPELESS: i16 = 30_000;
/// From these costs on, a choice is worth one round of lookahead, which is a move of each side, and two.
/// More rounds choose no better.
pub(super) const LOOK_FROM: i32 = 550;
const TWO_ROUNDS_FROM: i32 = 950;
/// Parts that cost this much less than the whole are taken as predicted.
const NEGLIGIBLE: i32 = 600;
/// A move is looked into if it is predicted to cost no more than this above the best so far. It is
/// wide because only a look shows how much of a move's proof is in the table already.
const SLACK: i32 = 130;

/// Allows for the defences that a cut leaves unseen.
const UNSEEN: f64 = 1.6;

fn work(cost: i16) -> f64 {
    (0.01 * f64::from(cost)).exp()
}

/// How far to look.
#[derive(Clone, Copy)]
struct Horizon<'s> {
    rounds: i32,
    least_cost: i32,
    slack: i32,
    split: &'s SplitPoint<'s>,
}

impl<const N: usize, C: Cpu> Prover<'_, N, C> {
    /// Sorts the sorted `children` of a position again, by sharper costs.
    #[inline(never)]
    pub(super) fn look_ahead(
        &self,
        worker: &mut Worker<Scratch>,
        frame: Frame<N>,
        children: &mut [Child],
        split: &SplitPoint,
    ) -> Option<()> {
        #[cfg(test)]
        self.reached[0].store(true, std::sync::atomic::Ordering::Relaxed);
        let cheapest = i32::from(children[0].score);
        let rounds = if cheapest < TWO_ROUNDS_FROM { 1 } else { 2 };
        let horizon = Horizon { rounds, least_cost: cheapest - NEGLIGIBLE, slack: SLACK, split };
        self.sharpen(worker, frame, children, horizon)?;
        sort_by_score(children);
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
                        let after = evaluator.descend_to_rate(&mut worker.scratch.stack, frame, child.mv);
                        self.defence_cost(
                            worker,
                            after,
                            child.score,
                            least,
                            Horizon { rounds: horizon.rounds - 1, slack: 0, ..horizon },
                        )
                    },
                )?;
            }
            least = least.min(child.score);
        }
        Some(least)
    }

    /// The cost to prove that the mover loses, in place of the `predicted` one. Above `bound` it is only rough.
    #[inline(always)]
    fn defence_cost(
        &self,
        worker: &mut Worker<Scratch>,
        frame: Frame<N>,
        predicted: i16,
        bound: i16,
        horizon: Horizon,
    ) -> Option<i16> {
        let (evaluator, mut total, bound) = (self.estimator.evaluator, 1.0, work(bound));
        let (mut defences, mut answers) = (worker.scratch.lists.take(), worker.scratch.lists.take());
        evaluator.grid.each_jump(
            frame.state,
            #[inline(always)]
            |mv| {
                self.estimator.proofs.table.prefetch(evaluator.cpu, evaluator.grid.play(frame.state, mv));
                defences.push(Child::new(mv));
            },
        );
        worker.nodes += 1;
        for defence in &defences {
            worker.nodes += 1;
            let after = Arrival::after(&evaluator.grid, frame, defence.mv);
            answers.clear();
            let wins = match self.estimator.proofs.get(after.state) {
                None => {
                    open_moves(self.estimator, &mut worker.scratch, after, predicted.into(), &mut answers)
                }
                known => known,
            };
            let cost = match wins {
                Some(true) => 0,
                Some(false) => HOPELESS,
                None => self.sharpen(worker, after.frame(), &mut answers, horizon)?,
            };
            total += work(cost);
            if total > bound {
                total *= UNSEEN;
                break;
            }
        }
        worker.scratch.lists.give_back(answers);
        worker.scratch.lists.give_back(defences);
        Some(((100.0 * total.ln()) as i16).min(HOPELESS))
    }
}
