//! The evaluation and the order of moves differ between mirror images. So the coach looks at one image of a game,
//! the same for all of them, and turns its findings back.

pub use crate::rules::Mirror;
use crate::rules::{Colour, Move, Position};

impl Mirror {
    /// The mirror in which all images of this run of positions look the same.
    pub(super) fn canonical(start: &Position, later: impl IntoIterator<Item = Position>) -> Mirror {
        let mut mirrors: Vec<_> = Mirror::all(start.size()).collect();
        for position in std::iter::once(*start).chain(later) {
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
