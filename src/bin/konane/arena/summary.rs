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
    /// Their names, the weakest first. A broken one may not be among the engines.
    #[serde(skip)]
    pub references: Vec<String>,
    pub pairings: Vec<Pairing>,
    pub sprt: Option<SprtState>,
}

impl Summary {
    /// The engines of each pool in turn, best first.
    pub fn by_rating(&self) -> Vec<&Standing> {
        let mut ranked = Vec::from_iter(&self.engines);
        ranked.sort_by_cached_key(|engine| (engine.pool.unwrap_or(usize::MAX), self.rank(engine)));
        ranked
    }

    /// Its place in its pool, which equals share.
    pub fn rank(&self, engine: &Standing) -> usize {
        let key = |engine: &Standing| (engine.rating.map(|elo| elo.value), engine.score.share());
        let rivals = self.engines.iter().filter(|other| engine.pool.is_none() || other.pool == engine.pool);
        1 + rivals.filter(|other| key(other) > key(engine)).count()
    }

    pub fn pools(&self) -> usize {
        self.engines.iter().filter_map(|engine| engine.pool).max().unwrap_or(0)
    }

    /// Its games against the engine with this name, if it has any.
    pub fn meeting(&self, engine: &Standing, other: &str) -> Option<Score> {
        engine.against.get(&self.engines.iter().position(|known| known.name == other)?).copied()
    }

    /// Whether there are references, and every game has one.
    pub fn is_against_references(&self) -> bool {
        let others = self.engines.iter().filter(|engine| !engine.is_reference);
        !self.references.is_empty()
            && others.flat_map(|engine| engine.against.keys()).all(|&met| self.engines[met].is_reference)
    }
}

/// One engine against all that it met.
#[derive(Default, Serialize)]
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
    /// If there are references, or three engines or more.
    pub rating: Option<Elo>,
    #[serde(rename = "reference")]
    pub is_reference: bool,
    /// Shared by the engines whose ratings can be compared. `None` with no game.
    pub pool: Option<usize>,
    pub moves: u64,
    pub mean_ms: Option<f64>,
    pub median_ms: Option<f64>,
    pub longest_ms: Option<f64>,
    /// Processor time a move, on all cores and in either side's turn.
    pub cpu_ms: Option<f64>,
    pub peak_mib: Option<f64>,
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
