//! The upper plies of proofs, embedded in the program and searched in place.
//!
//! A book lists positions past the opening whose mover loses, and a winning move is one that leads to such a
//! position. So an entry needs no move, and serves every opening rule and both colourings.
//!
//! ```text
//! "konanebook\0\0"  version  width  height  fewest stones     16 bytes
//! key, key, ...                                               8 bytes each, little-endian, ascending
//! ```
//!
//! A key is the stones of a position's least image, with the side to move in the top bit. That bit is free
//! when it is needed: a board of 64 squares has an even side, so each position has an image with side 0.

use super::Canonicalizer;
use crate::platform::{Asset, asset};
use crate::rules::Size;
use crate::rules::grid::State;

/// `docs/solving.md` has the commands that make them.
static BUILT_IN: [Asset; 2] = [asset!("solve/books", "6x6.book"), asset!("solve/books", "8x8.book")];

const MAGIC: &[u8; 12] = b"konanebook\0\0";
const VERSION: u8 = 1;

#[derive(Clone, Copy)]
pub struct Book<'a> {
    size: Size,
    fewest_stones: u8,
    keys: &'a [[u8; 8]],
}

impl<'a> Book<'a> {
    #[cfg(feature = "cli")]
    pub const MOST_BYTES: usize = 2_000_000;

    pub fn built_in(size: Size) -> Option<Book<'static>> {
        // A file's head is a short book.
        let is_for_size = |file: &&Asset| Book::read(&file.head).is_some_and(|book| book.size == size);
        Book::read(BUILT_IN.iter().find(is_for_size)?.bytes())
    }

    /// `None` unless the bytes are a book of this version.
    pub fn read(bytes: &'a [u8]) -> Option<Book<'a>> {
        let (&[VERSION, width, height, fewest_stones], rest) =
            bytes.strip_prefix(MAGIC)?.split_first_chunk()?
        else {
            return None;
        };
        let (keys, []) = rest.as_chunks() else { return None };
        let size = Size::new(width.into(), height.into()).ok().filter(|size| size.area() <= 64)?;
        Some(Book { size, fewest_stones, keys })
    }

    #[inline]
    pub fn fewest_stones(&self) -> u32 {
        self.fewest_stones.into()
    }

    /// Whether the book says that the mover loses.
    pub fn has_lost<const N: usize>(&self, canonicalizer: &Canonicalizer, state: State<N>) -> bool {
        N == 1
            && state.stones.count() >= self.fewest_stones()
            && self
                .keys
                .binary_search_by_key(&key(canonicalizer, state), |&key| u64::from_le_bytes(key))
                .is_ok()
    }

    #[cfg(test)]
    pub fn lost_positions(&self) -> impl Iterator<Item = State<1>> {
        let side_bit = if self.size.area() < 64 { 1 << 63 } else { 0 };
        self.keys.iter().map(|&key| u64::from_le_bytes(key)).map(move |key| State {
            stones: crate::rules::bitboard::Bitboard([key & !side_bit]),
            side: usize::from(key & side_bit != 0),
        })
    }
}

fn key<const N: usize>(canonicalizer: &Canonicalizer, state: State<N>) -> u64 {
    let image = canonicalizer.least_image(state);
    image.stones.0[0] | (image.side as u64) << 63
}

/// Collects the positions of a new book.
#[cfg(feature = "cli")]
pub struct BookBuilder {
    size: Size,
    canonicalizer: Canonicalizer,
    fewest_stones: u8,
    keys: std::collections::BTreeSet<u64>,
}

#[cfg(feature = "cli")]
impl BookBuilder {
    /// The header takes the room of two keys.
    const CAPACITY: usize = Book::MOST_BYTES / 8 - 2;

    /// `None` for a board of more than one word.
    pub fn new(size: Size) -> Option<BookBuilder> {
        let canonicalizer = Canonicalizer::new(size);
        (size.area() <= 64).then(|| BookBuilder { size, canonicalizer, fewest_stones: 64, keys: [].into() })
    }

    /// Adds a position whose mover loses, unless it is in the opening. Returns false if there is no room.
    pub fn add_lost(&mut self, position: &crate::rules::Position) -> bool {
        assert_eq!(position.size(), self.size);
        let (grid, state) = position.unpack::<1>();
        let key = key(&self.canonicalizer, state);
        if !grid.in_opening(state.stones) && !self.keys.contains(&key) {
            if self.keys.len() == Self::CAPACITY {
                return false;
            }
            self.keys.insert(key);
            self.fewest_stones = self.fewest_stones.min(state.stones.count() as u8);
        }
        true
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn positions(&self) -> usize {
        self.keys.len()
    }

    pub fn bytes(&self) -> Vec<u8> {
        let header = [VERSION, self.size.width(), self.size.height(), self.fewest_stones];
        MAGIC
            .iter()
            .copied()
            .chain(header)
            .chain(self.keys.iter().flat_map(|key| key.to_le_bytes()))
            .collect()
    }
}
