//! The time that an engine takes to answer, less any for which the runner itself stood still.

use std::time::{Duration, Instant};

/// How often a wait must read its stopwatch.
pub const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two readings shows that the runner was suspended, as by Ctrl-Z. It cannot tell when an
/// answer came in the meantime.
const LONGEST_GAP: Duration = Duration::from_millis(100);

pub struct Stopwatch {
    started: Instant,
    last_read: Instant,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        let now = Instant::now();
        Stopwatch { started: now, last_read: now }
    }

    pub fn elapsed(&mut self) -> Duration {
        self.until(Instant::now())
    }

    /// The time up to `event`, which is past.
    pub fn until(&mut self, event: Instant) -> Duration {
        let gap = event.saturating_duration_since(self.last_read);
        if gap > LONGEST_GAP {
            self.started += gap;
        }
        self.last_read += gap;
        event.saturating_duration_since(self.started)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_gap_is_left_out() {
        let mut watch = Stopwatch::start();
        let start = watch.started;
        let readings = [10, 8, 60, 5060, 5070].map(|ms| watch.until(start + Duration::from_millis(ms)));
        assert_eq!(readings.map(|time| time.as_millis()), [10, 8, 60, 60, 70]);
    }
}
