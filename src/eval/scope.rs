//! What a set of weights is for.

use crate::rules::Size;

/// What weights predict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// How far ahead the side to move is, for the search.
    #[default]
    Play,
    /// The logarithm of the work to prove that the side to move loses, for the solver.
    Proof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub goal: Goal,
    /// The smallest and the largest board that is served, either way round.
    pub boards: [Size; 2],
}

/// The short side and the long side.
pub fn sides(size: Size) -> [u8; 2] {
    [size.width().min(size.height()), size.width().max(size.height())]
}

impl Scope {
    pub fn serves(self, size: Size) -> bool {
        let ([least, most], sides) = (self.boards.map(sides), sides(size));
        (0..2).all(|i| (least[i]..=most[i]).contains(&sides[i]))
    }

    /// Every size that is served, with its short side as the width.
    pub fn sizes(self) -> impl Iterator<Item = Size> {
        let most = usize::from(Size::MAX_SIDE);
        let all =
            (1..=most).flat_map(move |short| (short..=most).flat_map(move |long| Size::new(short, long)));
        all.filter(move |&size| self.serves(size))
    }
}
