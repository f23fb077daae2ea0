//! The windows of one board, arranged so that a move updates all their table indexes with a few XORs.

use super::spec::{self, PatternSpec};
use super::window::Window;
use crate::rules::{Size, Square};

/// The indexes of eight windows into the weights, which fill one vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Block(pub [u32; 8]);

impl std::ops::BitXor for Block {
    type Output = Block;

    #[inline(always)]
    fn bitxor(mut self, other: Block) -> Block {
        for lane in 0..8 {
            self.0[lane] ^= other.0[lane];
        }
        self
    }
}

/// A table starts at a multiple of its length, so XOR changes a pattern without leaving the table.
pub struct Layout {
    pub size: Size,
    /// The indexes for a full board, with the side to move whose parity is that of the area.
    pub full: Vec<Block>,
    /// What passing the turn changes.
    pub turn: Vec<Block>,
    /// For each square in turn, what filling or emptying it and passing the turn changes. A single jump
    /// changes three squares, so their rows pass the turn between them.
    squares: Vec<Block>,
    /// Where the mobility table starts.
    pub mobility: usize,
    /// The stage for each number of stones.
    pub stages: Vec<u8>,
}

impl Layout {
    /// `windows` must be those of a design that serves the size.
    pub fn new(spec: &PatternSpec, windows: &[Window], size: Size) -> Layout {
        let placings = spec.placings(size);
        let blocks = placings.len().div_ceil(8);
        let start_of = |tables: &[Window]| tables.iter().map(|table| table.patterns()).sum::<usize>();
        let zero = spec::weight_count(windows) as u32 - 4;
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
        let mut full = empty;
        for (index, &change) in squares.iter().enumerate() {
            full[index % blocks] = full[index % blocks] ^ change;
        }
        let stages = (0..=size.area()).map(|stones| spec::stage(size, stones) as u8).collect();
        Layout { size, full, turn, squares, mobility: start_of(windows), stages }
    }

    #[inline]
    pub fn blocks(&self) -> usize {
        self.full.len()
    }

    #[inline]
    pub fn square(&self, index: usize) -> &[Block] {
        &self.squares[index * self.blocks()..][..self.blocks()]
    }
}
