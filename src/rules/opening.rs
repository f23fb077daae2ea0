//! Which stones may be removed at the start of a game.

use super::{Size, Square};

/// The rule for the two removals that open a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Opening {
    /// Dark removes a corner or centre stone, and light a stone next to the gap.
    #[default]
    Standard,
    /// As `Standard`, but a side that is offered a centre stone must take one.
    Centre,
    /// Dark removes any of its stones, and light a stone next to the gap.
    Any,
    /// Nothing is ever removed, so a board with one gap or none has only its jumps.
    None,
}

impl Opening {
    /// The squares of one parity that may be cleared, given the gap that dark left if this is light's turn.
    pub(crate) fn removals(self, size: Size, parity: usize, gap: Option<Square>) -> Vec<Square> {
        let offered = |square: &Square| match gap {
            _ if self == Opening::None => false,
            Some(gap) => square.distance(gap) == 1,
            None => self == Opening::Any || size.is_corner(*square) || size.is_centre(*square),
        };
        let mut squares: Vec<_> = size.squares().filter(|s| s.parity() == parity).filter(offered).collect();
        if self == Opening::Centre && squares.iter().any(|&square| size.is_centre(square)) {
            squares.retain(|&square| size.is_centre(square));
        }
        squares
    }
}
