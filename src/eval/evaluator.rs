//! Evaluates positions and their children, updating the windows' indexes from move to move.

use std::sync::Arc;

use super::layout::{Block, Layout};
use super::spec::{STAGES, mobility_entry};
use super::sum::sum;
use super::weights::Weights;
use crate::rules::Size;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// Scores are held within this many hundredths, well clear of the values that stand for proofs.
const MAX_SCORE: i32 = 20_000;

/// One thread's window indexes for each ply of the line that it is on.
#[derive(Default)]
pub struct EvalStack(Vec<Block>);

/// A position whose indexes are on an [`EvalStack`]. It holds until that ply is entered again.
#[derive(Clone, Copy)]
pub struct Frame<const N: usize> {
    pub state: State<N>,
    pub ply: usize,
}

/// Weights and their layout for one board.
pub struct Model {
    pub weights: Arc<Weights>,
    pub layout: Layout,
}

impl Model {
    pub fn new(weights: Arc<Weights>, size: Size) -> Model {
        Model { layout: Layout::new(&weights.spec, &weights.windows, size), weights }
    }
}

/// A model at work on one board. Scores are in hundredths, for the side to move.
pub struct Evaluator<'a, const N: usize, C> {
    pub cpu: C,
    pub grid: Grid<N>,
    layout: &'a Layout,
    values: &'a [i8],
    gains: &'a [i16; STAGES],
}

impl<'a, const N: usize, C: Cpu> Evaluator<'a, N, C> {
    pub fn new(cpu: C, grid: Grid<N>, weights: &'a Weights, layout: &'a Layout) -> Self {
        assert_eq!(grid.size, layout.size);
        Evaluator { cpu, grid, layout, values: &weights.values, gains: &weights.gains }
    }

    /// Makes `state` the position at `ply`, whatever came before it.
    pub fn enter(&self, stack: &mut EvalStack, ply: usize, state: State<N>) -> Frame<N> {
        let blocks = self.layout.blocks();
        stack.reserve((ply + 1) * blocks);
        let indexes = &mut stack.0[ply * blocks..][..blocks];
        indexes.copy_from_slice(&self.layout.full);
        self.cpu.run(
            #[inline(always)]
            || {
                (self.grid.all ^ state.stones).for_each(
                    #[inline(always)]
                    |index| toggle(indexes, self.layout.square(index)),
                );
                if (state.stones.count() as usize ^ state.side) & 1 == 1 {
                    toggle(indexes, &self.layout.turn);
                }
            },
        );
        Frame { state, ply }
    }

    /// Puts the position after a move on the next ply.
    #[inline(always)]
    pub fn descend(&self, stack: &mut EvalStack, from: Frame<N>, mv: PackedMove) -> Frame<N> {
        self.update(stack, from.ply, mv);
        Frame { state: self.grid.play(from.state, mv), ply: from.ply + 1 }
    }

    /// Writes and returns the indexes of the ply after `ply`.
    #[inline(always)]
    fn update<'s>(&self, stack: &'s mut EvalStack, ply: usize, mv: PackedMove) -> &'s [Block] {
        let blocks = self.layout.blocks();
        debug_assert!(stack.0.len() >= (ply + 1) * blocks, "the parent has been entered");
        stack.reserve((ply + 2) * blocks);
        let (parent, child) = stack.0[ply * blocks..][..2 * blocks].split_at_mut(blocks);
        if mv.hops() == 1 {
            let [parent, low, middle, high] = self.single_jump_rows(parent, mv);
            for i in 0..blocks {
                child[i] = parent[i] ^ low[i] ^ middle[i] ^ high[i];
            }
        } else {
            child.copy_from_slice(parent);
            self.grid.each_change(
                mv,
                #[inline(always)]
                |index| toggle(child, self.layout.square(index)),
            );
            if mv.hops() > 0 && mv.hops().is_multiple_of(2) {
                toggle(child, &self.layout.turn);
            }
        }
        child
    }

    /// The rows whose XOR is the indexes after a jump of one hop.
    #[inline(always)]
    fn single_jump_rows<'s>(&'s self, parent: &'s [Block], mv: PackedMove) -> [&'s [Block]; 4] {
        debug_assert_eq!(mv.hops(), 1);
        let (layout, low, stride) = (self.layout, mv.low(), self.grid.stride(mv.axis()) as usize);
        [
            &parent[..layout.blocks()],
            layout.square(low),
            layout.square(low + stride),
            layout.square(low + 2 * stride),
        ]
    }

    /// The weights that a position's windows point to.
    pub fn indexes<'s>(&self, stack: &'s EvalStack, frame: Frame<N>) -> &'s [Block] {
        &stack.0[frame.ply * self.layout.blocks()..][..self.layout.blocks()]
    }

    /// The stage of a position, and the index of its weight in the mobility table.
    #[inline(always)]
    pub fn stage_and_mobility(&self, state: State<N>) -> (usize, usize) {
        let stage = usize::from(self.layout.stages[state.stones.count() as usize]);
        let [own, other] = [state, state.passed()].map(|state| self.grid.count_jumps(state));
        (stage, self.layout.mobility + mobility_entry(stage, own, other))
    }

    pub fn score(&self, stack: &EvalStack, frame: Frame<N>) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || {
                let (stage, mobility) = self.stage_and_mobility(frame.state);
                self.scale(stage, mobility, sum(self.values, [self.indexes(stack, frame)]))
            },
        )
    }

    #[inline]
    fn scale(&self, stage: usize, mobility: usize, windows: i32) -> i32 {
        let scaled =
            i64::from(windows + i32::from(self.values[mobility])) * i64::from(self.gains[stage]) >> 8;
        scaled.clamp((-MAX_SCORE).into(), MAX_SCORE.into()) as i32
    }

    /// Scores a counted jump. This may overwrite the ply after the parent's.
    #[inline(always)]
    pub fn rate(&self, stack: &mut EvalStack, parent: Frame<N>, child: &mut Child) {
        debug_assert!(child.mv.hops() > 0, "a removal is no jump");
        let windows = if child.mv.hops() == 1 {
            sum(self.values, self.single_jump_rows(&stack.0[parent.ply * self.layout.blocks()..], child.mv))
        } else {
            sum(self.values, [self.update(stack, parent.ply, child.mv)])
        };
        let stage = usize::from(self.layout.stages[parent.state.stones.count() as usize - child.mv.hops()]);
        let mobility = self.layout.mobility + mobility_entry(stage, child.replies.into(), child.own.into());
        child.score = self.scale(stage, mobility, windows) as i16;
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

impl EvalStack {
    #[inline]
    fn reserve(&mut self, blocks: usize) {
        if self.0.len() < blocks {
            self.grow(blocks);
        }
    }

    #[cold]
    fn grow(&mut self, blocks: usize) {
        self.0.resize(blocks, Block::default());
    }
}

#[inline(always)]
fn toggle(indexes: &mut [Block], changes: &[Block]) {
    let changes = &changes[..indexes.len()];
    for i in 0..indexes.len() {
        indexes[i] = indexes[i] ^ changes[i];
    }
}
