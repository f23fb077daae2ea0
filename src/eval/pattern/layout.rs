//! The windows of a set of pattern tables, where each table lies, and where the windows lie on one board.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::window::{Span, Window};
use crate::eval::indexes::{Block, Indexes};
use crate::eval::scope::Scope;
use crate::rules::{Size, Square};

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

    /// Why the shapes cannot be used.
    pub fn flaw(&self) -> Option<&'static str> {
        if !(1..=8).contains(&self.shapes.len()) {
            return Some("give 1 to 8 window shapes");
        }
        let is_too_large = self.shapes.iter().any(|shape| shape.area() > Self::MAX_WINDOW);
        is_too_large.then_some("a window has at most 18 squares")
    }

    /// Every window on a board, with its first square.
    fn placings(&self, size: Size) -> BTreeSet<([u8; 2], Window)> {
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
fn stage(size: Size, stones: usize) -> usize {
    PHASES * AREAS.partition_point(|&most| most < size.area()) + stones * PHASES / (size.area() + 1)
}

/// Where the mobility table keeps the weight for the mover's and the other side's numbers of moves.
#[inline]
fn mobility_entry(stage: usize, own: u32, other: u32) -> usize {
    // Large counts lose what they have in common, and keep their difference.
    let excess = own.max(other).saturating_sub(COUNTS as u32 - 1);
    (stage * COUNTS + own.saturating_sub(excess) as usize) * COUNTS + other.saturating_sub(excess) as usize
}

pub struct PatternLayout {
    /// The side to move on the full board has the parity of the area, and each square also passes the turn. A
    /// single jump changes three squares, so their rows pass the turn between them.
    pub indexes: Indexes,
    /// What passing the turn changes.
    pub turn: Vec<Block>,
    /// Where the mobility table starts.
    mobility: usize,
    /// The stage for each number of stones.
    stages: Vec<u8>,
}

impl PatternLayout {
    /// `windows` must be those of a design that serves the size.
    pub fn new(spec: &PatternSpec, windows: &[Window], size: Size) -> PatternLayout {
        let placings = spec.placings(size);
        let blocks = placings.len().div_ceil(8);
        let start_of = |tables: &[Window]| tables.iter().map(|table| table.patterns()).sum::<usize>();
        let zero = weight_count(windows) as u32 - 4;
        let (mut empty, mut turn) = (vec![Block([zero; 8]); blocks], vec![Block::default(); blocks]);
        let mut squares = vec![Block::default(); size.area() * blocks];

        for (slot, &([file, rank], window)) in placings.iter().enumerate() {
            let (block, lane, (image, symmetry)) = (slot / 8, slot % 8, window.canonical());
            let table = windows.iter().position(|&known| known == image).expect("the spec serves the size");
            let turn_bit = window.turn_bit(Square::new(file, rank).parity(), symmetry);
            empty[block].0[lane] = start_of(&windows[..table]) as u32 | turn_bit;
            turn[block].0[lane] = 1 << window.squares();
            let [width, height] = window.sides();
            for [x, y] in (0..width).flat_map(|x| (0..height).map(move |y| [x, y])) {
                squares[size.index(Square::new(file + x, rank + y)) * blocks + block].0[lane] =
                    window.bit([x, y], symmetry);
            }
        }
        squares.iter_mut().zip(turn.iter().cycle()).for_each(|(change, &turn)| *change = *change ^ turn);
        let stages = (0..=size.area()).map(|stones| stage(size, stones) as u8).collect();
        PatternLayout {
            indexes: Indexes::new(size, empty, squares),
            turn,
            mobility: start_of(windows),
            stages,
        }
    }

    /// The stage of a position, and the index of its weight in the mobility table.
    #[inline]
    pub fn stage_and_mobility(&self, stones: u32, [own, other]: [u32; 2]) -> (usize, usize) {
        let stage = usize::from(self.stages[stones as usize]);
        (stage, self.mobility + mobility_entry(stage, own, other))
    }
}
