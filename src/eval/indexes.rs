//! Windows' indexes into the weights, arranged so that a move updates them with a few XORs.

use crate::rules::Size;
use crate::rules::grid::Grid;
use crate::rules::packed::PackedMove;

/// The indexes of eight windows, which fill one vector.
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

/// The windows of one board. A table starts at a multiple of its length, so XOR changes a pattern without
/// leaving the table.
pub struct Indexes {
    pub size: Size,
    /// The indexes for a full board.
    pub full: Vec<Block>,
    /// For each square in turn, what filling or emptying it changes.
    squares: Vec<Block>,
}

impl Indexes {
    pub fn new(size: Size, empty: Vec<Block>, squares: Vec<Block>) -> Indexes {
        assert_eq!(squares.len(), size.area() * empty.len());
        let mut full = empty;
        squares.chunks(full.len()).for_each(|changes| toggle(&mut full, changes));
        Indexes { size, full, squares }
    }

    #[inline]
    pub fn blocks(&self) -> usize {
        self.full.len()
    }

    #[inline]
    pub fn square(&self, index: usize) -> &[Block] {
        &self.squares[index * self.blocks()..][..self.blocks()]
    }

    /// The rows whose XOR is the indexes after a jump of one hop.
    #[inline(always)]
    pub fn single_jump<'a, const N: usize>(
        &'a self,
        grid: &Grid<N>,
        parent: &'a [Block],
        mv: PackedMove,
    ) -> [&'a [Block]; 4] {
        debug_assert_eq!(mv.hops(), 1);
        let (low, stride) = (mv.low(), grid.stride(mv.axis()) as usize);
        [&parent[..self.blocks()], self.square(low), self.square(low + stride), self.square(low + 2 * stride)]
    }
}

#[inline(always)]
pub fn toggle(indexes: &mut [Block], changes: &[Block]) {
    let changes = &changes[..indexes.len()];
    for i in 0..indexes.len() {
        indexes[i] = indexes[i] ^ changes[i];
    }
}
