//! Squares.

/// A square, counted from zero at the bottom left. Squares sort by file, then by rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    file: u8,
    rank: u8,
}

impl Square {
    /// `Square::new(0, 0)` is `a1`. The square need not lie on any particular board.
    pub const fn new(file: u8, rank: u8) -> Square {
        Square { file, rank }
    }

    /// The column: 0 for `a`.
    pub const fn file(self) -> u8 {
        self.file
    }

    /// The row: 0 for rank 1.
    pub const fn rank(self) -> u8 {
        self.rank
    }

    /// Which of the two checkerboard colours the square has: 0 for that of `a1`.
    pub(crate) fn parity(self) -> usize {
        usize::from((self.file ^ self.rank) & 1)
    }

    /// The number of orthogonal steps to `other`.
    pub(crate) fn distance(self, other: Square) -> u32 {
        u32::from(self.file.abs_diff(other.file)) + u32::from(self.rank.abs_diff(other.rank))
    }

    /// The direction in which `other` lies, as the signs of the change in file and in rank.
    pub(crate) fn heading(self, other: Square) -> (i8, i8) {
        (other.file.cmp(&self.file) as i8, other.rank.cmp(&self.rank) as i8)
    }

    /// The squares from this one to `other`, both included. The two must share a file or a rank.
    pub(crate) fn line_to(self, other: Square) -> impl Iterator<Item = Square> {
        let (files, ranks) = self.heading(other);
        let next = move |at: &Square| {
            Some(Square::new(at.file.wrapping_add_signed(files), at.rank.wrapping_add_signed(ranks)))
        };
        std::iter::successors(Some(self), next).take(self.distance(other) as usize + 1)
    }
}
