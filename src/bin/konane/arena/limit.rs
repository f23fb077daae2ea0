//! What an engine may spend on a move.

use std::fmt::{self, Display, Formatter};
use std::num::NonZeroU64;
use std::time::Duration;

use clap::Args;

use super::fault::Offence;
use super::process::Wait;
use konane::engine::Clock;
use konane::notation::excerpt;
use konane::rules::Colour;

/// Far above real use, and low enough that no sum of times overflows.
const LONGEST: Duration = Duration::from_secs(1_000_000);
/// An engine uses a move time whole, so the machine's delays always come on top.
const JITTER: Duration = Duration::from_millis(150);
/// Enough to start a Java program.
const START: Duration = Duration::from_secs(1);

/// The first of these to be reached ends a search.
#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limit {
    /// Seconds for the game, and seconds added after each move: 1+0.01
    #[arg(long, value_name = "BASE+INC", value_parser = clock)]
    pub clock: Option<Clock>,
    /// Milliseconds a move [default with no other limit: 100]
    #[arg(long, value_name = "MS", value_parser = move_time)]
    pub movetime: Option<Duration>,
    /// Plies to search
    #[arg(long, value_name = "N", value_parser = count)]
    pub depth: Option<NonZeroU64>,
    /// Positions to visit a move
    #[arg(long, value_name = "N", value_parser = count)]
    pub nodes: Option<NonZeroU64>,
}

/// How long the referee waits beyond the limits.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// The overrun of a clock or a move time that is let pass.
    pub margin: Option<Duration>,
    /// The wait for an answer that no time limit governs.
    pub answer: Duration,
}

impl Limit {
    /// Sets the limit that `key` names, and returns false if it names none.
    pub fn set(&mut self, key: &str, value: &str) -> Result<bool, String> {
        match key {
            "clock" => self.clock = Some(clock(value)?),
            "movetime" => self.movetime = Some(move_time(value)?),
            "depth" => self.depth = Some(count(value)?),
            "nodes" => self.nodes = Some(count(value)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads what `Display` writes. Other programs may use its tag for something else, which is passed over.
    pub fn from_tag(text: &str) -> Limit {
        let (mut limit, words) = (Limit::default(), text.split_whitespace().collect::<Vec<_>>());
        words.chunks_exact(2).for_each(|pair| _ = limit.set(pair[0], pair[1]));
        limit
    }

    /// `None` if it has no part.
    pub fn given(self) -> Option<Limit> {
        (self != Limit::default()).then_some(self)
    }

    /// Whether it has several parts. UGI allows only one in a `go`.
    pub fn is_mixed(&self) -> bool {
        self.parts(self.clock.map(|_| String::new())).len() > 1
    }

    pub fn is_timed(&self) -> bool {
        self.clock.is_some() || self.movetime.is_some()
    }

    /// The arguments of `go` for `side`, given its clock and the other side's as they stand.
    pub fn go(&self, side: Colour, [own, other]: [Option<Clock>; 2]) -> String {
        let clocks = own.map(|own| {
            // Engines expect both clocks, even when the other side plays without one.
            let other = other.unwrap_or(own);
            let (dark, light) = if side == Colour::Dark { (own, other) } else { (other, own) };
            // UGI has no empty clock, which a margin may leave.
            let [a, b] = [dark, light].map(|clock| clock.remaining.as_millis().max(1));
            let [c, d] = [dark, light].map(|clock| clock.increment.as_millis());
            format!("p1time {a} p2time {b} p1inc {c} p2inc {d}")
        });
        self.parts(clocks).join(" ")
    }

    /// How long a move is waited for, with `own` left on the clock. `must_start` if the program is not yet running.
    pub fn wait(&self, own: Option<Clock>, timeouts: Timeouts, must_start: bool) -> Wait {
        // On a clock, an engine keeps a reserve of its own.
        let by_clock = own.map(|clock| clock.remaining + timeouts.margin.unwrap_or(Duration::ZERO));
        let usual = if must_start { JITTER + START } else { JITTER };
        let by_move = self.movetime.map(|time| time + timeouts.margin.unwrap_or(usual));
        let limit = by_clock.into_iter().chain(by_move).min();
        limit.map_or(Wait::at_most(timeouts.answer), |time| Wait { time, offence: Offence::Time })
    }

    /// What is left on its clock after moves that took these times.
    pub fn clock_after(&self, times: &[Duration]) -> Option<Clock> {
        Some(times.iter().copied().fold(self.clock?, charge))
    }

    /// How many of one side's moves in a game took more than its clock had left, or clearly more than its move time.
    pub fn overruns(&self, times: &[Duration]) -> u64 {
        let mut clock = self.clock;
        let overran = |&&time: &&Duration| {
            let is_flagged = clock.is_some_and(|clock| time > clock.remaining);
            clock = clock.map(|clock| charge(clock, time));
            is_flagged
                || self.movetime.is_some_and(|limit| time > limit + limit / 10 + Duration::from_millis(10))
        };
        times.iter().filter(overran).count() as u64
    }

    fn parts(&self, clock: Option<String>) -> Vec<String> {
        let parts = [
            clock,
            self.movetime.map(|time| format!("movetime {}", time.as_millis())),
            self.depth.map(|depth| format!("depth {depth}")),
            self.nodes.map(|nodes| format!("nodes {nodes}")),
        ];
        parts.into_iter().flatten().collect()
    }
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = |clock: Clock| {
            format!("clock {}+{}", clock.remaining.as_secs_f64(), clock.increment.as_secs_f64())
        };
        f.write_str(&self.parts(self.clock.map(text)).join(" "))
    }
}

/// The clock after a move that took `time`.
pub fn charge(clock: Clock, time: Duration) -> Clock {
    Clock::new(clock.remaining.saturating_sub(time) + clock.increment, clock.increment)
}

fn clock(text: &str) -> Result<Clock, String> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    Some(Clock::new(seconds(base)?, seconds(increment)?))
        .filter(|clock| clock.remaining.as_millis() > 0)
        .ok_or_else(|| "a clock needs at least 1 ms to start with".into())
}

fn move_time(text: &str) -> Result<Duration, String> {
    let whole = |time: &Duration| !time.is_zero() && time.as_micros().is_multiple_of(1000);
    Some(milliseconds(text)?)
        .filter(whole)
        .ok_or_else(|| format!("'{}' is not a whole number of milliseconds, from 1 up", excerpt(text)))
}

fn count(text: &str) -> Result<NonZeroU64, String> {
    text.trim().parse().map_err(|_| format!("'{}' is not a whole number from 1 up", excerpt(text)))
}

pub fn mebibytes(text: &str) -> Result<NonZeroU64, String> {
    count(text).map_err(|_| format!("'{}' is not a whole number of MiB, such as 512", excerpt(text)))
}

/// Reads a time as people type it: `2`, `0.5s`, `10ms`. A bare number counts seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    duration(text, 1e6)
}

/// Reads a time in which a bare number counts milliseconds.
pub fn milliseconds(text: &str) -> Result<Duration, String> {
    duration(text, 1e3)
}

fn duration(text: &str, usual_micros: f64) -> Result<Duration, String> {
    let plain = text.trim().to_ascii_lowercase();
    let with_unit = [("ms", 1e3), ("s", 1e6)]
        .into_iter()
        .find_map(|(unit, micros)| Some((plain.strip_suffix(unit)?, micros)));
    let (number, unit) = with_unit.unwrap_or((&plain, usual_micros));
    let micros = number.trim().parse::<f64>().ok().map(|number| (number * unit).round());
    let micros = micros.filter(|micros| (0.0..=LONGEST.as_micros() as f64).contains(micros));
    micros.map(|micros| Duration::from_micros(micros as u64)).ok_or_else(|| {
        format!(
            "'{}' is not a time such as 2, 0.5s or 10ms, of at most {} s",
            excerpt(text),
            LONGEST.as_secs()
        )
    })
}
