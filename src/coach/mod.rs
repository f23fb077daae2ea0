//! What a teacher would say: why a move is good or bad, where a game turned, and puzzles.
//!
//! `analyst` proves and searches, `judge` weighs one move against the others, `reasons` reads from the board what
//! it does, and `wording` puts that into sentences.

mod analyst;
pub mod json;
mod judge;
mod puzzle;
mod reasons;
mod review;
mod tries;
mod verdict;
mod wording;

pub use self::analyst::Effort;
pub use self::judge::Coach;
pub use self::puzzle::{Grade, Puzzle};
pub use self::review::Review;
pub use self::verdict::Verdict;
use crate::engine::ResourceError;
use crate::rules::Size;

#[derive(Debug, thiserror::Error)]
pub enum CoachError {
    #[error("cannot search: {0}")]
    Resources(#[from] ResourceError),
    #[error("stopped: the coach has not finished")]
    Stopped,
    #[error("no puzzle: {games} games on {size} had none{}", .grade.map_or(String::new(), |grade| format!(" of grade {grade}")))]
    NoPuzzle { size: Size, grade: Option<Grade>, games: usize },
}

type Result<T> = std::result::Result<T, CoachError>;
