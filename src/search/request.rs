//! What a search is asked for, and what ends it.

use std::time::Duration;

use crate::rules::Move;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time that each move adds.
    pub increment: Duration,
    /// The moves, this one included, after which the clock is refilled, as in byo-yomi.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that has to last the game.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, moves_to_go: None }
    }

    /// The same clock, refilled after `moves` more moves.
    #[must_use]
    pub fn with_moves_to_go(self, moves: u32) -> Clock {
        Clock { moves_to_go: Some(moves), ..self }
    }
}

/// The limits of a search. The first to be reached ends it. With none, it runs until it is stopped or the
/// result is certain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Plies to look ahead, at least one. A search with a depth consults no book or solver.
    pub depth: Option<u8>,
    /// A fixed time, which is used whole.
    pub time: Option<Duration>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// The mover's clock, of which the engine spends a share.
    pub clock: Option<Clock>,
}

impl Limits {
    /// These limits, and a depth.
    #[must_use]
    pub fn with_depth(self, depth: u8) -> Limits {
        Limits { depth: Some(depth), ..self }
    }

    /// These limits, and a fixed time.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Limits {
        Limits { time: Some(time), ..self }
    }

    /// These limits, and a number of nodes.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..self }
    }

    /// These limits, and a clock.
    #[must_use]
    pub fn with_clock(self, clock: Clock) -> Limits {
        Limits { clock: Some(clock), ..self }
    }
}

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
    /// The most nodes that go into ranking proven moves and completing their lines, once the solver is done.
    /// With none, a search ends as soon as it has its proofs.
    pub ranking_nodes: u64,
    /// Chooses the first line as this level of the `Level` option does, and reports no progress. 0 is full
    /// strength.
    pub level: u8,
    /// The latest result is reported again, with the current nodes and time, after this long without news.
    pub report_interval: Option<Duration>,
}

impl SearchRequest {
    /// A search for the best of all moves, with the solver, that reports only deeper results.
    pub fn new(limits: Limits) -> SearchRequest {
        SearchRequest {
            limits,
            lines: 1,
            root_moves: Vec::new(),
            use_solver: true,
            ranking_nodes: 0,
            level: 0,
            report_interval: None,
        }
    }

    /// A search for the best `lines` moves, with the solver unless there is a depth.
    pub(crate) fn of_lines(limits: Limits, lines: usize) -> SearchRequest {
        SearchRequest { lines, use_solver: limits.depth.is_none(), ..SearchRequest::new(limits) }
    }
}
