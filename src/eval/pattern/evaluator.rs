//! Scores positions by pattern tables. Every move changes every index, as each holds the turn.

use super::spec::STAGES;
use super::sum::sum;
use super::{PatternLayout, PatternWeights};
use crate::eval::indexes::{Block, toggle};
use crate::eval::{EvalStack, Frame};
use crate::rules::children::Child;
use crate::rules::grid::Grid;
use crate::rules::packed::PackedMove;

pub struct Patterns<'a> {
    layout: &'a PatternLayout,
    values: &'a [i8],
    gains: &'a [i16; STAGES],
}

impl<'a> Patterns<'a> {
    pub fn new(weights: &'a PatternWeights, layout: &'a PatternLayout) -> Self {
        Patterns { layout, values: &weights.values, gains: &weights.gains }
    }

    #[inline(always)]
    pub fn enter<const N: usize>(&self, grid: &Grid<N>, stack: &mut EvalStack, frame: Frame<N>) {
        let (PatternLayout { indexes, turn, .. }, Frame { state, ply }) = (self.layout, frame);
        let entered = stack.indexes.at_mut(ply, indexes.blocks());
        entered.copy_from_slice(&indexes.full);
        (grid.all ^ state.stones).for_each(
            #[inline(always)]
            |index| toggle(entered, indexes.square(index)),
        );
        if (state.stones.count() as usize ^ state.side) & 1 == 1 {
            toggle(entered, turn);
        }
    }

    /// Writes and returns the indexes of the ply after `ply`.
    #[inline(always)]
    pub fn descend<'s, const N: usize>(
        &self,
        grid: &Grid<N>,
        stack: &'s mut EvalStack,
        ply: usize,
        mv: PackedMove,
    ) -> &'s [Block] {
        let PatternLayout { indexes, turn, .. } = self.layout;
        let (parent, child) = stack.indexes.with_next(ply, indexes.blocks());
        if mv.hops() == 1 {
            let [parent, low, middle, high] = indexes.single_jump(grid, parent, mv);
            for i in 0..indexes.blocks() {
                child[i] = parent[i] ^ low[i] ^ middle[i] ^ high[i];
            }
        } else {
            child.copy_from_slice(parent);
            grid.each_change(
                mv,
                #[inline(always)]
                |index| toggle(child, indexes.square(index)),
            );
            if mv.hops() > 0 && mv.hops().is_multiple_of(2) {
                toggle(child, turn);
            }
        }
        child
    }

    #[inline(always)]
    pub fn score<const N: usize>(&self, grid: &Grid<N>, stack: &EvalStack, frame: Frame<N>) -> i32 {
        let Frame { state, ply } = frame;
        let windows = sum(self.values, [stack.indexes.at(ply, self.layout.indexes.blocks())]);
        self.finish(
            windows,
            state.stones.count(),
            [grid.count_jumps(state), grid.count_jumps(state.passed())],
        )
    }

    #[inline(always)]
    pub fn rate<const N: usize>(
        &self,
        grid: &Grid<N>,
        stack: &mut EvalStack,
        parent: Frame<N>,
        Child { mv, replies, own, .. }: Child,
    ) -> i32 {
        let indexes = &self.layout.indexes;
        let windows = if mv.hops() == 1 {
            sum(self.values, indexes.single_jump(grid, stack.indexes.at(parent.ply, indexes.blocks()), mv))
        } else {
            sum(self.values, [self.descend(grid, stack, parent.ply, mv)])
        };
        self.finish(windows, parent.state.stones.count() - mv.hops() as u32, [replies.into(), own.into()])
    }

    /// Adds the weight for the mover's and the other side's numbers of `moves`, and applies the stage's gain.
    #[inline]
    fn finish(&self, windows: i32, stones: u32, moves: [u32; 2]) -> i32 {
        let (stage, mobility) = self.layout.stage_and_mobility(stones, moves);
        (i64::from(windows + i32::from(self.values[mobility])) * i64::from(self.gains[stage]) >> 8) as i32
    }
}
