//! The results of a match, in the shape of its JSON report.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::stats::Pairs;
use super::{Elo, SprtState};
use konane::notation::excerpt;

pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Summary {
    pub version: u32,
    pub games: u64,
    pub dark_wins: u64,
    /// Games whose return game is missing. They count as wins and losses, but not towards Elo.
    pub unpaired_games: u64,
    /// Games with no winner, or without two different names.
    pub skipped_games: u64,
    /// Pairs from an opening that the same engines had played before.
    pub repeated_pairs: u64,
    /// Games of a version that a later one has replaced. They count for nothing else.
    pub replaced_games: u64,
    /// The entrants that this run has played without.
    pub broken: Vec<Broken>,
    pub engines: Vec<Standing>,
    pub pairings: Vec<Pairing>,
    pub sprt: Option<SprtState>,
}

/// One engine against all that it met.
#[derive(Serialize)]
pub struct Standing {
    pub name: String,
    pub wins: u64,
    pub losses: u64,
    pub elo: Option<Elo>,
    /// Fitted over all games, if there are three engines or more.
    pub rating: Option<Elo>,
    pub moves: u64,
    pub mean_ms: Option<f64>,
    pub median_ms: Option<f64>,
    pub longest_ms: Option<f64>,
    pub overruns: u64,
    pub forfeits: BTreeMap<&'static str, u64>,
}

impl Standing {
    /// The share of its games that it won.
    pub fn score(&self) -> f64 {
        self.wins as f64 / (self.wins + self.losses).max(1) as f64
    }
}

#[derive(Clone, Serialize)]
pub struct Broken {
    pub name: String,
    /// What is wrong, to follow its name.
    pub reason: String,
}

impl Display for Broken {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the engine '{}' {}", excerpt(&self.name), self.reason)
    }
}

/// Two engines, from the side of the first.
#[derive(Serialize)]
pub struct Pairing {
    pub first: String,
    pub second: String,
    pub wins: u64,
    pub losses: u64,
    pub pairs: Pairs,
    pub elo: Option<Elo>,
}
