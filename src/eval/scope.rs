//! What a set of weights is for, and what its scores stand for.

use crate::rules::Size;

/// A lead in spare moves is worth its score in log-odds when this many stones are left. The longer the rest of
/// the game, the more can happen to it.
const STONES_AT_PAR: u32 = 16;

/// What weights predict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// How far ahead the side to move is, for the search.
    #[default]
    Play,
    /// The logarithm of the work to prove that the side to move loses, for the solver.
    Proof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub goal: Goal,
    /// The smallest and the largest board that is served, either way round.
    pub boards: [Size; 2],
}

/// The short side and the long side.
pub fn sides(size: Size) -> [u8; 2] {
    [size.width().min(size.height()), size.width().max(size.height())]
}

impl Scope {
    pub fn serves(self, size: Size) -> bool {
        let ([least, most], sides) = (self.boards.map(sides), sides(size));
        (0..2).all(|i| (least[i]..=most[i]).contains(&sides[i]))
    }

    /// Every size that is served, with its short side as the width.
    pub fn sizes(self) -> impl Iterator<Item = Size> {
        let most = usize::from(Size::MAX_SIDE);
        let all =
            (1..=most).flat_map(move |short| (short..=most).flat_map(move |long| Size::new(short, long)));
        all.filter(move |&size| self.serves(size))
    }
}

/// What the scores of weights for play stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Hundredths of the log-odds of a win.
    LogOdds = 0,
    /// 200 for each move that the mover will have to spare at the end.
    SpareMoves = 1,
}

impl Scale {
    /// A score in hundredths of log-odds.
    #[inline]
    pub fn log_odds(self, score: i32, stones: u32) -> i32 {
        score * self.worth(stones) / 256
    }

    /// The score that has these log-odds.
    pub fn score(self, log_odds: i32, stones: u32) -> i32 {
        log_odds * 256 / self.worth(stones)
    }

    /// The log-odds of a score of 256.
    #[inline]
    fn worth(self, stones: u32) -> i32 {
        match self {
            Scale::LogOdds => 256,
            Scale::SpareMoves => ((STONES_AT_PAR << 16) / stones.max(1)).isqrt() as i32,
        }
    }
}
