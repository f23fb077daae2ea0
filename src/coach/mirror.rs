//! The evaluation and the order of moves differ between mirror images. So the coach looks at one image of a game,
//! the same for all of them, and turns its findings back.

pub use crate::rules::Mirror;
use crate::rules::{Colour, Move, Position};

impl Mirror {
    /// The mirror in which all images of this game look the same.
    pub(super) fn canonical(start: &Position, moves: &[Move]) -> Mirror {
        let (mut mirrors, mut moves) = (Mirror::all(start.size()).collect::<Vec<_>>(), moves.iter());
        for position in std::iter::successors(Some(*start), |position| Some(position.after(*moves.next()?))) {
            let keys: Vec<_> =
                position.images().map(|image| (image.parity(Colour::Dark), image.to_string())).collect();
            let least = mirrors.iter().map(|mirror| &keys[mirror.index]).min();
            mirrors.retain(|mirror| Some(&keys[mirror.index]) == least);
        }
        mirrors[0]
    }
}

/// Whether two moves lead to the same position, or to mirror images.
pub fn are_alike(position: &Position, one: Move, other: Move) -> bool {
    let reached = position.after(other);
    position.after(one).images().any(|image| image == reached)
}
