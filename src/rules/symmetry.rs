//! The reflections and turns of a rectangle.

/// One of the eight ways to reflect or turn a rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Symmetry = Symmetry(0);

    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    /// The image of a square in a rectangle with these sides, and the sides of the image.
    pub fn apply(self, mut square: [u8; 2], mut sides: [u8; 2]) -> ([u8; 2], [u8; 2]) {
        for axis in (0..2).filter(|&axis| self.mirrors(axis)) {
            square[axis] = sides[axis] - 1 - square[axis];
        }
        if self.transposes() {
            square.reverse();
            sides.reverse();
        }
        (square, sides)
    }

    pub fn mirrors(self, axis: usize) -> bool {
        self.0 >> axis & 1 == 1
    }

    pub fn transposes(self) -> bool {
        self.0 & 4 != 0
    }
}
