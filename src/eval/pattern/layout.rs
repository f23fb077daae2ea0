//! The windows of pattern tables on one board.

use super::spec::{self, PatternSpec};
use super::window::Window;
use crate::eval::indexes::{Block, Indexes};
use crate::rules::{Size, Square};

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
        let stages = (0..=size.area()).map(|stones| spec::stage(size, stones) as u8).collect();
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
        (stage, self.mobility + spec::mobility_entry(stage, own, other))
    }
}
