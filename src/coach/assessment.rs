//! Who stands to win a position, by a proof or by a search.

use std::fmt;

use crate::engine::{Score, Solution};
use crate::rules::{Colour, Move};
use crate::search::win_chance;

/// A score may swing by tens of points from one depth to the next. A review keeps the better of two scores at every
/// move, so it would carry each lucky swing back through the game. It takes the mean log-odds of this many depths.
const AVERAGED_DEPTHS: usize = 4;
/// The score of a chance of 0.999. A surer depth counts as this.
const SUREST: i32 = 691;

/// Who stands to win a position. It prints as `dark wins` or `light 73%`.
#[derive(Clone, Copy, Debug)]
pub enum Assessment {
    /// The winner with best play.
    Proven(Colour),
    /// Dark's chance of winning, which is never 0 or 1.
    Estimated(f64),
}

impl Assessment {
    /// The assessment after a move of `side`, from its score at each depth of a `strong` search, deepest first.
    pub(super) fn of(scores: impl Iterator<Item = Score>, side: Colour) -> Option<Assessment> {
        let mut estimates = Vec::new();
        for score in scores.take(AVERAGED_DEPTHS) {
            match score {
                Score::Estimate(value) => estimates.push(f64::from(value.clamp(-SUREST, SUREST))),
                _ if !estimates.is_empty() => {}
                Score::Win(_) => return Some(Assessment::Proven(side)),
                Score::Loss(_) => return Some(Assessment::Proven(!side)),
            }
        }
        let mean = estimates.iter().copied().reduce(|sum, value| sum + value)? / estimates.len() as f64;
        let for_dark = win_chance(if side == Colour::Dark { mean } else { -mean });
        Some(Assessment::Estimated((for_dark * 1e3).round() / 1e3))
    }

    /// The winner with best play, if that is proven.
    pub fn winner(self) -> Option<Colour> {
        match self {
            Assessment::Proven(winner) => Some(winner),
            Assessment::Estimated(_) => None,
        }
    }

    /// The chance that `side` wins, from 0 to 1.
    pub fn chance(self, side: Colour) -> f64 {
        match self {
            Assessment::Proven(winner) => f64::from(winner == side),
            Assessment::Estimated(for_dark) if side == Colour::Dark => for_dark,
            Assessment::Estimated(for_dark) => 1.0 - for_dark,
        }
    }
}

impl fmt::Display for Assessment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let favourite = if self.chance(Colour::Dark) >= 0.5 { Colour::Dark } else { Colour::Light };
        match self.winner() {
            Some(winner) => write!(f, "{winner} wins"),
            None => write!(f, "{favourite} {:.0}%", (100.0 * self.chance(favourite)).min(99.0)),
        }
    }
}

/// An assessment of a position, and the play that it rests on.
#[derive(Clone)]
pub struct MainLine {
    pub assessment: Assessment,
    pub moves: Vec<Move>,
}

impl MainLine {
    pub fn won_by(winner: Colour, mv: Option<Move>) -> MainLine {
        MainLine { assessment: Assessment::Proven(winner), moves: Vec::from_iter(mv) }
    }

    pub fn proven(solution: &Solution) -> Option<MainLine> {
        Some(MainLine::won_by(solution.winner?, solution.winning_move))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_is_the_mean_of_the_last_depths_and_a_proof_is_not() {
        let assessed =
            |scores: &[Score]| Assessment::of(scores.iter().copied(), Colour::Light).unwrap().to_string();
        assert_eq!(assessed(&[100].map(Score::Estimate)), "light 73%");
        assert_eq!(assessed(&[200, -300, -100, -200, 600].map(Score::Estimate)), "dark 73%");
        assert_eq!(assessed(&[-700, 5000].map(Score::Estimate)), "dark 50%");
        assert_eq!(assessed(&[Score::Loss(None), Score::Estimate(300)]), "dark wins");
        assert_eq!(assessed(&[Score::Estimate(100), Score::Loss(None)]), "light 73%");
    }
}
