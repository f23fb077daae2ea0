//! What ends a search.

use std::time::Duration;

use super::Clock;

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
