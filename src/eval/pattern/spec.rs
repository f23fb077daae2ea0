//! The windows of a set of pattern tables, and where each table lies.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::window::{Span, Window};
use crate::eval::scope::Scope;
use crate::rules::Size;

/// A game is split into this many phases by the share of the squares that have stones.
const PHASES: usize = 16;
/// The largest area of each class of board. Each class has phases of its own.
const AREAS: [usize; 5] = [49, 80, 128, 256, usize::MAX];
pub const STAGES: usize = PHASES * AREAS.len();
/// The mobility table tells move counts apart below this.
const COUNTS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternSpec {
    pub scope: Scope,
    /// The sides of the windows. Each is also used turned.
    pub shapes: Vec<Size>,
}

impl PatternSpec {
    /// The most squares in a window. Each doubles its table.
    pub const MAX_WINDOW: usize = 18;
    pub const MAX_SHAPES: usize = 8;

    /// Every window on a board, with its first square.
    pub fn placings(&self, size: Size) -> BTreeSet<([u8; 2], Window)> {
        let both_ways = self.shapes.iter().flat_map(|s| [[s.width(), s.height()], [s.height(), s.width()]]);
        let placings = both_ways.flat_map(|[width, height]| {
            Span::along(size.height(), height).flat_map(move |(rank, ranks)| {
                Span::along(size.width(), width)
                    .map(move |(file, files)| ([rank, file], Window([files, ranks])))
            })
        });
        placings.map(|([rank, file], window)| ([file, rank], window)).collect()
    }

    /// The windows that have tables, largest first, so that each table starts at a multiple of its length.
    pub fn windows(&self) -> Vec<Window> {
        let placed: BTreeSet<_> =
            self.scope.sizes().flat_map(|size| self.placings(size)).map(|(_, window)| window).collect();
        let mut windows: Vec<_> = placed.into_iter().map(|window| window.canonical().0).collect();
        windows.sort_by_key(|&window| (Reverse(window.squares()), window));
        windows.dedup();
        windows
    }
}

/// The number of weights: the windows' tables, the mobility table, and zeros for idle vector lanes to read.
pub fn weight_count(windows: &[Window]) -> usize {
    windows.iter().map(|window| window.patterns()).sum::<usize>() + STAGES * COUNTS * COUNTS + 4
}

/// The stage of a game with `stones` stones left.
pub fn stage(size: Size, stones: usize) -> usize {
    PHASES * AREAS.partition_point(|&most| most < size.area()) + stones * PHASES / (size.area() + 1)
}

/// Where the mobility table keeps the weight for the mover's and the other side's numbers of moves.
#[inline]
pub fn mobility_entry(stage: usize, own: u32, other: u32) -> usize {
    // Large counts lose what they have in common, and keep their difference.
    let excess = own.max(other).saturating_sub(COUNTS as u32 - 1);
    (stage * COUNTS + own.saturating_sub(excess) as usize) * COUNTS + other.saturating_sub(excess) as usize
}
