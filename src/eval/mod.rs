//! The learned evaluation. It has two models, a small [network] and [pattern] tables. Both read the board through
//! windows, whose stones index tables of weights, and both work in integers that are the same on every path.

pub mod file;
pub mod indexes;
pub mod margins;
pub mod network;
pub mod pattern;
pub mod scope;
mod stack;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod weights;

use std::sync::Arc;

use self::indexes::Indexes;
use self::margins::Margins;
use self::network::Network;
use self::network::layout::{NetworkLayout, Tables};
use self::pattern::Patterns;
use self::pattern::layout::PatternLayout;
use self::scope::Scale;
pub use self::stack::{EvalStack, Frame};
use self::weights::Weights;
use crate::rules::Size;
use crate::rules::bitboard::{Bitboard, MAX_WORDS};
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// Scores are held within this many hundredths, well clear of the values that stand for proofs.
pub const MAX_SCORE: i32 = 20_000;

/// Where a model's windows lie on one board.
pub enum Layout {
    Patterns(PatternLayout),
    Network(NetworkLayout),
}

impl Layout {
    /// `weights` must serve the size.
    pub fn new(weights: &Weights, size: Size) -> Layout {
        match weights {
            Weights::Patterns(weights) => {
                Layout::Patterns(PatternLayout::new(&weights.spec, &weights.windows, size))
            }
            Weights::Network(weights) => Layout::Network(NetworkLayout::new(Tables::of(weights.scope), size)),
        }
    }

    pub fn indexes(&self) -> &Indexes {
        match self {
            Layout::Patterns(layout) => &layout.indexes,
            Layout::Network(layout) => &layout.indexes,
        }
    }
}

/// Weights and their layout for one board.
pub struct Model {
    pub weights: Arc<Weights>,
    pub layout: Layout,
}

impl Model {
    pub fn new(weights: Arc<Weights>, size: Size) -> Model {
        Model { layout: Layout::new(&weights, size), weights }
    }
}

#[expect(clippy::large_enum_variant, reason = "a search has one, and reads it all the time")]
enum Kind<'a> {
    Patterns(Patterns<'a>),
    Network(Network<'a>),
}

/// A model at work on one board. Scores are in hundredths, for the side to move.
pub struct Evaluator<'a, const N: usize, C> {
    pub cpu: C,
    pub grid: Grid<N>,
    pub margins: Margins,
    pub scale: Scale,
    kind: Kind<'a>,
}

impl<'a, const N: usize, C: Cpu> Evaluator<'a, N, C> {
    pub fn new(cpu: C, grid: Grid<N>, weights: &'a Weights, layout: &'a Layout) -> Self {
        assert_eq!(grid.size, layout.indexes().size);
        let (kind, margins, scale) = match (weights, layout) {
            (Weights::Patterns(weights), Layout::Patterns(layout)) => {
                (Kind::Patterns(Patterns::new(weights, layout)), Margins::PATTERNS, Scale::LogOdds)
            }
            (Weights::Network(weights), Layout::Network(layout)) => {
                (Kind::Network(Network::new(weights, layout)), weights.margins, weights.scale)
            }
            _ => panic!("the layout is of another model"),
        };
        Evaluator { cpu, grid, margins, scale, kind }
    }

    /// Pattern tables rate only children whose moves are counted.
    #[inline]
    pub fn needs_move_counts(&self) -> bool {
        matches!(self.kind, Kind::Patterns(_))
    }

    /// For a network: the squares around each square, on which the gain of a move there mostly depends.
    #[inline]
    pub fn surroundings(&self) -> Option<&'a [Bitboard<MAX_WORDS>]> {
        match &self.kind {
            Kind::Patterns(_) => None,
            Kind::Network(network) => Some(&network.layout.surroundings),
        }
    }

    /// Makes `state` the position at `ply`, whatever came before it.
    pub fn enter(&self, stack: &mut EvalStack, ply: usize, state: State<N>) -> Frame<N> {
        let frame = Frame { state, ply };
        self.cpu.run(
            #[inline(always)]
            || match &self.kind {
                Kind::Patterns(patterns) => patterns.enter(&self.grid, stack, frame),
                Kind::Network(network) => network.enter(self.cpu, &self.grid, stack, frame),
            },
        );
        frame
    }

    /// Puts the position after a move on the next ply. A copy for each caller would only swell the page's download.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn descend(&self, stack: &mut EvalStack, from: Frame<N>, mv: PackedMove) -> Frame<N> {
        match &self.kind {
            Kind::Patterns(patterns) => _ = patterns.descend(&self.grid, stack, from.ply, mv),
            Kind::Network(network) => network.descend(self.cpu, &self.grid, stack, from.ply, mv),
        }
        Frame { state: self.grid.play(from.state, mv), ply: from.ply + 1 }
    }

    /// As [`Evaluator::descend`], on a line whose positions get no score: only their moves are rated.
    #[inline(always)]
    pub fn descend_to_rate(&self, stack: &mut EvalStack, from: Frame<N>, mv: PackedMove) -> Frame<N> {
        // A network that rates moves afresh needs no more than the indexes.
        if let Kind::Network(network) = &self.kind
            && let Some(change) = network.layout.change(mv).filter(|_| N == 1)
        {
            let (parent, indexes) = stack.indexes.with_next(from.ply, change.len());
            indexes.copy_from_slice(parent);
            indexes::toggle(indexes, change);
            return Frame { state: self.grid.play(from.state, mv), ply: from.ply + 1 };
        }
        self.descend(stack, from, mv)
    }

    pub fn score(&self, stack: &EvalStack, frame: Frame<N>) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || self.score_inline(stack, frame),
        )
    }

    /// As [`Evaluator::score`], for hot code. A network also scores a frame with the other side to move.
    #[inline(always)]
    pub fn score_inline(&self, stack: &EvalStack, frame: Frame<N>) -> i32 {
        let score = match &self.kind {
            Kind::Patterns(patterns) => patterns.score(&self.grid, stack, frame),
            Kind::Network(network) => network.score(self.cpu, stack, frame),
        };
        score.clamp(-MAX_SCORE, MAX_SCORE)
    }

    /// Scores a jump. This may overwrite the ply after the parent's.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn rate(&self, stack: &mut EvalStack, parent: Frame<N>, child: &mut Child) {
        debug_assert!(child.mv.hops() > 0, "a removal is no jump");
        let score = match &self.kind {
            Kind::Patterns(patterns) => patterns.rate(&self.grid, stack, parent, *child),
            Kind::Network(network) => network.rate(self.cpu, &self.grid, stack, parent, child.mv),
        };
        child.score = score.clamp(-MAX_SCORE, MAX_SCORE) as i16;
    }

    /// Scores counted moves of any kind, removals included.
    pub fn rate_all(&self, stack: &mut EvalStack, parent: Frame<N>, children: &mut [Child]) {
        if self.grid.in_opening(parent.state.stones) {
            for child in children {
                let after = self.enter(stack, parent.ply + 1, self.grid.play(parent.state, child.mv));
                child.score = self.score(stack, after) as i16;
            }
        } else {
            self.cpu.run(
                #[inline(always)]
                || {
                    for child in children {
                        self.rate(stack, parent, child);
                    }
                },
            );
        }
    }
}
