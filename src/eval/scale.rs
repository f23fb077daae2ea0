//! What the scores of weights for play stand for.

/// A lead in spare moves is worth its score in log-odds when this many stones are left. The longer the rest of
/// the game, the more can happen to it.
const STONES_AT_PAR: u32 = 16;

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
