//! The upper plies of proofs, embedded in the program and searched in place.
//!
//! A book lists positions past the opening whose mover loses, and a winning move is one that leads to such a
//! position. So an entry needs no move, and serves every opening rule and both colourings.
//!
//! ```text
//! "konanebook"  unproven keys (2 bytes)  version  width  height  fewest stones    16 bytes
//! the unproven keys, and then those of the lost positions                        8 bytes each, ascending
//! ```
//!
//! Only books of release 2 have unproven keys, which are skipped.
//!
//! Numbers are little-endian. A key is the stones of a position's least image, with the side to move in the
//! top bit. That bit is free when it is needed: a board of 64 squares has an even side, so each position has an
//! image with side 0.

use std::collections::BTreeSet;

use super::Canonicalizer;
use crate::platform::{Asset, asset};
use crate::rules::grid::State;
use crate::rules::{Position, Size};

/// `docs/solving.md` and `docs/solved.md` say what is in them.
static BUILT_IN: [Asset; 2] = [asset!("solve/books", "6x6.book"), asset!("solve/books", "8x8.book")];

const MAGIC: &[u8; 10] = b"konanebook";
const VERSION: u8 = 1;

#[derive(Clone, Copy)]
struct Header {
    unproven: u16,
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
        Some((Header { unproven: u16::from_le_bytes([low, high]), size, fewest_stones }, rest))
    }
}

#[derive(Clone, Copy)]
pub struct Book<'a> {
    header: Header,
    lost: &'a [[u8; 8]],
}

impl<'a> Book<'a> {
    pub const MOST_BYTES: usize = 3_000_000;
    /// The header takes the room of two keys.
    pub const MOST_POSITIONS: usize = Book::MOST_BYTES / 8 - 2;

    pub fn built_in(size: Size) -> Option<Book<'static>> {
        Book::read(Book::asset(size)?.bytes())
    }

    /// The file of the built-in book for a board.
    pub fn asset(size: Size) -> Option<&'static Asset> {
        BUILT_IN.iter().find(|file| Header::read(&file.head).is_some_and(|(header, _)| header.size == size))
    }

    /// `None` unless the bytes are a book of this version.
    pub fn read(bytes: &'a [u8]) -> Option<Book<'a>> {
        let (header, rest) = Header::read(bytes)?;
        let (keys, []) = rest.as_chunks() else { return None };
        Some(Book { header, lost: keys.get(header.unproven.into()..)? })
    }

    #[inline]
    pub fn fewest_stones(&self) -> u32 {
        self.header.fewest_stones.into()
    }

    /// Whether the book says that the mover loses.
    pub fn has_lost<const N: usize>(&self, canonicalizer: &Canonicalizer, state: State<N>) -> bool {
        let is_listed = |key| self.lost.binary_search_by_key(&key, |&key| u64::from_le_bytes(key)).is_ok();
        N == 1 && state.stones.count() >= self.fewest_stones() && is_listed(key(canonicalizer, state))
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

fn key<const N: usize>(canonicalizer: &Canonicalizer, state: State<N>) -> u64 {
    let image = canonicalizer.least_image(state);
    image.stones.0[0] | (image.side as u64) << 63
}

/// Collects the positions of a new book.
pub struct BookBuilder {
    size: Size,
    canonicalizer: Canonicalizer,
    fewest_stones: u8,
    lost: BTreeSet<u64>,
}

impl BookBuilder {
    pub fn new(size: Size) -> anyhow::Result<BookBuilder> {
        anyhow::ensure!(size.area() <= 64, "{size} has more than 64 squares");
        Ok(BookBuilder {
            size,
            canonicalizer: Canonicalizer::new(size),
            fewest_stones: 64,
            lost: BTreeSet::new(),
        })
    }

    /// Adds a position whose mover loses, unless it is in the opening. Returns false if there is no room.
    pub fn add_lost(&mut self, position: &Position) -> bool {
        assert_eq!(position.size(), self.size);
        let (grid, state) = position.unpack::<1>();
        let key = key(&self.canonicalizer, state);
        if grid.in_opening(state.stones) || self.lost.contains(&key) {
            return true;
        }
        let has_room = self.positions() < Book::MOST_POSITIONS;
        if has_room {
            self.lost.insert(key);
            self.fewest_stones = self.fewest_stones.min(position.stone_count() as u8);
        }
        has_room
    }

    pub fn positions(&self) -> usize {
        self.lost.len()
    }

    pub fn bytes(&self) -> Vec<u8> {
        let header = [0, 0, VERSION, self.size.width(), self.size.height(), self.fewest_stones];
        let keys = self.lost.iter().flat_map(|key| key.to_le_bytes());
        MAGIC.iter().copied().chain(header).chain(keys).collect()
    }
}
