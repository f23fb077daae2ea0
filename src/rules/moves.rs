//! Moves as people name them, and moves that are known to be legal.

use super::Square;

/// A legal move in the position that it came from. Moves sort by their first square, then by their last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    from: Square,
    to: Square,
}

impl Move {
    pub(crate) fn new(from: Square, to: Square) -> Move {
        Move { from, to }
    }

    /// The square of the stone that jumps or is removed.
    pub fn from(self) -> Square {
        self.from
    }

    /// The last landing of a jump, or the square of a removal.
    pub fn to(self) -> Square {
        self.to
    }

    /// Whether this is one of the two opening removals.
    pub fn is_removal(self) -> bool {
        self.from == self.to
    }

    /// The first square and every landing, in order.
    pub fn stops(self) -> impl Iterator<Item = Square> {
        self.from.line_to(self.to).step_by(2)
    }

    /// The squares of the captured stones, in order.
    pub fn captures(self) -> impl Iterator<Item = Square> {
        self.from.line_to(self.to).skip(1).step_by(2)
    }
}

/// A move as it was written, which may be illegal: one square for a removal, or a stone and its landings.
///
/// [`Position::check`](super::Position::check) turns it into a [`Move`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    start: Square,
    landings: Vec<Square>,
}

impl Path {
    /// With no landings the path is a removal. Landings before the last may be left out.
    pub fn new(start: Square, landings: impl IntoIterator<Item = Square>) -> Path {
        Path { start, landings: landings.into_iter().collect() }
    }

    /// The square of the stone that jumps or is removed.
    pub fn start(&self) -> Square {
        self.start
    }

    /// The squares that were named after the first.
    pub fn landings(&self) -> &[Square] {
        &self.landings
    }
}

impl From<Move> for Path {
    fn from(legal: Move) -> Path {
        Path::new(legal.from, legal.stops().skip(1))
    }
}
