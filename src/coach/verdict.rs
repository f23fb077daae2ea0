//! Who stands to win a position.

use crate::engine::{Line, Score};
use crate::rules::Colour;

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    /// The winner with best play.
    Proven(Colour),
    /// Dark's chance of winning, which is never 0 or 1.
    Estimated(f64),
}

impl Verdict {
    /// The verdict after a move of `side` that `strong` has searched.
    pub fn of(line: &Line, side: Colour) -> Verdict {
        match line.score {
            Score::Win(_) => Verdict::Proven(side),
            Score::Loss(_) => Verdict::Proven(!side),
            Score::Estimate(_) => {
                let chance = line.win_probability.expect("`strong` gives every line a chance");
                let for_dark = if side == Colour::Dark { chance } else { 1.0 - chance };
                Verdict::Estimated((for_dark * 1e3).round().clamp(1.0, 999.0) / 1e3)
            }
        }
    }

    pub fn winner(self) -> Option<Colour> {
        match self {
            Verdict::Proven(winner) => Some(winner),
            Verdict::Estimated(_) => None,
        }
    }

    pub fn chance(self, side: Colour) -> f64 {
        match self {
            Verdict::Proven(winner) => f64::from(winner == side),
            Verdict::Estimated(for_dark) if side == Colour::Dark => for_dark,
            Verdict::Estimated(for_dark) => 1.0 - for_dark,
        }
    }
}
