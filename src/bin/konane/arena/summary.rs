//! The results of a match, in the shape of its JSON report.

use std::collections::BTreeMap;

use serde::Serialize;

use super::stats::Pairs;
use super::{Broken, Elo, SprtState};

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

impl Summary {
    /// The engines, best first, with their ranks. Equals share a rank.
    pub fn by_rating(&self) -> Vec<(usize, &Standing)> {
        let key = |engine: &Standing| (engine.rating.map(|elo| elo.value), engine.score.share());
        let rank = |engine| 1 + self.engines.iter().filter(|other| key(other) > key(engine)).count();
        let mut ranked: Vec<_> = self.engines.iter().map(|engine| (rank(engine), engine)).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked
    }
}

/// One engine against all that it met.
#[derive(Serialize)]
pub struct Standing {
    /// Its place among the summary's engines.
    #[serde(skip)]
    pub index: usize,
    pub name: String,
    #[serde(flatten)]
    pub score: Score,
    /// By the opponent's index.
    #[serde(skip)]
    pub against: BTreeMap<usize, Score>,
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

/// Two engines, from the side of the first.
#[derive(Serialize)]
pub struct Pairing {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub score: Score,
    pub pairs: Pairs,
    pub elo: Option<Elo>,
}

/// A player's games against one other or against all.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Score {
    pub wins: u64,
    pub losses: u64,
    #[serde(skip)]
    pub pairs: Pairs,
}

impl Score {
    /// The share of the games that it won.
    pub fn share(&self) -> f64 {
        self.wins as f64 / (self.wins + self.losses).max(1) as f64
    }

    pub fn add(&mut self, other: Score) {
        (self.wins, self.losses) = (self.wins + other.wins, self.losses + other.losses);
        self.pairs.0.iter_mut().zip(other.pairs.0).for_each(|(sum, count)| *sum += count);
    }
}
