//! What is wrong with a piece of text.

use crate::rules::{PositionError, SizeError};

/// Text that does not name what it should.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The text has the wrong shape.
    #[error("'{found}' is not {wanted}")]
    #[non_exhaustive]
    Unexpected {
        /// The start of the text, with anything unprintable escaped.
        found: String,
        /// What should have stood there, with an example.
        wanted: &'static str,
    },
    /// The ranks of a FEN differ in length.
    #[error("rank {rank} has {found} squares, but the top rank has {wanted}")]
    #[non_exhaustive]
    Ragged {
        /// The odd rank, counted from 1.
        rank: usize,
        /// Its length.
        found: usize,
        /// The length of the top rank.
        wanted: usize,
    },
    /// A FEN ends after its ranks.
    #[error("the side to move is missing: put a space and x or o after the ranks")]
    NoSide,
    /// The board is too large, or has no squares.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// The stones cannot stand together.
    #[error(transparent)]
    Position(#[from] PositionError),
}

impl ParseError {
    pub(crate) fn unexpected(found: &str, wanted: &'static str) -> ParseError {
        ParseError::Unexpected { found: excerpt(found), wanted }
    }
}

/// A user's text made safe to quote in a message: short, on one line, and with no terminal escapes.
pub fn excerpt(text: &str) -> String {
    const LIMIT: usize = 60;
    let mut shown = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == LIMIT => return shown + "...",
            '\'' | '"' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}
