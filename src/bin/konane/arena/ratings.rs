//! Ratings that are fitted over all games together, in the Bradley-Terry model, of which Elo's is a scaling.
//!
//! Each player is also given half a win and half a loss against a player of strength 0. That keeps a sweep finite,
//! and ties together groups that never met. The intervals come from the curvature of the likelihood at its maximum.

use std::f64::consts::LN_10;

use super::Elo;

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// The 97.5th percentile of the normal law.
const Z_AT_95: f64 = 1.959_963_984_540_054;
const MAX_STEPS: usize = 200;

/// Two players, and the games that each won against the other.
type Outcome = ([usize; 2], [u64; 2]);
type Matrix = Vec<Vec<f64>>;

/// Each player's lead over the mean of those that have games. There are none if fewer than three have.
pub fn fit(players: usize, results: &[Outcome]) -> Vec<Option<Elo>> {
    let mut has_played = vec![false; players];
    results.iter().flat_map(|(players, _)| players).for_each(|&player| has_played[player] = true);
    let rated: Vec<_> = (0..players).filter(|&player| has_played[player]).collect();
    if rated.len() < 3 {
        return vec![None; players];
    }
    let (strengths, covariance) = most_likely(players, results);
    let mean = |values: &[f64]| rated.iter().map(|&player| values[player]).sum::<f64>() / rated.len() as f64;
    let with_mean: Vec<_> = covariance.iter().map(|row| mean(row)).collect();
    let rating = |player: usize| {
        let variance = covariance[player][player] - 2.0 * with_mean[player] + mean(&with_mean);
        // Equal scores must give equal ratings, whatever the order of the sums.
        let value = (ELO_PER_LOGIT * (strengths[player] - mean(&strengths)) * 1e6).round() / 1e6 + 0.0;
        let reach = ELO_PER_LOGIT * Z_AT_95 * variance.sqrt();
        Elo { value, low: value - reach, high: value + reach }
    };
    (0..players).map(|player| has_played[player].then(|| rating(player))).collect()
}

/// The strengths, in log-odds, and their covariance, by Newton's method.
fn most_likely(players: usize, results: &[Outcome]) -> (Vec<f64>, Matrix) {
    let (mut strengths, mut covariance) = (vec![0.0; players], Vec::new());
    for _ in 0..MAX_STEPS {
        let (slope, curvature) = derivatives(&strengths, results);
        covariance = inverse(curvature);
        let step: Vec<f64> =
            covariance.iter().map(|row| row.iter().zip(&slope).map(|(a, b)| a * b).sum()).collect();
        // Far from the maximum, a whole step may overshoot it.
        let length = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
        strengths.iter_mut().zip(step).for_each(|(strength, part)| *strength += part / length.max(1.0));
        if length < 1e-9 {
            break;
        }
    }
    (strengths, covariance)
}

/// The gradient of the log-likelihood, and its negated Hessian.
fn derivatives(strengths: &[f64], results: &[Outcome]) -> (Vec<f64>, Matrix) {
    let chance = |lead: f64| 1.0 / (1.0 + (-lead).exp());
    let mut slope: Vec<_> = strengths.iter().map(|&strength| 0.5 - chance(strength)).collect();
    let mut curvature = vec![vec![0.0; strengths.len()]; strengths.len()];
    for (player, &strength) in strengths.iter().enumerate() {
        curvature[player][player] = chance(strength) * chance(-strength);
    }
    for &([first, second], [wins, losses]) in results {
        let (lead, games) = (strengths[first] - strengths[second], (wins + losses) as f64);
        let (surplus, weight) = (wins as f64 - games * chance(lead), games * chance(lead) * chance(-lead));
        for (own, other, surplus) in [(first, second, surplus), (second, first, -surplus)] {
            slope[own] += surplus;
            curvature[own][own] += weight;
            curvature[own][other] -= weight;
        }
    }
    (slope, curvature)
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for at in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|value| *value /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, by)| *value -= factor * by);
        }
        matrix[at] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn the_intervals_hold_the_true_ratings_95_times_in_100() {
        let (truth, mut rng) =
            ([-300.0, -120.0, -20.0, 40.0, 150.0, 250.0], Xoshiro256PlusPlus::seed_from_u64(1));
        let pairings = || (0..6).flat_map(|first| (0..first).map(move |second| [first, second]));
        let mut held = 0;
        for _ in 0..1000 {
            let play = |[first, second]: [usize; 2]| {
                let chance = 1.0 / (1.0 + 10f64.powf((truth[second] - truth[first]) / 400.0));
                let wins = (0..20).filter(|_| rng.random_bool(chance)).count() as u64;
                ([first, second], [wins, 20 - wins])
            };
            let ratings = fit(6, &pairings().map(play).collect::<Vec<_>>());
            held += ratings
                .iter()
                .flatten()
                .zip(truth)
                .filter(|(elo, truth)| (elo.low..elo.high).contains(truth))
                .count();
        }
        assert!((5640..5820).contains(&held), "{held} of 6000");
    }

    #[test]
    fn a_long_chain_of_sweeps_has_a_maximum() {
        let results: Vec<_> = (0..30).map(|first| ([first, first + 1], [1_000_000, 0])).collect();
        let (strengths, _) = most_likely(31, &results);
        assert!(derivatives(&strengths, &results).0.iter().all(|slope| slope.abs() < 1e-6));
        assert!(strengths.is_sorted_by(|a, b| a > b));
    }
}
