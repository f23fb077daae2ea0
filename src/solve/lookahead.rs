//! Sharpens the predicted costs of moves by looking ahead, where a proof is large enough to repay that.
//!
//! The cost to prove that a defender loses is the sum, over its moves, of the cheapest answer. Answers that
//! are already proven cost nothing, so this also steers a proof into parts that it has done before.

use super::Proofs;
use super::moves::open_moves;
use crate::eval::{Child, EvalStack, Evaluator};
use crate::parallel::{Split, Worker, WorkerPool};
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;

/// The cost of proving what is known to be false. Its exponential still fits an `f64`.
const HOPELESS: i16 = 30_000;
/// A proof that costs this much more pays for one more round, a move of each side.
const ROUND_COST: i32 = 400;
const MOST_ROUNDS: i32 = 3;
/// Parts that cost this much less than the whole are taken as predicted.
const NEGLIGIBLE: i32 = 600;
/// A move is looked into if it is predicted to cost no more than this above the best so far.
const SLACK: i32 = 50;

pub struct Lookahead<'a, const N: usize, C> {
    evaluator: &'a Evaluator<'a, N, C>,
    proofs: Proofs<'a, N>,
    workers: &'a WorkerPool<'a, EvalStack>,
    split: &'a Split<'a>,
}

/// How far to look.
#[derive(Clone, Copy)]
struct Reach {
    rounds: i32,
    least_cost: i32,
}

impl<'a, const N: usize, C: Cpu> Lookahead<'a, N, C> {
    pub fn new(
        evaluator: &'a Evaluator<'a, N, C>,
        proofs: Proofs<'a, N>,
        (workers, split): (&'a WorkerPool<'a, EvalStack>, &'a Split<'a>),
    ) -> Self {
        Lookahead { evaluator, proofs, workers, split }
    }

    /// Sorts `children` again by sharper costs. They are the sorted moves of `state`, which is the position
    /// at `ply`. `surplus` is how much more the proof costs than the least that is worth looking ahead for.
    #[inline(never)]
    pub fn reorder(
        &self,
        worker: &mut Worker<EvalStack>,
        place: (State<N>, usize),
        children: &mut [Child],
        surplus: i32,
    ) -> Option<()> {
        let reach = Reach {
            rounds: MOST_ROUNDS.min(1 + surplus / ROUND_COST),
            least_cost: i32::from(children[0].score) - NEGLIGIBLE,
        };
        self.sharpen(worker, place, children, (reach, SLACK))?;
        children.sort_unstable_by_key(|child| child.score);
        Some(())
    }

    /// Replaces the costs of the moves that might be the cheapest, and returns the least.
    fn sharpen(
        &self,
        worker: &mut Worker<EvalStack>,
        (state, ply): (State<N>, usize),
        children: &mut [Child],
        (reach, slack): (Reach, i32),
    ) -> Option<i16> {
        let mut least = HOPELESS;
        for child in children {
            if i32::from(child.score) - slack >= least.into() {
                break;
            }
            if reach.rounds > 0 && i32::from(child.score) >= reach.least_cost {
                self.workers.proceed(worker, self.split)?;
                child.score = self.evaluator.cpu.run(
                    #[inline(always)]
                    || {
                        self.evaluator.descend(&mut worker.scratch, ply, child.mv);
                        let place = (self.evaluator.grid.play(state, child.mv), ply + 1);
                        self.defence_cost(worker, place, Reach { rounds: reach.rounds - 1, ..reach })
                    },
                )?;
            }
            least = least.min(child.score);
        }
        Some(least)
    }

    #[inline(always)]
    fn defence_cost(
        &self,
        worker: &mut Worker<EvalStack>,
        (state, ply): (State<N>, usize),
        reach: Reach,
    ) -> Option<i16> {
        let (mut defences, mut answers, mut total) =
            (worker.scratch.borrow_list(), worker.scratch.borrow_list(), 1.0);
        self.evaluator.grid.each_jump(
            state,
            #[inline(always)]
            |mv| defences.push(Child::unrated(mv)),
        );
        worker.nodes += 1 + defences.len() as u64;
        for defence in &defences {
            let place = (self.evaluator.grid.play(state, defence.mv), ply + 1);
            self.evaluator.descend(&mut worker.scratch, ply, defence.mv);
            answers.clear();
            let known = self.proofs.get(place.0);
            let cost = match if known.is_some() {
                known
            } else {
                open_moves(self.evaluator, self.proofs, &mut worker.scratch, place, &mut answers)
            } {
                Some(true) => 0,
                Some(false) => HOPELESS,
                None => self.sharpen(worker, place, &mut answers, (reach, 0))?,
            };
            total += (0.01 * f64::from(cost)).exp();
        }
        worker.scratch.return_list(answers);
        worker.scratch.return_list(defences);
        Some(((100.0 * total.ln()) as i16).min(HOPELESS))
    }
}
