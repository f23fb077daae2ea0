//! Moves as the searches hold them.

use arrayvec::ArrayVec;

/// The most moves that any position has. A move's last capture and its direction identify it, so there
/// are at most four for each of the enemy's 313 stones.
pub const MAX_MOVES: usize = 4 * 313;

pub type MoveList = ArrayVec<PackedMove, MAX_MOVES>;

/// A move in 15 bits:
///
/// ```text
/// 14  11  10   9         0
/// [hops] [axis] [low square]
/// ```
///
/// The low square is the end with the smaller index. The move starts from whichever end has the stone, so
/// the direction needs no bit. The axis is 0 along a rank and 1 along a file. A removal has no hops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedMove(pub u16);

impl PackedMove {
    /// Stands for no move: no jump has 15 hops.
    pub const NONE: PackedMove = PackedMove(0x7FFF);

    #[inline]
    pub fn new(low: usize, axis: usize, hops: usize) -> PackedMove {
        debug_assert!(low < 1024 && axis < 2 && hops < 15);
        PackedMove((hops << 11 | axis << 10 | low) as u16)
    }

    #[inline]
    pub fn low(self) -> usize {
        usize::from(self.0 & 1023)
    }

    #[inline]
    pub fn axis(self) -> usize {
        usize::from(self.0 >> 10 & 1)
    }

    #[inline]
    pub fn hops(self) -> usize {
        usize::from(self.0 >> 11 & 15)
    }

    /// The hops and the axis together, which fix the squares that change relative to the low one.
    #[inline]
    pub fn shape(self) -> usize {
        usize::from(self.0 >> 10 & 31)
    }
}
