//! Pattern tables.
//!
//! Small rectangular windows slide over the board. The stones in a window, with one bit for whose turn it
//! is, index a table of weights, and the value of a position is the sum over all windows. Windows that are
//! images of one another, or that are equally far from the edges, share a table.

pub mod layout;
pub mod window;

use std::borrow::Cow;

use self::layout::{PatternLayout, PatternSpec, STAGES};
use self::window::Window;
use super::indexes::{Block, toggle};
use super::stack::{EvalStack, Frame};
use crate::rules::children::Child;
use crate::rules::grid::Grid;
use crate::rules::packed::PackedMove;

#[derive(PartialEq)]
pub struct PatternWeights {
    pub spec: PatternSpec,
    pub windows: Vec<Window>,
    /// What a stage's sums are multiplied by to give hundredths, in 256ths.
    pub gains: [i16; STAGES],
    pub values: Cow<'static, [i8]>,
}

/// Scores positions. Every move changes every index, as each holds the turn.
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

/// The sum for the indexes that are the XOR of several rows of blocks, each as long as the first. An index
/// past the end reads the last weight.
///
/// The XORs run in vectors. The loads do not: on both Intel and AMD, gathers were slower than plain loads.
#[inline(always)]
fn sum<const ROWS: usize>(values: &[i8], rows: [&[Block]; ROWS]) -> i32 {
    assert!(!values.is_empty());
    for row in rows {
        assert_eq!(row.len(), rows[0].len());
    }
    let (last, mut total) = ((values.len() - 1) as u32, 0);
    for i in 0..rows[0].len() {
        let mut block = rows[0][i];
        for row in 1..ROWS {
            block = block ^ rows[row][i];
        }
        // One vector instruction does the work of eight bounds checks.
        for lane in 0..8 {
            block.0[lane] = block.0[lane].min(last);
        }
        for pair in bytemuck::cast::<_, [u64; 4]>(block.0) {
            // SAFETY: each half of `pair` is a lane, so it is at most `last`, which is below the length.
            let [a, b] = unsafe {
                [*values.get_unchecked(pair as u32 as usize), *values.get_unchecked((pair >> 32) as usize)]
            };
            total += i32::from(a) + i32::from(b);
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::testing::config;

    fn blocks() -> impl Strategy<Value = Block> {
        proptest::array::uniform8(0..512u32).prop_map(Block)
    }

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn the_sum_is_that_of_checked_loads(
            values in proptest::collection::vec(any::<i8>(), 1..300),
            pairs in proptest::collection::vec((blocks(), blocks()), 0..9),
        ) {
            let rows: (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
            let indexes = pairs.iter().flat_map(|&(a, b)| (a ^ b).0);
            let checked = |index: u32| i32::from(values[(index as usize).min(values.len() - 1)]);
            let expected: i32 = indexes.map(checked).sum();
            prop_assert_eq!(sum(&values, [&rows.0, &rows.1]), expected);
        }
    }
}
