//! The results of a match, in the shape of its JSON report.

use std::collections::BTreeMap;

use serde::Serialize;

use super::stats::Pairs;
use super::{Elo, SprtState};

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
    pub moves: u64,
    pub mean_ms: Option<f64>,
    pub median_ms: Option<f64>,
    pub forfeits: BTreeMap<&'static str, u64>,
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
