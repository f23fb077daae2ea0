//! A small network, of which a move updates only the part that it touches.
//!
//! ```text
//! 8 windows → rows of 32 bytes → their sum → 16 gates × 16 values → 8 outputs     a unit, two to a 4×4 tile
//! the units' outputs, added up by the colour of their tile's corner → 16          pooling
//! 16 → 8 gates × 8 values → the score                                             the head
//! ```
//!
//! A gate is cut off at zero. Products suit the game, where a jump counts only if something else is so too:
//! they fit better than plain rectified sums of four times the width. Only the head knows whose turn it is.

pub mod layers;
pub mod layout;

use std::borrow::Cow;

use self::layers::{Head, Pooled, Row, UnitOutput};
use self::layout::{CORNER_UNITS, NetworkLayout, Units};
use super::indexes::{Block, toggle};
use super::margins::Margins;
use super::scope::{Scale, Scope};
use super::stack::{EvalStack, Frame};
use crate::rules::bitboard::MAX_WORDS;
use crate::rules::cpu::Cpu;
use crate::rules::grid::Grid;
use crate::rules::packed::PackedMove;

#[derive(Clone, PartialEq)]
pub struct NetworkWeights {
    pub scope: Scope,
    pub margins: Margins,
    pub scale: Scale,
    pub head: Box<Head>,
    pub rows: Cow<'static, [Row]>,
}

/// Scores positions. A move works out again only the units that see one of its squares.
pub struct Network<'a> {
    pub layout: &'a NetworkLayout,
    rows: &'a [Row],
    head: Head,
}

impl<'a> Network<'a> {
    pub fn new(weights: &'a NetworkWeights, layout: &'a NetworkLayout) -> Self {
        Network { layout, rows: &weights.rows, head: weights.head.for_units(layout.indexes.blocks()) }
    }

    #[inline(always)]
    pub fn enter<const N: usize>(
        &self,
        cpu: impl Cpu,
        grid: &Grid<N>,
        stack: &mut EvalStack,
        frame: Frame<N>,
    ) {
        let (NetworkLayout { indexes, seen_by, .. }, Frame { state, ply }) = (self.layout, frame);
        let entered = stack.indexes.at_mut(ply, indexes.blocks());
        entered.copy_from_slice(&indexes.full);
        (grid.all ^ state.stones).for_each(
            #[inline(always)]
            |index| {
                seen_by[index].for_each(|unit| entered[unit] = entered[unit] ^ indexes.square(index)[unit])
            },
        );
        let (outputs, mut pooled) = (stack.outputs.at_mut(ply, indexes.blocks()), Pooled::default());
        for unit in 0..indexes.blocks() {
            outputs[unit] = layers::unit(cpu, self.rows, entered[unit]);
            self.replace(cpu, &mut pooled, unit, UnitOutput::default(), outputs[unit]);
        }
        stack.pooled.at_mut(ply, 1)[0] = pooled;
    }

    /// Writes the ply after `ply`.
    #[inline(always)]
    pub fn descend<const N: usize>(
        &self,
        cpu: impl Cpu,
        grid: &Grid<N>,
        stack: &mut EvalStack,
        ply: usize,
        mv: PackedMove,
    ) {
        let units = self.layout.indexes.blocks();
        let (parent, indexes) = stack.indexes.with_next(ply, units);
        indexes.copy_from_slice(parent);
        let (parent_outputs, outputs) = stack.outputs.with_next(ply, units);
        outputs.copy_from_slice(parent_outputs);
        let mut pooled = stack.pooled.at(ply, 1)[0];
        self.each_touched(
            grid,
            parent,
            mv,
            #[inline(always)]
            |unit, changed| {
                (indexes[unit], outputs[unit]) = (changed, layers::unit(cpu, self.rows, changed));
                self.replace(cpu, &mut pooled, unit, parent_outputs[unit], outputs[unit]);
            },
        );
        stack.pooled.at_mut(ply + 1, 1)[0] = pooled;
    }

    #[inline(always)]
    pub fn score<const N: usize>(&self, cpu: impl Cpu, stack: &EvalStack, frame: Frame<N>) -> i32 {
        layers::head(cpu, &self.head, &stack.pooled.at(frame.ply, 1)[0], frame.state.side)
    }

    #[inline(always)]
    pub fn rate<const N: usize>(
        &self,
        cpu: impl Cpu,
        grid: &Grid<N>,
        stack: &EvalStack,
        Frame { state, ply }: Frame<N>,
        mv: PackedMove,
    ) -> i32 {
        if let Some(change) = self.layout.change(mv).filter(|_| N == 1) {
            let pooled = self.pool_afresh(cpu, stack.indexes.at(ply, CORNER_UNITS), change);
            return layers::head(cpu, &self.head, &pooled, state.side ^ 1);
        }
        let units = self.layout.indexes.blocks();
        let (outputs, mut pooled) = (stack.outputs.at(ply, units), stack.pooled.at(ply, 1)[0]);
        self.each_touched(
            grid,
            stack.indexes.at(ply, units),
            mv,
            #[inline(always)]
            |unit, changed| {
                self.replace(cpu, &mut pooled, unit, outputs[unit], layers::unit(cpu, self.rows, changed))
            },
        );
        layers::head(cpu, &self.head, &pooled, state.side ^ 1)
    }

    /// On a small board a jump touches most units, and to pick those out costs more than to work out all.
    #[inline(always)]
    fn pool_afresh(&self, cpu: impl Cpu, parent: &[Block], change: &[Block; CORNER_UNITS]) -> Pooled {
        let (mut pooled, mut indexes) = (Pooled::default(), *change);
        toggle(&mut indexes, parent);
        let outputs = layers::units(cpu, self.rows, indexes);
        // The units of either half have one colour.
        for first in [0, CORNER_UNITS / 2] {
            let mut sum = UnitOutput::default();
            for unit in first..first + CORNER_UNITS / 2 {
                sum = std::array::from_fn(|i| sum[i].wrapping_add(outputs[unit][i]));
            }
            self.replace(cpu, &mut pooled, first, UnitOutput::default(), sum);
        }
        pooled
    }

    /// Visits each unit that a move changes, with its new indexes.
    #[inline(always)]
    fn each_touched<const N: usize>(
        &self,
        grid: &Grid<N>,
        parent: &[Block],
        mv: PackedMove,
        mut visit: impl FnMut(usize, Block),
    ) {
        let (NetworkLayout { indexes, seen_by, .. }, mut touched) = (self.layout, Units::EMPTY);
        if mv.hops() == 1 {
            let (low, stride) = (mv.low(), grid.stride(mv.axis()) as usize);
            touched = seen_by[low] | seen_by[low + stride] | seen_by[low + 2 * stride];
            let [parent, low, middle, high] = indexes.single_jump(grid, parent, mv);
            return each_unit::<N>(
                touched,
                #[inline(always)]
                |unit| visit(unit, parent[unit] ^ low[unit] ^ middle[unit] ^ high[unit]),
            );
        }
        grid.each_change(mv, |index| touched = touched | seen_by[index]);
        each_unit::<N>(
            touched,
            #[inline(always)]
            |unit| {
                let mut changed = parent[unit];
                grid.each_change(
                    mv,
                    #[inline(always)]
                    |index| changed = changed ^ indexes.square(index)[unit],
                );
                visit(unit, changed);
            },
        );
    }

    #[inline(always)]
    fn replace(&self, cpu: impl Cpu, pooled: &mut Pooled, unit: usize, old: UnitOutput, new: UnitOutput) {
        *pooled = layers::replace(cpu, *pooled, unit >= self.layout.even_units, old, new);
    }
}

/// Only the widest bitboards serve boards with more than 64 units.
#[inline(always)]
fn each_unit<const N: usize>(units: Units, visit: impl FnMut(usize)) {
    if const { N < MAX_WORDS } { units.resize::<1>().for_each(visit) } else { units.for_each(visit) }
}
