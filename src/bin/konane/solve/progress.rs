//! Tells how much of a proof is done: by a bar on a terminal, and by an occasional line in the log.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use konane::parallel::lock;

const TICK_MILLISECONDS: u64 = 250;
/// The pauses between the log's lines double up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// The proof gets this many times as long as it takes to find out how much of it is done.
const WORK_PER_READING: u32 = 100;
const BAR_STEPS: f64 = 1000.0;

pub struct Progress {
    label: String,
    started: Instant,
    /// In milliseconds from the start.
    next_tick: AtomicU64,
    /// Made at the first tick, so that a quick proof costs no drawing.
    shown: Mutex<Option<Shown>>,
}

struct Shown {
    bar: ProgressBar,
    next_line: Duration,
    next_reading: Duration,
    /// The first reading. What a resumed proof had done before says nothing of its pace.
    first: Option<Reading>,
}

#[derive(Clone, Copy)]
struct Reading {
    time: Duration,
    share: f64,
}

impl Progress {
    pub fn new(label: String) -> Progress {
        Progress {
            label,
            started: Instant::now(),
            next_tick: TICK_MILLISECONDS.into(),
            shown: Mutex::default(),
        }
    }

    /// True for one caller in each tick.
    pub fn ticks(&self) -> bool {
        let (now, due) = (self.started.elapsed().as_millis() as u64, self.next_tick.load(Relaxed));
        now >= due && self.next_tick.compare_exchange(due, now + TICK_MILLISECONDS, Relaxed, Relaxed).is_ok()
    }

    pub fn show(&self, nodes: u64, share_done: &dyn Fn() -> Option<f64>) {
        let (mut shown, time) = (lock(&self.shown), self.started.elapsed());
        let shown = shown.get_or_insert_with(|| Shown {
            bar: self.bar(),
            next_line: time,
            next_reading: time,
            first: None,
        });
        let logs = log::log_enabled!(log::Level::Info) && time >= shown.next_line;
        if !logs && (shown.bar.is_hidden() || time < shown.next_reading) {
            return;
        }
        let now = share_done().map(|share| Reading { time, share });
        shown.next_reading = time + (self.started.elapsed() - time) * WORK_PER_READING;
        shown.first = shown.first.or(now);
        let done = shown.first.zip(now).map(|(first, now)| describe(first, now)).unwrap_or_default();
        let text = format!("{done}{} nodes in {}", HumanCount(nodes), FormattedDuration(time));
        if logs {
            shown.next_line = time + time.min(LONGEST_PAUSE);
            shown.bar.suspend(|| log::info!("{}: {text}", self.label));
        }
        shown.bar.set_message(text);
        shown.bar.set_position(now.map_or(0, |now| (now.share * BAR_STEPS) as u64));
    }

    fn bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg}").expect("the template is valid");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style).with_prefix(self.label.clone());
        bar.with_finish(ProgressFinish::AndClear)
    }
}

fn describe(first: Reading, now: Reading) -> String {
    let pace = (now.share - first.share) / (now.time - first.time).as_secs_f64();
    let left = Duration::try_from_secs_f64((1.0 - now.share) / pace).ok();
    let left = left.map(|left| format!("about {} left, ", HumanDuration(left))).unwrap_or_default();
    format!("{:.1}% done, {left}", 100.0 * now.share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_goes_by_the_pace_of_this_run() {
        let at = |minutes: u64, share| Reading { time: Duration::from_secs(60 * minutes), share };
        assert_eq!(describe(at(0, 0.5), at(60, 0.6)), "60.0% done, about 4 hours left, ");
        for (now, text) in
            [(at(0, 0.5), "50.0% done, "), (at(9, 0.5), "50.0% done, "), (at(9, 0.25), "25.0% done, ")]
        {
            assert_eq!(describe(at(0, 0.5), now), text);
        }
    }
}
