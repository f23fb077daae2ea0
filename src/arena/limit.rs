//! What an engine may spend on a move.

use std::fmt::{self, Display, Formatter};
use std::num::NonZeroU64;
use std::time::Duration;

use clap::Args;

use super::{milliseconds, seconds};
use crate::engine::Clock;
use crate::notation::excerpt;
use crate::rules::Colour;

/// The first of these to be reached ends a search.
#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limit {
    /// Seconds for the game, and seconds added after each move: 1+0.01
    #[arg(long, value_name = "BASE+INC", value_parser = clock)]
    clock: Option<Clock>,
    /// Milliseconds a move [default with no other limit: 100]
    #[arg(long, value_name = "MS", value_parser = move_time)]
    movetime: Option<Duration>,
    /// Plies to search
    #[arg(long, value_name = "N", value_parser = count)]
    depth: Option<NonZeroU64>,
    /// Positions to visit a move
    #[arg(long, value_name = "N", value_parser = count)]
    nodes: Option<NonZeroU64>,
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

    /// This limit if it has any part, or else `shared` if that has, or else the default.
    pub fn or(self, shared: Limit) -> Limit {
        let usual = Limit { movetime: Some(Duration::from_millis(100)), ..Limit::default() };
        [self, shared].into_iter().find(|limit| *limit != Limit::default()).unwrap_or(usual)
    }

    /// Whether it has several parts. UGI allows only one in a `go`.
    pub fn is_mixed(&self) -> bool {
        let parts =
            [self.clock.is_some(), self.movetime.is_some(), self.depth.is_some(), self.nodes.is_some()];
        parts.into_iter().filter(|&is_set| is_set).count() > 1
    }

    pub fn clock(&self) -> Option<Clock> {
        self.clock
    }

    /// The arguments of `go` for `side`, given its clock and the other side's as they stand.
    pub fn go(&self, side: Colour, own: Option<Clock>, other: Option<Clock>) -> String {
        let clocks = own.map(|own| {
            // Engines expect both clocks, even when the other side plays without one.
            let other = other.unwrap_or(own);
            let (dark, light) = if side == Colour::Dark { (own, other) } else { (other, own) };
            // UGI has no empty clock, which a margin may leave.
            let [a, b] = [dark, light].map(|clock| clock.remaining.as_millis().max(1));
            let [c, d] = [dark, light].map(|clock| clock.increment.as_millis());
            format!("p1time {a} p2time {b} p1inc {c} p2inc {d}")
        });
        self.words(clocks)
    }

    /// The time after which a move is late, if a clock or a move time governs it.
    pub fn time_limit(&self, own: Option<Clock>, timeouts: Timeouts) -> Option<Duration> {
        // An engine keeps a reserve on its clock, but uses a move time whole and so always overruns it a little.
        let by_clock = own.map(|clock| clock.remaining + timeouts.margin.unwrap_or(Duration::ZERO));
        let by_move = self.movetime.map(|time| time + timeouts.margin.unwrap_or(Duration::from_secs(1)));
        by_clock.into_iter().chain(by_move).min()
    }

    fn words(&self, clock: Option<String>) -> String {
        let parts = [
            clock,
            self.movetime.map(|time| format!("movetime {}", time.as_millis())),
            self.depth.map(|depth| format!("depth {depth}")),
            self.nodes.map(|nodes| format!("nodes {nodes}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = |clock: Clock| {
            format!("clock {}+{}", clock.remaining.as_secs_f64(), clock.increment.as_secs_f64())
        };
        f.write_str(&self.words(self.clock.map(text)))
    }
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
