//! What is wrong with a piece of text, and how a message may quote it.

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
    /// A drawn board numbers its ranks in another way.
    #[error("rank {rank} is labelled {label}: ranks are counted from 1 at the bottom")]
    #[non_exhaustive]
    RankLabel {
        /// The number beside the rank.
        label: usize,
        /// Its place from the bottom.
        rank: usize,
    },
    /// A square is given as two numbers.
    #[error(
        "a pair of numbers is ambiguous, as programs differ on the origin and the order: name a square by its \
         file and rank, as in d4 or a3-a5, with a1 at the bottom left"
    )]
    NumberPair,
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

/// Whether a character steers a terminal: a control, a line break, or a mark that changes the direction of text.
pub fn is_steering(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Another program's text, whole, with the characters that would steer a terminal escaped.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if is_steering(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}
