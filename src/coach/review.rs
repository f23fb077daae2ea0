//! A whole game: where it was lost, and which of its moves a player can learn most from.

use super::judge::{JudgedMove, Judgement};
use super::{Verdict, wording};
use crate::rules::Colour;

/// The faults that are pointed out to each side. A learner takes in only a few.
const MOST_FAULTS: usize = 3;

pub struct Review {
    pub moves: Vec<JudgedMove>,
    /// The verdict on the last position.
    pub end: Verdict,
    /// The index of the move that lost the game, if one did.
    pub losing: Option<usize>,
}

impl Review {
    pub(super) fn new(mut moves: Vec<JudgedMove>, end: Verdict, winner: Option<Colour>) -> Review {
        // A side that resigns or forfeits while it is ahead has not lost by any move.
        let loser = winner.map(|winner| !winner).filter(|&loser| end.chance(loser) < 0.5);
        let losing = loser.and_then(|loser| losing_move(&moves, loser));
        losing.inspect(|&index| moves[index].judgement = Judgement::Mistake);
        Review { moves, end, losing }
    }

    pub fn is_mistake(&self, index: usize) -> bool {
        self.moves[index].judgement == Judgement::Mistake
    }

    /// What the coach says of a move.
    pub fn text(&self, index: usize) -> String {
        wording::text(&self.moves[index], self.slip_before(index))
    }

    /// The indices of the moves that are worth going back to, in order: for each side its worst faults, and its
    /// best moment.
    pub fn advice(&self) -> Vec<usize> {
        let mut chosen = Vec::new();
        for side in [Colour::Dark, Colour::Light] {
            let own = || (0..self.moves.len()).filter(|&index| self.moves[index].side() == side);
            let mut faults: Vec<_> = own().filter_map(|index| Some((index, self.blame(index)?))).collect();
            // Of equal faults the latest is the easiest to understand.
            faults.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
            let praised = own().filter_map(|index| Some((index, self.credit(index)?)));
            let best = praised.max_by(|a, b| a.1.total_cmp(&b.1));
            chosen.extend(faults.into_iter().take(MOST_FAULTS).chain(best).map(|(index, _)| index));
        }
        chosen.sort_unstable();
        chosen
    }

    /// The other side's move, if it has just turned its win into a loss.
    fn slip_before(&self, index: usize) -> Option<&JudgedMove> {
        self.moves[..index].last().filter(|previous| previous.is_proven() && previous.better().is_some())
    }

    fn blame(&self, index: usize) -> Option<f64> {
        let mv = &self.moves[index];
        mv.advice()?;
        Some(mv.loss + mv.practical_loss() + f64::from(self.losing == Some(index)))
    }

    /// Most for punishing a slip, and then for a try with real chances.
    fn credit(&self, index: usize) -> Option<f64> {
        let mv = &self.moves[index];
        match mv.judgement {
            _ if mv.played.is_removal() => None,
            Judgement::Good => self.slip_before(index).map(|_| 1.0),
            Judgement::GoodTry => mv.tries.map(|(played, _)| played.chance),
            _ => None,
        }
    }
}

/// The costliest move since the loser last stood even or better. Among exact verdicts, that is the last one
/// that turned a win into a loss.
fn losing_move(moves: &[JudgedMove], loser: Colour) -> Option<usize> {
    let last_even = moves.iter().rposition(|mv| mv.before.chance(loser) >= 0.5).unwrap_or(0);
    let candidates = moves.iter().enumerate().skip(last_even).filter(|(_, mv)| mv.side() == loser);
    let costliest = candidates.max_by(|(_, a), (_, b)| a.loss.total_cmp(&b.loss));
    costliest.filter(|(_, mv)| mv.better().is_some()).map(|(index, _)| index)
}
