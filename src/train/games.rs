//! Self-play, and what it teaches about each position.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::samples::{Sample, Samples};
use crate::eval::layout::Layout;
use crate::eval::spec::Goal;
use crate::eval::weights::Weights;
use crate::eval::{EvalStack, Evaluator, Frame};
use crate::rules::Opening;
use crate::rules::bitboard::with_words;
use crate::rules::children::Child;
use crate::rules::cpu::{Cpu, Tier, with_cpu};
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;
use crate::solve::has_decisive_move;

/// How much of a position's target comes from later in the game, as in TD(λ).
const LAMBDA: f32 = 0.7;
/// A move is random with this chance over the board's area. A search mostly sees what follows a bad move.
const SLIPS: f64 = 5.6;
/// The natural logarithm of the work that a proof is charged for a line that its own side loses. More drowns
/// the cost of the lines that it wins: with 10, proofs on 8×8 are half as large again.
const FAILED_PROOF: f32 = 6.0;

/// Plays games until about `indexes` window indexes are collected. Held-out games for [`Goal::Play`] have no
/// slips after their opening, and their targets are their results.
pub fn play(
    weights: &Weights,
    layout: &Layout,
    indexes: usize,
    held_out: bool,
    rng: &mut Xoshiro256PlusPlus,
) -> Samples {
    with_words!(layout.size, N => with_cpu!(Tier::detect(), cpu => {
        // Either colouring, so that odd boards are seen with either side in the corners.
        let grid = Grid::<N>::new(layout.size, usize::from(rng.random_ratio(1, 8)), Opening::Any);
        let evaluator = Evaluator::new(cpu, grid, weights, layout);
        let mut player = Player { evaluator, stack: EvalStack::default(), rng, samples: Samples::default() };
        let wanted = indexes / (8 * layout.blocks());
        // The count of games ends the job on boards where no game has a jump.
        for _ in 0..wanted {
            match weights.spec.goal {
                _ if player.samples.len() >= wanted => break,
                Goal::Play => player.play_to_win(held_out),
                Goal::Proof => player.play_to_prove(),
            }
        }
        player.samples
    }))
}

/// What the prover has against a defence.
enum Answer {
    None,
    Decisive,
    Cheapest(Child),
}

struct Player<'a, const N: usize, C> {
    evaluator: Evaluator<'a, N, C>,
    stack: EvalStack,
    rng: &'a mut Xoshiro256PlusPlus,
    samples: Samples,
}

impl<const N: usize, C: Cpu> Player<'_, N, C> {
    /// Two random removals, mostly by the standard rule, entered at ply 0.
    fn open(&mut self) -> State<N> {
        let grid = &self.evaluator.grid;
        let mut state = State { stones: grid.all, side: grid.dark };
        let standard = Opening::Standard.removals(grid.size, grid.dark, None);
        for removal in 0..2 {
            let usual = standard.choose(self.rng).filter(|_| removal == 0 && self.rng.random_ratio(7, 8));
            let usual = usual.map(|&square| PackedMove::new(grid.size.index(square), 0, 0));
            if let Some(mv) = usual.or_else(|| grid.moves(state).choose(self.rng).copied()) {
                state = grid.play(state, mv);
            }
        }
        self.evaluator.enter(&mut self.stack, 0, state);
        state
    }

    fn record(&mut self, ply: usize, state: State<N>, target: f32) {
        let (stage, mobility) = self.evaluator.stage_and_mobility(state);
        self.samples.push(
            Sample { stage, mobility, target },
            self.evaluator.indexes(&self.stack, Frame { state, ply }),
        );
    }

    fn advance(&mut self, ply: usize, state: State<N>, mv: PackedMove) -> State<N> {
        self.evaluator.cpu.run(
            #[inline(always)]
            || self.evaluator.descend(&mut self.stack, Frame { state, ply }, mv).state,
        )
    }

    /// Lists the moves in `rated`, and returns the one that the weights like best.
    fn rate(&mut self, ply: usize, state: State<N>, rated: &mut Vec<Child>) -> Option<Child> {
        *rated = self.evaluator.grid.children(self.evaluator.cpu, state);
        self.evaluator.rate_all(&mut self.stack, Frame { state, ply }, rated);
        rated.iter().copied().min_by_key(|rated| (rated.replies > 0, rated.score))
    }

    /// Lists the prover's moves in `rated`. Its lines end where the solver's do.
    fn answer(&mut self, ply: usize, state: State<N>, rated: &mut Vec<Child>) -> Answer {
        let Evaluator { cpu, ref grid, .. } = self.evaluator;
        *rated = grid.children(cpu, state);
        if cpu.run(
            #[inline(always)]
            || has_decisive_move(cpu, grid, state, rated),
        ) {
            return Answer::Decisive;
        }
        self.evaluator.rate_all(&mut self.stack, Frame { state, ply }, rated);
        rated.iter().copied().min_by_key(|rated| rated.score).map_or(Answer::None, Answer::Cheapest)
    }

    fn slips(&mut self) -> bool {
        self.rng.random_bool((SLIPS / self.evaluator.grid.size.area() as f64).min(0.2))
    }

    /// One game, each side looking one ply ahead. A position's target is the mover's chance of winning.
    fn play_to_win(&mut self, held_out: bool) {
        let (mut state, first) = (self.open(), self.samples.len());
        let (random_plies, mut rated, mut slipped) =
            (self.rng.random_range(if held_out { 6..10 } else { 0..10 }), Vec::new(), Vec::new());
        while let Some(best) = self.rate(slipped.len(), state, &mut rated) {
            let ply = slipped.len();
            self.record(
                ply,
                state,
                if best.replies == 0 { 1.0 } else { logistic(-0.01 * best.score as f32) },
            );
            let random = ply < random_plies || !held_out && self.slips();
            let mv = rated.choose(self.rng).filter(|_| random).map_or(best.mv, |any| any.mv);
            slipped.push(mv != best.mv);
            state = self.advance(ply, state, mv);
        }
        // What follows a slip says nothing about the position before it.
        let (lambda, mut later) = (if held_out { 1.0 } else { LAMBDA }, 0.0);
        for (sample, slipped) in self.samples.since(first).iter_mut().zip(slipped).rev() {
            if held_out || !slipped {
                sample.target += lambda * (1.0 - later - sample.target);
            }
            later = sample.target;
        }
        if held_out {
            // A random opening's result is no test of the weights.
            self.samples.remove(first..self.samples.len().min(first + random_plies));
        }
    }

    /// One path through a proof. The defender's positions are the samples: the work to prove one lost is
    /// the sum, over the defender's moves, of the work after the prover's cheapest answer.
    fn play_to_prove(&mut self) {
        let (mut state, mut ply) = (self.open(), 0);
        let (mut moves, mut answers, mut costs) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.rng.random_range(0..4) {
            self.rate(ply, state, &mut moves);
            let Some(any) = moves.choose(self.rng) else { return };
            (state, ply) = (self.advance(ply, state, any.mv), ply + 1);
        }
        loop {
            let defences = self.evaluator.grid.moves(state);
            if defences.is_empty() {
                return;
            }
            costs.clear();
            for &defence in &defences {
                let after = self.advance(ply, state, defence);
                costs.push(match self.answer(ply + 1, after, &mut answers) {
                    Answer::None => FAILED_PROOF,
                    Answer::Decisive => 0.0,
                    Answer::Cheapest(answer) => 0.01 * answer.score.max(0) as f32,
                });
            }
            let most = costs.iter().copied().fold(0.0, f32::max);
            let shares = costs.iter().map(|cost| (cost - most).exp() + (-most).exp());
            self.record(ply, state, most + shares.sum::<f32>().ln());

            // Most of a proof lies below the defender's best moves, so they are followed most.
            let mut noisy = |index: usize| costs[index] - (-self.rng.random::<f32>().ln()).ln();
            let keys = (0..defences.len()).map(|index| (noisy(index), defences[index]));
            let Some((_, defence)) = keys.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
            state = self.advance(ply, state, defence);
            let Answer::Cheapest(best) = self.answer(ply + 1, state, &mut answers) else { return };
            let random = self.slips();
            let answer = answers.choose(self.rng).filter(|_| random).map_or(best.mv, |any| any.mv);
            (state, ply) = (self.advance(ply + 1, state, answer), ply + 2);
        }
    }
}

pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
