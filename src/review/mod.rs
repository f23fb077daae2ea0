//! Going through a game to find who stood better, and where it was lost.

mod judge;
mod verdict;

pub use self::judge::Judge;
pub use self::verdict::Verdict;
use crate::rules::{Colour, Move, Position};

/// The loss of winning chances from which a better move is named. Less is within the noise of a search.
const NOTABLE_LOSS: f64 = 0.05;
/// The loss of winning chances that makes a mistake.
const MISTAKEN_LOSS: f64 = 0.2;

pub struct Review {
    pub moves: Vec<ReviewedMove>,
    /// The verdict on the last position.
    pub end: Verdict,
    /// The index of the move that lost the game, if one did.
    pub losing: Option<usize>,
}

/// One move, and the verdicts on the positions before and after it.
pub struct ReviewedMove {
    pub side: Colour,
    pub played: Move,
    /// The move that `before` rests on, if that is another one.
    rival: Option<Move>,
    pub reached: Position,
    pub before: Verdict,
    pub after: Verdict,
}

impl ReviewedMove {
    pub fn better(&self) -> Option<Move> {
        self.rival.filter(|_| self.loss() >= NOTABLE_LOSS)
    }

    /// Whether the verdicts on both sides of the move are exact.
    pub fn is_proven(&self) -> bool {
        self.before.winner().is_some() && self.after.winner().is_some()
    }

    fn loss(&self) -> f64 {
        self.rival.map_or(0.0, |_| self.before.chance(self.side) - self.after.chance(self.side))
    }
}

impl Review {
    fn new(moves: Vec<ReviewedMove>, end: Verdict, winner: Option<Colour>) -> Review {
        // A side that resigns or forfeits while it is ahead has not lost by any move.
        let loser = winner.map(|winner| !winner).filter(|&loser| end.chance(loser) < 0.5);
        Review { losing: loser.and_then(|loser| losing_move(&moves, loser)), moves, end }
    }

    pub fn is_mistake(&self, index: usize) -> bool {
        self.losing == Some(index) || self.moves[index].loss() >= MISTAKEN_LOSS
    }
}

/// The costliest move since the loser last stood even or better. Among exact verdicts, that is the last one
/// that turned a win into a loss.
fn losing_move(moves: &[ReviewedMove], loser: Colour) -> Option<usize> {
    let last_even = moves.iter().rposition(|mv| mv.before.chance(loser) >= 0.5).unwrap_or(0);
    let candidates = moves.iter().enumerate().skip(last_even).filter(|(_, mv)| mv.side == loser);
    let costliest = candidates.max_by(|(_, a), (_, b)| a.loss().total_cmp(&b.loss()));
    costliest.filter(|(_, mv)| mv.better().is_some()).map(|(index, _)| index)
}
