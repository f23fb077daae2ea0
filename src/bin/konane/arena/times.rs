//! The times that moves took: as a tag's text, and summed up in bounded memory.

use std::collections::BTreeMap;
use std::time::Duration;

/// Milliseconds, to the microsecond, parted by spaces.
pub fn list(times: &[Duration]) -> String {
    times.iter().map(|time| format!("{:.3}", time.as_secs_f64() * 1e3)).collect::<Vec<_>>().join(" ")
}

fn in_ms(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// The times of a [`list`]. Other programs may use its tag for something else, which is passed over.
pub fn read_list(text: &str) -> Vec<Duration> {
    let numbers = text.split_whitespace().filter_map(|word| word.parse::<f64>().ok());
    numbers
        .filter(|ms| (0.0..1e12).contains(ms))
        .map(|ms| Duration::from_nanos((ms * 1e6).round() as u64))
        .collect()
}

#[derive(Default)]
pub struct Times {
    count: u64,
    total_ms: f64,
    longest: Option<Duration>,
    /// How often each time came, in microseconds cut to four significant digits.
    counts: BTreeMap<u64, u64>,
}

impl Times {
    pub fn add(&mut self, times: &[Duration]) {
        self.count_for_longest(times);
        for ms in times.iter().map(|&time| in_ms(time)) {
            let micros = (ms * 1e3).round() as u64;
            let step = 10u64.pow(micros.max(1).ilog10().saturating_sub(3));
            *self.counts.entry(micros / step * step).or_default() += 1;
            (self.count, self.total_ms) = (self.count + 1, self.total_ms + ms);
        }
    }

    /// For moves that never came, which have no place in the mean.
    pub fn count_for_longest(&mut self, times: &[Duration]) {
        self.longest = self.longest.max(times.iter().max().copied());
    }

    pub fn merge(&mut self, other: &Times) {
        (self.count, self.total_ms) = (self.count + other.count, self.total_ms + other.total_ms);
        self.longest = self.longest.max(other.longest);
        other.counts.iter().for_each(|(&micros, count)| *self.counts.entry(micros).or_default() += count);
    }

    pub fn longest_ms(&self) -> Option<f64> {
        self.longest.map(in_ms)
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mean_ms(&self) -> Option<f64> {
        (self.count > 0).then(|| self.total_ms / self.count as f64)
    }

    pub fn median_ms(&self) -> Option<f64> {
        let (below, above) = (self.nth(self.count.checked_sub(1)? / 2)?, self.nth(self.count / 2)?);
        Some((below + above) as f64 / 2e3)
    }

    fn nth(&self, index: u64) -> Option<u64> {
        let mut passed = 0;
        let reaches = |(_, count): &(&u64, &u64)| {
            passed += **count;
            passed > index
        };
        self.counts.iter().find(reaches).map(|(&micros, _)| micros)
    }
}
