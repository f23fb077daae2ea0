//! What the dialects ask of a search whose lines are for people to read.

use std::time::Duration;

use crate::engine::{Limits, SearchRequest};

/// The longest that a client waits for an update, with room to spare below half a second.
pub const UPDATE_INTERVAL: Duration = Duration::from_millis(400);

/// For ranking proven moves in an analysis that a client waits for. It takes up to a tenth of a second.
pub const BRIEF_RANKING: u64 = 400_000;

/// A search that goes on until it is stopped or can find no more, and reports at a steady pace.
pub fn endless(limits: Limits, lines: usize) -> SearchRequest {
    let report_interval = Some(UPDATE_INTERVAL);
    SearchRequest { ranking_nodes: u64::MAX, report_interval, ..SearchRequest::of_lines(limits, lines) }
}
