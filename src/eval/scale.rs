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
        match self {
            Scale::LogOdds => score,
            Scale::SpareMoves => score * ((STONES_AT_PAR << 16) / stones.max(1)).isqrt() as i32 / 256,
        }
    }
}
