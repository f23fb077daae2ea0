//! Board sizes.

use super::Square;

/// The files and ranks of a board. The default is 6×6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

/// A board that is too large, or has no squares.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board has 1 to {max} files and 1 to {max} ranks, not {width}x{height}", max = Size::MAX_SIDE)]
pub struct SizeError {
    width: usize,
    height: usize,
}

impl Size {
    /// The most files or ranks that a board may have.
    pub const MAX_SIDE: u8 = 25;

    pub(crate) const SIX_BY_SIX: Size = Size { width: 6, height: 6 };

    /// A board of `width` files and `height` ranks.
    pub fn new(width: usize, height: usize) -> Result<Size, SizeError> {
        let side = |n: usize| u8::try_from(n).ok().filter(|n| (1..=Size::MAX_SIDE).contains(n));
        match (side(width), side(height)) {
            (Some(width), Some(height)) => Ok(Size { width, height }),
            _ => Err(SizeError { width, height }),
        }
    }

    /// The number of files.
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of ranks.
    pub const fn height(self) -> u8 {
        self.height
    }

    /// The number of squares.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether `square` lies on the board.
    pub const fn contains(self, square: Square) -> bool {
        square.file() < self.width && square.rank() < self.height
    }

    /// Every square, by file and then by rank.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.width).flat_map(move |file| (0..self.height).map(move |rank| Square::new(file, rank)))
    }

    /// The square's place in a bitboard.
    pub(crate) fn index(self, square: Square) -> usize {
        usize::from(square.rank()) * usize::from(self.width) + usize::from(square.file())
    }

    /// The square at a place in a bitboard.
    pub(crate) fn square(self, index: usize) -> Square {
        let width = usize::from(self.width);
        Square::new((index % width) as u8, (index / width) as u8)
    }

    pub(crate) fn is_corner(self, square: Square) -> bool {
        [0, self.width - 1].contains(&square.file()) && [0, self.height - 1].contains(&square.rank())
    }

    /// Whether `square` is among the middle one, two or four.
    pub fn is_centre(self, square: Square) -> bool {
        let middle = |at: u8, side: u8| (2 * at).abs_diff(side - 1) < 2;
        middle(square.file(), self.width) && middle(square.rank(), self.height)
    }
}

impl Default for Size {
    fn default() -> Size {
        Size::SIX_BY_SIX
    }
}
