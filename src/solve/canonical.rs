//! One key for all the mirror images of a position.

use crate::rules::bitboard::Bitboard;
use crate::rules::grid::State;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Size, Square};

/// Two lines reach mirror images of one position only while the board is nearly full, and finding the
/// images is slow. So later positions are their own keys in the table.
const MIRRORED_GAPS: u32 = 10;

/// The reflections and turns that map a board onto itself.
pub struct Canonicalizer {
    area: u32,
    /// For each, where every square goes, and whether that is to the other colour of square.
    images: Vec<(Vec<u16>, usize)>,
}

impl Canonicalizer {
    pub fn new(size: Size) -> Canonicalizer {
        let sides = [size.width(), size.height()];
        let image = |symmetry: Symmetry| {
            let map = |square: Square| {
                let ([file, rank], _) = symmetry.apply([square.file(), square.rank()], sides);
                Square::new(file, rank)
            };
            let squares = (0..size.area()).map(|index| size.index(map(size.square(index))) as u16);
            (squares.collect(), map(Square::new(0, 0)).parity())
        };
        let fitting = Symmetry::all().filter(|symmetry| symmetry.apply([0, 0], sides).1 == sides);
        Canonicalizer { area: size.area() as u32, images: fitting.map(image).collect() }
    }

    /// The table's key for a position past the opening.
    #[inline]
    pub fn key<const N: usize>(&self, state: State<N>) -> State<N> {
        if self.is_nearly_full(state) { self.least_image(state) } else { state }
    }

    #[inline]
    pub fn is_nearly_full<const N: usize>(&self, state: State<N>) -> bool {
        state.stones.count() + MIRRORED_GAPS >= self.area
    }

    /// The same for a position and all its images. The rules of jumping are the same in every direction and
    /// for both sides, so the mover wins a position if and only if it wins the image. Books are sorted by this
    /// choice of image, so it is part of their format.
    #[inline(never)]
    pub fn least_image<const N: usize>(&self, state: State<N>) -> State<N> {
        let all: Bitboard<N> = Bitboard::first(self.area as usize);
        let image = |(squares, swap): &(Vec<u16>, usize)| {
            let mut stones = all;
            (all ^ state.stones).for_each(|gap| stones.flip(squares[gap].into()));
            State { stones, side: state.side ^ swap }
        };
        self.images.iter().map(image).min_by_key(|image| (image.side, image.stones)).unwrap_or(state)
    }
}
