//! Self-play, and what it teaches about each position.

use std::iter::repeat_n;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::learner::{Sample, Samples};
use super::teacher::{Board, Label, Teacher, Teaching};
use crate::eval::scope::Goal;
use crate::eval::weights::Weights;
use crate::eval::{EvalStack, Evaluator, Frame, Layout};
use crate::rules::bitboard::with_words;
use crate::rules::children::Child;
use crate::rules::cpu::{Cpu, Tier, with_cpu};
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;
use crate::rules::{Opening, Size};
use crate::solve::has_decisive_move;

/// About how many table indexes a job collects. It bounds the memory of a round.
const JOB_INDEXES: usize = 300_000;
/// Every kind of window occurs on a board with sides this long, and larger boards only cost time.
const LONGEST_SIDE: u8 = 18;
/// A move is random with this chance over the board's area. Most positions that a search scores follow a bad move,
/// so the weights have to know those too.
const SLIPS: f64 = 5.6;
/// The natural logarithm of the work that a proof is charged for a line that its own side loses. More drowns
/// the cost of the lines that it wins: with 10, proofs on 8×8 are half as large again.
const FAILED_PROOF: f32 = 6.0;

/// The boards that a run plays on, each as often as its share of the jobs.
pub fn boards(weights: &Weights) -> Vec<Arc<Board>> {
    let scope = weights.scope();
    let longest = scope.sizes().map(|size| size.height()).min().unwrap_or(0).max(LONGEST_SIDE);
    let side_share = |side: u8| match weights {
        _ if scope.boards[0] == scope.boards[1] => 1,
        _ if side > longest => 0,
        // Pattern tables see all long sides alike.
        Weights::Patterns(_) => usize::from(side <= 13 || side == longest),
        // A job on a large board gives few positions, and even sides are the ones that people play on.
        Weights::Network(_) if side.is_multiple_of(2) => 2 * usize::from(side),
        Weights::Network(_) => usize::from(side <= 13 || side == longest) * usize::from(side),
    };
    let share = |size: Size| side_share(size.width()) * side_share(size.height());
    let mut shares: Vec<_> = scope.sizes().map(|size| (size, share(size))).collect();
    shares.retain(|&(_, share)| share > 0);
    if shares.is_empty() {
        shares.extend(scope.sizes().next().map(|size| (size, 1)));
    }
    shares
        .into_iter()
        .flat_map(|(size, share)| repeat_n(Arc::new(Board::new(weights, size)), share))
        .collect()
}

/// Plays the games of one job, on one of the boards. Held-out games for [`Goal::Play`] have no slips after their
/// opening, and their targets are their results.
pub fn play<'b>(
    weights: &Weights,
    teaching: Teaching,
    boards: &'b [Arc<Board>],
    held_out: bool,
    rng: &mut Xoshiro256PlusPlus,
) -> Samples<'b> {
    let board = boards.choose(rng).expect("the scope has a size");
    let layout = &board.layout;
    let (size, wanted) = (layout.indexes().size, JOB_INDEXES / (8 * layout.indexes().blocks()));
    with_words!(size, N => with_cpu!(Tier::detect(), cpu => {
        // Either colouring, so that odd boards are seen with either side in the corners.
        let grid = Grid::<N>::new(size, usize::from(rng.random_ratio(1, 8)), Opening::Any);
        let evaluator = &Evaluator::new(cpu, grid, weights, layout);
        let samples = Samples::with_room(layout, wanted + size.area());
        let player = Player { evaluator, layout, stack: EvalStack::default(), rng, samples };
        match weights.scope().goal {
            Goal::Play => Teacher::with(teaching, board, evaluator, |teacher| {
                player.collect(wanted, |player| player.play_to_win(teacher, held_out))
            }),
            Goal::Proof => player.collect(wanted, Player::play_to_prove),
        }
    }))
}

/// What the prover has against a defence.
enum Answer {
    None,
    Decisive,
    Cheapest(Child),
}

struct Player<'a, 'b, const N: usize, C> {
    evaluator: &'a Evaluator<'a, N, C>,
    layout: &'b Layout,
    stack: EvalStack,
    rng: &'a mut Xoshiro256PlusPlus,
    samples: Samples<'b>,
}

impl<'b, const N: usize, C: Cpu> Player<'_, 'b, N, C> {
    fn collect(mut self, wanted: usize, mut play_game: impl FnMut(&mut Self)) -> Samples<'b> {
        // The count of games ends the job on boards where no game has a jump.
        for _ in 0..wanted {
            if self.samples.len() >= wanted {
                break;
            }
            play_game(&mut self);
        }
        self.samples
    }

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
        let (layout, stones) = (self.layout, state.stones.count());
        let moves = [state, state.passed()].map(|state| self.evaluator.grid.count_jumps(state));
        let sample = Sample { layout, side: state.side, stones, moves, target };
        self.samples.push(sample, self.stack.indexes.at(ply, layout.indexes().blocks()));
    }

    fn advance(&mut self, ply: usize, state: State<N>, mv: PackedMove) -> State<N> {
        self.evaluator.cpu.run(
            #[inline(always)]
            || self.evaluator.descend(&mut self.stack, Frame { state, ply }, mv).state,
        )
    }

    /// Lists the moves in `rated`, and returns the one that the weights like best.
    fn rate(&mut self, ply: usize, state: State<N>, rated: &mut Vec<Child>) -> Option<Child> {
        let Evaluator { cpu, ref grid, .. } = *self.evaluator;
        if self.evaluator.needs_move_counts() || grid.in_opening(state.stones) {
            *rated = grid.children(cpu, state);
        } else {
            // A network needs no counts of moves, which would take half of the time.
            rated.clear();
            grid.list_jumps(state, rated);
            let last = grid.final_jump(state, rated);
            rated.iter_mut().for_each(|child| child.replies = u16::from(Some(child.mv) != last));
        }
        self.evaluator.rate_all(&mut self.stack, Frame { state, ply }, rated);
        rated.iter().copied().min_by_key(|rated| (rated.replies > 0, rated.score))
    }

    /// Lists the prover's moves in `rated`. Its lines end where the solver's do.
    fn answer(&mut self, ply: usize, state: State<N>, rated: &mut Vec<Child>) -> Answer {
        let Evaluator { cpu, ref grid, .. } = *self.evaluator;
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

    /// One game of the teacher against itself.
    fn play_to_win(&mut self, teacher: &Teacher<N, C>, held_out: bool) {
        teacher.new_game();
        let (mut state, first, grid) = (self.open(), self.samples.len(), &self.evaluator.grid);
        let random_plies = self.rng.random_range(if held_out { 6..10 } else { 0..10 });
        // Whether each position's target has nothing to learn from the rest of the game.
        let (mut jumps, mut rated, mut is_final) = (Vec::new(), Vec::new(), Vec::new());
        while grid.can_jump(state) {
            let ply = is_final.len();
            let Label { best, target, is_exact } =
                teacher.label(state, || self.rate(ply, state, &mut rated).expect("there is a move"));
            self.record(ply, state, target);
            let random = ply < random_plies || !held_out && self.slips();
            jumps.clear();
            grid.list_jumps(state, &mut jumps);
            let mv = jumps.choose(self.rng).filter(|_| random).map_or(best, |any| any.mv);
            // What follows a slip says nothing about the position before it.
            is_final.push(is_exact || mv != best);
            state = self.advance(ply, state, mv);
        }
        let (lambda, mut later) =
            (if held_out { 1.0 } else { teacher.target().lambda() }, teacher.final_target(state));
        for (sample, is_final) in self.samples.since(first).iter_mut().zip(is_final).rev() {
            if held_out || !is_final {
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
