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

/// A row of equal length for each ply of the line that a thread is on.
#[derive(Default)]
pub struct Plies<T>(Vec<T>);

impl<T: Copy + Default> Plies<T> {
    #[inline]
    pub fn at(&self, ply: usize, length: usize) -> &[T] {
        &self.0[ply * length..][..length]
    }

    #[inline]
    pub fn at_mut(&mut self, ply: usize, length: usize) -> &mut [T] {
        self.reserve((ply + 1) * length);
        &mut self.0[ply * length..][..length]
    }

    /// The rows of `ply` and of the ply after it.
    #[inline]
    pub fn with_next(&mut self, ply: usize, length: usize) -> (&[T], &mut [T]) {
        debug_assert!(self.0.len() >= (ply + 1) * length, "the parent has been entered");
        self.reserve((ply + 2) * length);
        let (parent, child) = self.0[ply * length..][..2 * length].split_at_mut(length);
        (parent, child)
    }

    #[inline]
    fn reserve(&mut self, length: usize) {
        if self.0.len() < length {
            self.grow(length);
        }
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.0.resize(length, T::default());
    }
}
