//! The upper plies of proofs, embedded in the program and searched in place.
//!
//! A book lists positions past the opening whose mover loses, and a winning move is one that leads to such a
//! position. So an entry needs no move, and serves every opening rule and both colourings. Where a
//! proof is unfinished, the book may also list its attempts: the positions that it is trying to prove lost.
//!
//! ```text
//! "konanebook"  attempts (2 bytes)  version  width  height  fewest stones    16 bytes
//! the keys of the attempts, and then of the lost positions                   8 bytes each, ascending
//! ```
//!
//! Numbers are little-endian. A key is the stones of a position's least image, with the side to move in the
//! top bit. That bit is free when it is needed: a board of 64 squares has an even side, so each position has an
//! image with side 0.

use super::Canonicalizer;
use crate::platform::{Asset, asset};
use crate::rules::Size;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// `docs/solving.md` and `docs/solved.md` have the commands that make them.
static BUILT_IN: [Asset; 2] = [asset!("solve/books", "6x6.book"), asset!("solve/books", "8x8.book")];

const MAGIC: &[u8; 10] = b"konanebook";
const VERSION: u8 = 1;

#[derive(Clone, Copy)]
struct Header {
    attempts: u16,
    size: Size,
    /// Of the lost positions.
    fewest_stones: u8,
}

impl Header {
    /// The header, and the bytes after it.
    fn read(bytes: &[u8]) -> Option<(Header, &[u8])> {
        let (&[low, high, VERSION, width, height, fewest_stones], rest) =
            bytes.strip_prefix(MAGIC)?.split_first_chunk()?
        else {
            return None;
        };
        let size = Size::new(width.into(), height.into()).ok().filter(|size| size.area() <= 64)?;
        Some((Header { attempts: u16::from_le_bytes([low, high]), size, fewest_stones }, rest))
    }
}

#[derive(Clone, Copy)]
pub struct Book<'a> {
    header: Header,
    attempts: &'a [[u8; 8]],
    lost: &'a [[u8; 8]],
}

impl<'a> Book<'a> {
    #[cfg(feature = "cli")]
    pub const MOST_BYTES: usize = 2_000_000;

    pub fn built_in(size: Size) -> Option<Book<'static>> {
        let is_for_size =
            |file: &&Asset| Header::read(&file.head).is_some_and(|(header, _)| header.size == size);
        Book::read(BUILT_IN.iter().find(is_for_size)?.bytes())
    }

    /// `None` unless the bytes are a book of this version.
    pub fn read(bytes: &'a [u8]) -> Option<Book<'a>> {
        let (header, rest) = Header::read(bytes)?;
        let (keys, []) = rest.as_chunks() else { return None };
        let (attempts, lost) = keys.split_at_checked(header.attempts.into())?;
        Some(Book { header, attempts, lost })
    }

    #[inline]
    pub fn fewest_stones(&self) -> u32 {
        self.header.fewest_stones.into()
    }

    /// Whether the book says that the mover loses.
    pub fn has_lost<const N: usize>(&self, canonicalizer: &Canonicalizer, state: State<N>) -> bool {
        state.stones.count() >= self.fewest_stones() && contains(self.lost, canonicalizer, state)
    }

    /// The move that an unfinished proof is trying as the winner. Nothing is proven of it.
    pub fn attempt<const N: usize>(
        &self,
        canonicalizer: &Canonicalizer,
        grid: &Grid<N>,
        state: State<N>,
    ) -> Option<PackedMove> {
        self.attempts.first()?;
        grid.sorted_moves(state)
            .into_iter()
            .find(|&mv| contains(self.attempts, canonicalizer, grid.play(state, mv)))
    }

    #[cfg(test)]
    pub fn lost_positions(&self) -> impl Iterator<Item = State<1>> {
        let side_bit = if self.header.size.area() < 64 { 1 << 63 } else { 0 };
        self.lost.iter().map(|&key| u64::from_le_bytes(key)).map(move |key| State {
            stones: crate::rules::bitboard::Bitboard([key & !side_bit]),
            side: usize::from(key & side_bit != 0),
        })
    }
}

fn contains<const N: usize>(keys: &[[u8; 8]], canonicalizer: &Canonicalizer, state: State<N>) -> bool {
    N == 1 && keys.binary_search_by_key(&key(canonicalizer, state), |&key| u64::from_le_bytes(key)).is_ok()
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
    attempts: std::collections::BTreeSet<u64>,
    lost: std::collections::BTreeSet<u64>,
}

#[cfg(feature = "cli")]
impl BookBuilder {
    /// The header takes the room of two keys.
    const CAPACITY: usize = Book::MOST_BYTES / 8 - 2;

    /// `None` for a board of more than one word.
    pub fn new(size: Size) -> Option<BookBuilder> {
        let (canonicalizer, [attempts, lost]) = (Canonicalizer::new(size), Default::default());
        (size.area() <= 64).then_some(BookBuilder { size, canonicalizer, fewest_stones: 64, attempts, lost })
    }

    /// Adds a position whose mover loses, unless it is in the opening. Returns false if there is no room.
    pub fn add_lost(&mut self, position: &crate::rules::Position) -> bool {
        if let Some(key) = self.new_key(position) {
            if !self.attempts.remove(&key) && self.positions() == Self::CAPACITY {
                return false;
            }
            self.lost.insert(key);
            self.fewest_stones = self.fewest_stones.min(position.stone_count() as u8);
        }
        true
    }

    /// As [`BookBuilder::add_lost`], for a position that a proof is trying to prove lost.
    pub fn add_attempt(&mut self, position: &crate::rules::Position) -> bool {
        if let Some(key) = self.new_key(position) {
            if self.positions() == Self::CAPACITY || self.attempts.len() == usize::from(u16::MAX) {
                return false;
            }
            self.attempts.insert(key);
        }
        true
    }

    /// `None` for a position that is in the opening, or listed as lost.
    fn new_key(&self, position: &crate::rules::Position) -> Option<u64> {
        assert_eq!(position.size(), self.size);
        let (grid, state) = position.unpack::<1>();
        let key = key(&self.canonicalizer, state);
        (!grid.in_opening(state.stones) && !self.lost.contains(&key)).then_some(key)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn positions(&self) -> usize {
        self.attempts.len() + self.lost.len()
    }

    pub fn bytes(&self) -> Vec<u8> {
        let [low, high] = (self.attempts.len() as u16).to_le_bytes();
        let header = [low, high, VERSION, self.size.width(), self.size.height(), self.fewest_stones];
        let keys = self.attempts.iter().chain(&self.lost).flat_map(|key| key.to_le_bytes());
        MAGIC.iter().copied().chain(header).chain(keys).collect()
    }
}
