//! Opponents for people. A level sees only as far as its nodes reach, and then chooses among the moves that look
//! nearly as good as the best. So it errs by missing something, and never by giving away what it has seen.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::SplitMix64;

use super::{Line, Score};
use crate::rules::Position;

/// A move that looks worse than the best by this many temperatures is never played.
const PLAUSIBLE: f64 = 3.0;
/// The first level that hands over to the solver.
const FIRST_WITH_SOLVER: u8 = 15;
/// The least temperature while under a sixth of the squares are empty. Without it a high level would play the
/// same few games over and over.
const EARLY_TEMPERATURE: f64 = 30.0;
const ALL: usize = usize::MAX;

/// For each level: its nodes, the moves that it weighs, and its temperature. A move that looks worse than the
/// best by the temperature, in hundredths of log-odds, is e times less likely. docs/levels.md has the steps.
const LEVELS: [(u64, usize, u16); Level::HIGHEST as usize] = [
    (1, ALL, 2500),
    (1, ALL, 840),
    (1, ALL, 465),
    (1, ALL, 305),
    (1, ALL, 208),
    (1, ALL, 140),
    (1, ALL, 101),
    (1, ALL, 68),
    (16, 4, 62),
    (60, 4, 38),
    (105, 4, 30),
    (185, 3, 25),
    (360, 3, 20),
    (750, 3, 15),
    (1_800, 3, 12),
    (4_200, 2, 9),
    (10_500, 2, 7),
    (30_000, 2, 5),
    (95_000, 2, 4),
    (330_000, 2, 3),
];

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub nodes: u64,
    /// How many of the best moves are scored.
    pub candidates: usize,
    pub use_solver: bool,
    temperature: f64,
}

impl Level {
    pub const HIGHEST: u8 = 20;

    /// `None` for 0, which is full strength.
    pub fn new(number: u8) -> Option<Level> {
        let (nodes, candidates, temperature) =
            LEVELS[usize::from(number.min(Level::HIGHEST).checked_sub(1)?)];
        let use_solver = number >= FIRST_WITH_SOLVER;
        Some(Level { nodes, candidates, use_solver, temperature: temperature.into() })
    }

    /// The level as it plays in this position.
    pub fn in_position(self, position: &Position) -> Level {
        let is_early = 6 * position.stone_count() > 5 * position.size().area();
        if is_early { Level { temperature: self.temperature.max(EARLY_TEMPERATURE), ..self } } else { self }
    }

    /// The chance that it plays each of `lines`, which are best first. It takes a win that it sees, and puts off
    /// a loss for as long as it can.
    pub fn odds(&self, lines: &[Line]) -> Vec<f64> {
        let weight = |(place, line): (usize, &Line)| match (lines[0].score, line.score) {
            (Score::Estimate(best), Score::Estimate(value)) => {
                let gap = f64::from(best - value) / self.temperature;
                if gap > PLAUSIBLE { 0.0 } else { decay(gap) }
            }
            _ => f64::from(place == 0),
        };
        let weights: Vec<_> = lines.iter().enumerate().map(weight).collect();
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// Puts the line that it plays first.
    pub fn choose(&self, lines: &mut [Line], seed: u64) {
        let odds: Vec<_> = self.odds(lines).into_iter().enumerate().collect();
        if let Ok(&(place, _)) = odds.choose_weighted(&mut SplitMix64::seed_from_u64(seed), |&(_, odds)| odds)
        {
            lines[..=place].rotate_right(1);
        }
    }
}

/// Nearly `exp(-gap)`. The system's `exp` may differ in its last bit from one machine to the next.
fn decay(gap: f64) -> f64 {
    (0..6).fold(1.0 - gap / 64.0, |power, _| power * power)
}
