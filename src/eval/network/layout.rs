//! The units of one board, and the tables that their windows index.
//!
//! Tiles of 4×4 squares are laid inwards from the edges, so any narrower ones lie in the middle. A tile is seen
//! from its nearest corner of the board, once along the ranks and once along the files. Each view is a unit, with
//! four rectangles of 4×3 squares that start at `R`, and a line of 12 squares through each row:
//!
//! ```text
//! . . . . # # # # . . . .
//! . . . . R # R # . . . .
//! . . . . # # # # . . . .
//! . . . . R # R # . . . .
//! ```
//!
//! All units share the tables, except that a window has others where it meets the near edges. Squares beyond the
//! far edges count as empty. In a network for boards of up to 8×8, the two rectangles on the left are 5×3.

use std::ops::Range;

use crate::eval::indexes::{Block, Indexes, toggle};
use crate::eval::scope::{Scope, sides};
use crate::rules::bitboard::{Bitboard, MAX_WORDS};
use crate::rules::grid::Grid;
use crate::rules::packed::PackedMove;
use crate::rules::{Opening, Size, Square};

const TILE: i32 = 4;
/// The steps along ranks and files that the surroundings of a square reach.
const REACH: u8 = 3;
/// The rows of a table for 15 squares, for 12, and for a line that the edge cuts to 8.
const WIDE: u32 = 1 << 15;
const LARGE: u32 = 1 << 12;
const SMALL: u32 = 1 << 8;

/// The units of a board with sides of 5 to 8.
pub const CORNER_UNITS: usize = 8;

/// The set of tables that a network has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tables {
    /// For boards of up to 8×8. Every tile is in a corner, so there are few tables, and two of them can be wide.
    Corners,
    General,
}

impl Tables {
    pub fn of(scope: Scope) -> Tables {
        if i32::from(sides(scope.boards[1])[1]) <= 2 * TILE { Tables::Corners } else { Tables::General }
    }

    pub fn rows(self) -> usize {
        (if self == Tables::Corners { self.blanks() + 8 } else { 15 * LARGE }) as usize
    }

    /// Where the tables of the lines that start at an edge begin. Those of the corner's rectangles come before.
    fn edge_lines(self) -> u32 {
        if self == Tables::Corners { 2 * WIDE + 2 * LARGE } else { 4 * LARGE }
    }

    /// A row for each window that starts outside a narrow tile. It has no squares, as they are another tile's.
    fn blanks(self) -> u32 {
        self.edge_lines() + 5 * SMALL
    }
}

// The tables that only `Tables::General` has.
const INNER_RECTANGLES: u32 = 5 * LARGE;
const INNER_LINES: u32 = 10 * LARGE;

/// A set of units. The largest board has 98.
pub type Units = Bitboard<2>;

pub struct NetworkLayout {
    /// A block for each unit.
    pub indexes: Indexes,
    /// The first so many units have their tile's corner on the colour of `a1`.
    pub even_units: usize,
    /// For each square, the units that see it.
    pub seen_by: Vec<Units>,
    /// For each square, those that matter most to a move that ends there.
    pub surroundings: Vec<Bitboard<MAX_WORDS>>,
    /// On a board of four corner tiles, what each jump changes. Other boards have no entries.
    jumps: Vec<[Block; CORNER_UNITS]>,
}

/// A tile's extent along one side of the board. Its coordinates count from its own corner.
#[derive(Clone, Copy)]
struct Band {
    side: i32,
    from_far_edge: bool,
    /// The squares between the tile and the edge that it is seen from.
    margin: i32,
    length: i32,
}

impl Band {
    fn along(side: u8) -> impl Iterator<Item = Band> + Clone {
        let side = i32::from(side);
        let far = (side + TILE - 1) / TILE / 2 * TILE;
        [(false, side - far), (true, far)].into_iter().flat_map(move |(from_far_edge, squares)| {
            let band = move |margin| Band { side, from_far_edge, margin, length: TILE.min(squares - margin) };
            (0..squares).step_by(TILE as usize).map(band)
        })
    }

    /// The file or rank of a coordinate, if that is on the board.
    fn place(self, coordinate: i32) -> Option<u8> {
        let from_edge = self.margin + coordinate;
        let place = if self.from_far_edge { self.side - 1 - from_edge } else { from_edge };
        (0..self.side).contains(&place).then_some(place as u8)
    }
}

#[derive(Clone, Copy)]
struct Unit {
    /// The tile along the unit's lines, and across them.
    bands: [Band; 2],
    along_files: bool,
}

impl Unit {
    fn square(self, along: i32, across: i32) -> Option<Square> {
        let (along, across) = (self.bands[0].place(along)?, self.bands[1].place(across)?);
        Some(if self.along_files { Square::new(across, along) } else { Square::new(along, across) })
    }

    fn parity(self) -> usize {
        self.square(0, 0).map_or(0, Square::parity)
    }

    /// The first row of a window's table, and its coordinates along and across.
    fn window(self, tables: Tables, lane: u32) -> (u32, [Range<i32>; 2]) {
        let [along, across] = self.bands;
        let [x, y] = if lane < 4 { [lane % 2 * 2, lane / 2 * 2] } else { [0, lane - 4] }.map(|at| at as i32);
        let is_inner = [x == 0 && along.margin > 0, y == 0 && across.margin > 0];
        if x >= along.length || y >= across.length {
            (tables.blanks() + lane, [0..0, 0..0])
        } else if lane < 4 && tables == Tables::Corners {
            let (table, length) =
                if x == 0 { (lane / 2 * WIDE, 5) } else { (2 * WIDE + lane / 2 * LARGE, 4) };
            (table, [x..x + length, y..y + 3])
        } else if lane < 4 {
            let table = match (lane, is_inner.map(u32::from)) {
                (_, [0, 0]) => lane * LARGE,
                (0, [along, across]) => INNER_RECTANGLES + (along + 2 * across - 1) * LARGE,
                _ => INNER_RECTANGLES + (lane + 2) * LARGE,
            };
            (table, [x..x + 4, y..y + 3])
        } else {
            let line = if is_inner[1] { 4 } else { lane - 4 };
            if is_inner[0] {
                (INNER_LINES + line * LARGE, [-4..8, y..y + 1])
            } else {
                (tables.edge_lines() + line * SMALL, [0..8, y..y + 1])
            }
        }
    }
}

impl NetworkLayout {
    pub fn new(tables: Tables, size: Size) -> NetworkLayout {
        let tiles = Band::along(size.height())
            .flat_map(|ranks| Band::along(size.width()).map(move |files| (files, ranks)));
        let views = |(files, ranks)| {
            [([files, ranks], false), ([ranks, files], true)]
                .map(|(bands, along_files)| Unit { bands, along_files })
        };
        let mut units: Vec<_> = tiles.flat_map(views).collect();
        units.sort_by_key(|unit| unit.parity());

        let mut empty = vec![Block::default(); units.len()];
        let mut squares = vec![Block::default(); size.area() * units.len()];
        let mut seen_by = vec![Units::EMPTY; size.area()];
        for (number, unit) in units.iter().enumerate() {
            for lane in 0..8 {
                let (table, [along, across]) = unit.window(tables, lane as u32);
                empty[number].0[lane] = table;
                let window = across.flat_map(|y| along.clone().map(move |x| unit.square(x, y)));
                for (bit, square) in window.enumerate().filter_map(|(bit, square)| Some((bit, square?))) {
                    let index = size.index(square);
                    squares[index * units.len() + number].0[lane] = 1 << bit;
                    seen_by[index] = seen_by[index] | Units::placed(1, number);
                }
            }
        }
        let surroundings = (0..size.area()).map(|index| surroundings(size, size.square(index))).collect();
        let even_units = units.partition_point(|unit| unit.parity() == 0);
        let indexes = Indexes::new(size, empty, squares);
        NetworkLayout { jumps: jumps(&indexes), indexes, even_units, seen_by, surroundings }
    }

    /// What a jump changes in every unit, if the board is four corner tiles.
    #[inline(always)]
    pub fn change(&self, jump: PackedMove) -> Option<&[Block; CORNER_UNITS]> {
        self.jumps.get(place(jump))
    }
}

#[inline(always)]
fn place(jump: PackedMove) -> usize {
    64 * jump.shape() + jump.low()
}

fn jumps(indexes: &Indexes) -> Vec<[Block; CORNER_UNITS]> {
    let size = indexes.size;
    if !sides(size).iter().all(|&side| (TILE + 1..=2 * TILE).contains(&side.into())) {
        return Vec::new();
    }
    let grid = Grid::<1>::new(size, 0, Opening::None);
    let mut jumps = vec![[Block::default(); CORNER_UNITS]; place(PackedMove::new(0, 0, 4))];
    for (place, change) in jumps.iter_mut().enumerate() {
        let (low, axis, hops) = (place % 64, place / 64 % 2, place / 128);
        if low + 2 * hops * (grid.stride(axis) as usize) < size.area() {
            grid.each_change(PackedMove::new(low, axis, hops), |index| toggle(change, indexes.square(index)));
        }
    }
    jumps
}

fn surroundings(size: Size, centre: Square) -> Bitboard<MAX_WORDS> {
    let around = |at: u8, reach: u8, side: u8| at.saturating_sub(reach)..side.min(at + reach + 1);
    let squares = around(centre.rank(), REACH, size.height()).flat_map(|rank| {
        let files = around(centre.file(), REACH - rank.abs_diff(centre.rank()), size.width());
        files.map(move |file| Square::new(file, rank))
    });
    squares.map(|square| size.index(square)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::scope::Goal;

    #[test]
    fn on_every_board_each_square_is_seen_and_each_index_has_a_row() {
        let all = Scope { goal: Goal::Play, boards: ["1", "25"].map(|size| size.parse().unwrap()) };
        let both = |size| [(size, Tables::General), (size, Tables::of(Scope { boards: [size; 2], ..all }))];
        for (size, tables) in all.sizes().flat_map(both) {
            let (NetworkLayout { indexes, seen_by, .. }, rows) =
                (NetworkLayout::new(tables, size), tables.rows());
            assert!(seen_by.iter().all(|units| units.count() >= 2), "{size}");
            // A full board has the highest index of each table.
            assert!(
                indexes.full.iter().flat_map(|block| block.0).all(|index| (index as usize) < rows),
                "{size}"
            );
            assert!(indexes.blocks() <= if size.area() <= 384 { 64 } else { 128 }, "{size}");
        }
    }
}
