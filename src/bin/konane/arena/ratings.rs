//! Ratings that are fitted over all games together, in the Bradley-Terry model, of which Elo's is a scaling.
//!
//! Players that are linked by games form a pool, and ratings compare only within one. In a pool with references,
//! each other player is rated by its games against them alone, so that no one else can move its rating.
//!
//! Each player is also given half a win and half a loss against a middling opponent, which keeps a sweep finite. The
//! intervals come from the curvature of the likelihood at its maximum.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::f64::consts::LN_10;

use super::Elo;
use konane::notation::excerpt;

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// The 97.5th percentile of the normal law.
const Z_AT_95: f64 = 1.959_963_984_540_054;
const MAX_STEPS: usize = 200;
const MAX_FIXED: f64 = 10_000.0;

/// Two players, and the games that each won against the other.
type Outcome = ([usize; 2], [u64; 2]);
type Matrix = Vec<Vec<f64>>;

/// Reads the rating of a reference.
pub fn fixed(text: &str) -> Result<f64, String> {
    let elo = text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= MAX_FIXED);
    elo.ok_or_else(|| format!("'{}' is not a rating in Elo within ±{MAX_FIXED}, such as 800", excerpt(text)))
}

/// Each player's pool and rating, given the `fixed` ones of the references. In a pool with no reference, a rating is
/// the lead over the mean, and there is none if fewer than three players have games.
pub fn fit(fixed: &[Option<f64>], results: &[Outcome]) -> (Vec<Option<usize>>, Vec<Option<Elo>>) {
    let pools = pools(fixed, results);
    let anchored = fixed.iter().position(Option::is_some).and_then(|reference| pools[reference]);
    let fitted = LazyCell::new(|| most_likely(fixed.len(), results));
    let rating = |player: usize| match fixed[player] {
        Some(value) => Some(Elo { value, low: value, high: value }),
        None if pools[player].is_none() => None,
        None if pools[player] == anchored => against_references(player, fixed, results),
        None if pools.iter().flatten().count() < 3 => None,
        None => {
            let pool: Vec<_> = (0..fixed.len()).filter(|&other| pools[other] == pools[player]).collect();
            Some(lead_over_mean(player, &pool, &fitted.0, &fitted.1))
        }
    };
    let ratings = (0..fixed.len()).map(rating).collect();
    (pools, ratings)
}

/// They are numbered from 1. The references share one, as they share a scale. A player with no game has none.
fn pools(fixed: &[Option<f64>], results: &[Outcome]) -> Vec<Option<usize>> {
    let first_reference = fixed.iter().position(Option::is_some);
    let mut leaders: Vec<_> = fixed.iter().map(|elo| elo.and(first_reference)).collect();
    for &(players, _) in results {
        let [one, other] = players.map(|player| *leaders[player].get_or_insert(player));
        if one != other {
            leaders.iter_mut().flatten().filter(|leader| **leader == other).for_each(|leader| *leader = one);
        }
    }
    let mut numbers = HashMap::new();
    let mut number = |leader| {
        let next = numbers.len() + 1;
        *numbers.entry(leader).or_insert(next)
    };
    leaders.into_iter().map(|leader| leader.map(&mut number)).collect()
}

fn lead_over_mean(player: usize, pool: &[usize], strengths: &[f64], covariance: &Matrix) -> Elo {
    let mean = |value: &dyn Fn(usize) -> f64| {
        pool.iter().map(|&other| value(other)).sum::<f64>() / pool.len() as f64
    };
    let with_mean = |one: usize| mean(&|other| covariance[one][other]);
    let variance = covariance[player][player] - 2.0 * with_mean(player) + mean(&with_mean);
    in_elo(strengths[player] - mean(&|other| strengths[other]), variance)
}

/// The strength at which it would be expected to win as many games against the references as it has.
fn against_references(player: usize, fixed: &[Option<f64>], results: &[Outcome]) -> Option<Elo> {
    let meeting = |&(players, wins): &Outcome| {
        let own = players.iter().position(|&one| one == player)?;
        Some((fixed[players[1 - own]]? / ELO_PER_LOGIT, wins[own] as f64, (wins[0] + wins[1]) as f64))
    };
    let mut met: Vec<_> = results.iter().filter_map(meeting).collect();
    let middling =
        met.iter().map(|&(strength, ..)| strength).reduce(|sum, more| sum + more)? / met.len() as f64;
    met.push((middling, 0.5, 1.0));
    let surplus =
        |own: f64| met.iter().map(|(other, wins, games)| wins - games * chance(own - other)).sum::<f64>();
    let (mut own, mut step) = (0.0, 2.0 * MAX_FIXED / ELO_PER_LOGIT);
    for _ in 0..MAX_STEPS {
        step /= 2.0;
        own += step.copysign(surplus(own));
    }
    let curvature = met.iter().map(|(other, _, games)| games * chance(own - other) * chance(other - own));
    Some(in_elo(own, 1.0 / curvature.sum::<f64>()))
}

fn in_elo(strength: f64, variance: f64) -> Elo {
    // Equal scores must give equal ratings, whatever the order of the sums.
    let value = (ELO_PER_LOGIT * strength * 1e6).round() / 1e6 + 0.0;
    let reach = ELO_PER_LOGIT * Z_AT_95 * variance.sqrt();
    Elo { value, low: value - reach, high: value + reach }
}

fn chance(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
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
            let (_, ratings) = fit(&[None; 6], &pairings().map(play).collect::<Vec<_>>());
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
