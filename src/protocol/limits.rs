//! What every dialect asks of a search.

use std::time::Duration;

use crate::engine::{Limits, Options, SearchRequest};

/// The longest that a client waits for an update, with room to spare below half a second.
pub const UPDATE_INTERVAL: Duration = Duration::from_millis(400);

/// For ranking proven moves in an analysis that a client waits for. It takes up to a tenth of a second.
pub const BRIEF_RANKING: u64 = 400_000;

/// A search that goes on until it is stopped or can find no more, and reports at a steady pace.
pub fn endless(limits: Limits, lines: usize) -> SearchRequest {
    let report_interval = Some(UPDATE_INTERVAL);
    SearchRequest { ranking_nodes: u64::MAX, report_interval, ..SearchRequest::of_lines(limits, lines) }
}

/// A level has its nodes, which a slow machine must be left to finish.
pub fn move_limits(limits: Limits, options: &Options) -> Limits {
    if options.level > 0 { limits } else { or_default_time(limits) }
}

/// With no limit at all, a search takes up to a second.
pub fn or_default_time(limits: Limits) -> Limits {
    if limits == Limits::default() { limits.with_time(Duration::from_secs(1)) } else { limits }
}
