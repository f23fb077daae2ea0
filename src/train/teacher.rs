//! Chooses the moves of self-play games, and labels their positions.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::target::Target;
use crate::eval::scope::Goal;
use crate::eval::weights::Weights;
use crate::eval::{Evaluator, Layout, Model};
use crate::parallel::table::{EntryKind, Table, zeroed_words};
use crate::parallel::{Budget, SearchControl, SearchHandle};
use crate::platform::Instant;
use crate::rules::Size;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;
use crate::search::{FixedDepth, Forecasts, Score, StrongGuide};
use crate::solve::{Canonicalizer, Estimator, Facts, ProofTable, Prover};

const TABLE_SLOTS: usize = 1 << 14;
/// A proof is given up after this many times the nodes that it may be expected to take.
const OVERRUN: u64 = 4;

/// Where the labels of positions come from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Teaching {
    /// The plies that each position is searched to.
    pub depth: u8,
    /// A position is solved if that should take no more nodes than this.
    pub proof_nodes: u64,
    /// A game counts by the moves that its winner has to spare, and this many are worth 1 in log-odds. With 0
    /// only the winner counts.
    pub spare_moves: u8,
}

impl Teaching {
    pub(super) fn target(self) -> Target {
        if self.spare_moves == 0 { Target::Winner } else { Target::SpareMoves(self.spare_moves.into()) }
    }
}

impl Default for Teaching {
    fn default() -> Teaching {
        Teaching { depth: 1, proof_nodes: 0, spare_moves: 0 }
    }
}

/// What the jobs on one size of board share.
pub struct Board {
    pub layout: Layout,
    solver: Model,
    canonicalizer: Canonicalizer,
}

impl Board {
    pub fn new(weights: &Weights, size: Size) -> Board {
        Board {
            layout: Layout::new(weights, size),
            solver: Model::new(Weights::choose(None, size, Goal::Proof), size),
            canonicalizer: Canonicalizer::new(size),
        }
    }
}

pub struct Label {
    pub best: PackedMove,
    /// The mover's chance of winning, or the logistic of its lead in spare moves.
    pub target: f32,
    /// Nothing that happens later in the game could improve it.
    pub is_exact: bool,
}

pub struct Teacher<'a, const N: usize, C> {
    teaching: Teaching,
    search: FixedDepth<'a, N, C>,
    estimator: Estimator<'a, N, C>,
    control: &'a SearchControl<'a>,
    words: &'a [AtomicU64],
}

impl<const N: usize, C: Cpu> Teacher<'_, N, C> {
    /// Lends `work` a teacher who plays by the weights of `play`.
    pub fn with<R>(
        teaching: Teaching,
        board: &Board,
        play: &Evaluator<N, C>,
        work: impl FnOnce(&Teacher<N, C>) -> R,
    ) -> R {
        let slots = if teaching.depth > 1 || teaching.proof_nodes > 0 { TABLE_SLOTS } else { 0 };
        let (words, forecasts) = (&zeroed_words(slots * (N + 1)), &Forecasts::small());
        let [table, proofs] = [EntryKind::Search, EntryKind::Proof].map(|kind| Table::new(words, 0, kind));
        let (Board { solver, canonicalizer, .. }, handle) = (board, SearchHandle::default());
        let control = &SearchControl::new(&handle, Instant::now(), Budget::default(), None);
        let estimator = Estimator {
            evaluator: &Evaluator::new(play.cpu, play.grid.clone(), &solver.weights, &solver.layout),
            guide: &StrongGuide { evaluator: play, table, forecasts },
            proofs: ProofTable { table: proofs, canonicalizer, facts: Facts::none(canonicalizer) },
        };
        work(&Teacher {
            teaching,
            search: FixedDepth::new(play, table, forecasts, control),
            estimator,
            control,
            words,
        })
    }

    pub fn target(&self) -> Target {
        self.teaching.target()
    }

    pub fn new_game(&self) {
        self.words.iter().for_each(|word| word.store(0, Relaxed));
    }

    /// The label of a position that has moves. `one_ply` gives the move that the weights like best.
    pub fn label(&self, state: State<N>, one_ply: impl FnOnce() -> Child) -> Label {
        let (Teaching { depth, .. }, target) = (self.teaching, self.target());
        let mut wins = self.prove(state);
        let (best, label) = match (depth > 1).then(|| self.search.best(state, depth)) {
            Some((best, Score::Estimate(value))) => (best, target.label(0.01 * value as f32)),
            Some((best, score)) if target == Target::Winner => {
                wins = Some(matches!(score, Score::Win(_)));
                (best, 0.5)
            }
            // A search that sees the end knows nothing of the spare moves.
            _ => match one_ply() {
                Child { mv, replies: 0, .. } => {
                    (mv, 1.0 - self.final_target(self.estimator.evaluator.grid.play(state, mv)))
                }
                Child { mv, score, .. } => (mv, target.label(-0.01 * score as f32)),
            },
        };
        // A proof bounds the label by that of the closest result.
        let closest = || target.loss_label(|| 0);
        let label =
            wins.map_or(label, |wins| if wins { label.max(1.0 - closest()) } else { label.min(closest()) });
        Label { best, target: label, is_exact: wins.is_some() && target == Target::Winner }
    }

    /// The target of a position with no moves.
    pub fn final_target(&self, state: State<N>) -> f32 {
        self.target().loss_label(|| spare_moves(&self.estimator.evaluator.grid, state.passed()))
    }

    /// Whether the mover wins, if that is cheap to prove.
    fn prove(&self, state: State<N>) -> Option<bool> {
        let nodes = self.teaching.proof_nodes;
        (nodes > 0 && self.estimator.nodes(state, 0) <= nodes).then_some(())?;
        self.control.within(None, nodes.saturating_mul(OVERRUN), |control| {
            Prover::new(self.estimator, control, 1).wins(state)
        })
    }
}

/// The jumps that the mover makes in a row if the other side passes, each keeping the most others.
fn spare_moves<const N: usize>(grid: &Grid<N>, state: State<N>) -> usize {
    let next = |&state: &State<N>| {
        let afters = grid.moves(state).into_iter().map(|mv| grid.play(state, mv).passed());
        afters.max_by_key(|&after| grid.count_jumps(after))
    };
    std::iter::successors(Some(state), next).count() - 1
}
