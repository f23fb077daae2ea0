//! One key for all the mirror images of a position.

use std::array::from_fn;

use crate::rules::bitboard::Bitboard;
use crate::rules::grid::State;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Size, Square};

/// Two lines reach mirror images of one position only while the board is nearly full, and finding the
/// images is slow. So later positions are their own keys in the table.
const MIRRORED_GAPS: u32 = 10;

/// The reflections and turns of a square board. Another board has half as many, and each of them twice.
const IMAGES: usize = 8;

/// The reflections and turns that map a board onto itself.
pub struct Canonicalizer {
    /// Where each square goes in each image.
    squares: Vec<[u16; IMAGES]>,
    /// Whether that is to the other colour of square.
    swaps: [usize; IMAGES],
    /// On a board of one word, the images of any stones on each four squares.
    nibbles: Vec<[[u64; IMAGES]; 16]>,
}

impl Canonicalizer {
    pub fn new(size: Size) -> Canonicalizer {
        let sides = [size.width(), size.height()];
        let fitting: Vec<_> =
            Symmetry::all().filter(|symmetry| symmetry.apply([0, 0], sides).1 == sides).collect();
        let images = |square: Square| -> [Square; IMAGES] {
            from_fn(|image| {
                let ([file, rank], _) =
                    fitting[image % fitting.len()].apply([square.file(), square.rank()], sides);
                Square::new(file, rank)
            })
        };
        let indexes = |index| images(size.square(index)).map(|image| size.index(image) as u16);
        let squares: Vec<_> = (0..size.area()).map(indexes).collect();
        let nibble = |four: &[[u16; IMAGES]]| {
            let image = |stones: usize, image: usize| {
                (0..four.len()).map(|at| (stones as u64 >> at & 1) << four[at][image]).sum()
            };
            from_fn(|stones| from_fn(|index| image(stones, index)))
        };
        let nibbles = if size.area() <= 64 { squares.chunks(4).map(nibble).collect() } else { Vec::new() };
        Canonicalizer { squares, swaps: images(Square::new(0, 0)).map(Square::parity), nibbles }
    }

    /// The table's key for a position past the opening.
    #[inline]
    pub fn key<const N: usize>(&self, state: State<N>) -> State<N> {
        if self.is_nearly_full(state) { self.least_image(state) } else { state }
    }

    #[inline]
    pub fn is_nearly_full<const N: usize>(&self, state: State<N>) -> bool {
        state.stones.count() + MIRRORED_GAPS >= self.squares.len() as u32
    }

    /// The same for a position and all its images. The rules of jumping are the same in every direction and
    /// for both sides, so the mover wins a position if and only if it wins the image. Books are sorted by this
    /// choice of image, so it is part of their format.
    #[inline(never)]
    pub fn least_image<const N: usize>(&self, state: State<N>) -> State<N> {
        if N == 1 {
            let mut images = [0; IMAGES];
            for (at, nibble) in self.nibbles.iter().enumerate() {
                let part = nibble[(state.stones.0[0] >> 4 * at) as usize % 16];
                images = from_fn(|image| images[image] | part[image]);
            }
            // One number compares with no branch.
            let ranks =
                (0..IMAGES).map(|i| ((state.side ^ self.swaps[i]) as u128) << 64 | u128::from(images[i]));
            let least = ranks.fold(u128::MAX, u128::min);
            return State { stones: Bitboard([least as u64; N]), side: (least >> 64) as usize };
        }
        let all: Bitboard<N> = Bitboard::first(self.squares.len());
        let mut images = [all; IMAGES];
        (all ^ state.stones).for_each(|gap| {
            images.iter_mut().zip(self.squares[gap]).for_each(|(image, square)| image.flip(square.into()));
        });
        let sides = self.swaps.iter().map(|swap| state.side ^ swap);
        sides.zip(images).min().map_or(state, |(side, stones)| State { stones, side })
    }
}
