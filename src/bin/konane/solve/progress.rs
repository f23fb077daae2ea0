//! Tells how much of a proof is done: by a bar on a terminal, and by an occasional line in the log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use konane::engine::long_run::{Pulse, Watcher};

/// The pauses between the log's lines double up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// The proof gets this many times as long as it takes to find out how much of it is done.
const WORK_PER_READING: u32 = 100;
const BAR_STEPS: f64 = 1000.0;

struct Progress {
    bar: ProgressBar,
    /// The time of the latest pulse.
    latest: Duration,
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

/// Shows the progress of the proofs of `work`, after `label`. A quick proof costs no drawing.
pub fn shown<R>(label: &str, work: impl FnOnce(Watcher) -> R) -> R {
    let progress = Mutex::new(None::<Progress>);
    work(&|pulse| {
        let Ok(mut progress) = progress.try_lock() else { return };
        // The time starts again with each proof.
        progress.take_if(|progress| pulse.time <= progress.latest);
        progress.get_or_insert_with(|| Progress::new(label)).show(pulse);
    })
}

impl Progress {
    fn new(label: &str) -> Progress {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg}").expect("the template is valid");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style).with_prefix(label.to_owned());
        let (latest, next_line, next_reading, first) = Default::default();
        Progress { bar: bar.with_finish(ProgressFinish::AndClear), latest, next_line, next_reading, first }
    }

    fn show(&mut self, &Pulse { nodes, time, share_done, .. }: &Pulse) {
        self.latest = time;
        let logs = log::log_enabled!(log::Level::Info) && time >= self.next_line;
        if !logs && (self.bar.is_hidden() || time < self.next_reading) {
            return;
        }
        let (started, now) = (Instant::now(), share_done().map(|share| Reading { time, share }));
        (self.next_reading, self.first) = (time + started.elapsed() * WORK_PER_READING, self.first.or(now));
        let done = self.first.zip(now).map(|(first, now)| describe(first, now)).unwrap_or_default();
        let text = format!("{done}{} nodes in {}", HumanCount(nodes), FormattedDuration(time));
        if logs {
            self.next_line = time + time.min(LONGEST_PAUSE);
            let label = self.bar.prefix();
            self.bar.suspend(|| log::info!("{label}: {text}"));
        }
        self.bar.set_message(text);
        self.bar.set_position(now.map_or(0, |now| (now.share * BAR_STEPS) as u64));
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
