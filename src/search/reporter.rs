//! Passes a search's results to its caller, and repeats the latest while there is no news.

use std::sync::Mutex;
use std::time::Duration;

use super::Report;
use crate::parallel::lock;
use crate::platform::Instant;

/// Hears of each new result.
pub type Progress<'a> = &'a mut (dyn FnMut(&Report) + Send);

pub struct Reporter<'a> {
    started: Instant,
    interval: Option<Duration>,
    /// The caller, and what it heard last.
    latest: Mutex<(Progress<'a>, Report)>,
}

impl<'a> Reporter<'a> {
    pub fn new(started: Instant, interval: Option<Duration>, progress: Progress<'a>) -> Self {
        Reporter { started, interval, latest: Mutex::new((progress, Report::default())) }
    }

    pub fn publish(&self, report: Report) {
        let (progress, latest) = &mut *lock(&self.latest);
        *latest = report;
        progress(latest);
    }

    /// Any thread may call this at any time. It never waits for another.
    pub fn repeat_if_due(&self, nodes: u64) {
        if let Some(interval) = self.interval
            && let Ok((progress, latest)) = self.latest.try_lock().as_deref_mut()
            && !latest.lines.is_empty()
            && self.started.elapsed().saturating_sub(latest.time) >= interval
        {
            (latest.nodes, latest.time) = (nodes.max(latest.nodes), self.started.elapsed());
            progress(latest);
        }
    }
}
