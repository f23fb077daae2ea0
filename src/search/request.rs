//! What a search is asked for.

use std::time::Duration;

use super::Limits;
use crate::rules::Move;

/// A search in full detail, for `Engine::search`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchRequest {
    /// What ends the search.
    pub limits: Limits,
    /// How many of the best moves are scored.
    pub lines: usize,
    /// Only these moves are searched. If none of them is legal, all moves are.
    pub root_moves: Vec<Move>,
    /// Whether `strong` may use the book and the solver. A depth does not limit a proof.
    pub use_solver: bool,
    /// The latest result is reported again, with the current nodes and time, after this long without news.
    pub report_interval: Option<Duration>,
}

impl SearchRequest {
    /// A search for the best of all moves, with the solver, that reports only deeper results.
    pub fn new(limits: Limits) -> SearchRequest {
        SearchRequest { limits, lines: 1, root_moves: Vec::new(), use_solver: true, report_interval: None }
    }
}
