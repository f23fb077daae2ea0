//! A whole game: where it was lost, and which of its moves a player can learn most from.

use super::analyst::Result;
use super::assessment::Assessment;
use super::concession::Concession;
use super::judge::Coach;
use super::judged::{JudgedMove, Judgement};
use super::wording::{self, capital};
use crate::notation::Record;
use crate::rules::Colour;

/// The faults that are pointed out to each side. A learner takes in only a few.
const MOST_FAULTS: usize = 3;

/// What the coach has found in a game.
pub struct Review {
    /// Every move, in order.
    pub moves: Vec<JudgedMove>,
    /// Who stands to win the last position.
    pub end: Assessment,
    /// The index of the move that lost the game, if one did.
    pub losing: Option<usize>,
    /// As the record has it.
    loser: Option<Colour>,
    concession: Option<Concession>,
}

impl Coach<'_> {
    /// Judges a whole game. `progress` hears of each move.
    pub fn review(&mut self, record: &Record, mut progress: impl FnMut()) -> Result<Review> {
        // A review that has shown progress can no longer be refused, and asked for again.
        crate::engine::Files::All.require(record.game().start().size())?;
        let (game, proof) = (record.game(), self.effort.proof);
        let (mut moves, end) = self.judge_moves(game.start(), game.moves(), proof, &mut progress)?;
        let loser = record.winner().map(|winner| !winner);
        // A side that resigns or forfeits while it is ahead has not lost by any move.
        let losing =
            loser.filter(|&loser| end.chance(loser) < 0.5).and_then(|loser| losing_move(&moves, loser));
        losing.inspect(|&index| moves[index].judgement = Judgement::Mistake);
        Ok(Review { moves, end, losing, loser, concession: Concession::of(record) })
    }
}

impl Review {
    /// What the coach says of the move at `index`.
    pub fn text(&self, index: usize) -> String {
        wording::text(&self.moves[index], self.slip_before(index))
    }

    /// The indices of the moves that are worth going back to, in order: for each side its worst faults, and its
    /// best moment. A `player` gets only their own, unless only the other side has any.
    pub fn advice(&self, player: Option<Colour>) -> Vec<usize> {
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
        let own: Vec<_> =
            chosen.iter().copied().filter(|&index| Some(self.moves[index].side()) == player).collect();
        if own.is_empty() { chosen } else { own }
    }

    /// The index of the move that `player` can learn most from.
    pub(super) fn focus(&self, player: Option<Colour>) -> Option<usize> {
        let rank = |&index: &usize| (self.losing != Some(index), self.moves[index].advice().is_none());
        self.advice(player).into_iter().min_by_key(rank)
    }

    /// Who won and why, as `light won, as dark resigned`, or `not finished`.
    pub fn result(&self) -> String {
        match (self.loser, self.concession) {
            (None, _) => "not finished".into(),
            (Some(loser), None) => format!("{} won", !loser),
            (Some(loser), Some(Concession { deed, .. })) => format!("{} won, as {loser} {deed}", !loser),
        }
    }

    /// How the game went, in few words. It calls the `player` "you".
    pub(super) fn summary(&self, player: Option<Colour>) -> String {
        let called = |side: Colour| if Some(side) == player { "you".into() } else { side.to_string() };
        let name = |side| capital(called(side));
        if let Some(Concession { winner, deed, .. }) = self.concession {
            let cause = match self.losing {
                Some(index) => {
                    format!(" The losing move was {}, {}.", self.number(index), self.moves[index].played)
                }
                None => String::new(),
            };
            return format!("{} won, as {} {deed}.{cause}", name(winner), called(!winner));
        }
        let Some(last) = self.moves.last() else { return "There is no move to review.".into() };
        let kept_win = |winner: &Colour| self.moves.iter().all(|mv| mv.after.winner() == Some(*winner));
        if let Some(index) = self.losing {
            let mv = &self.moves[index];
            format!("{} lost the game with move {}, {}.", name(mv.side()), self.number(index), mv.played)
        } else if last.reached().winner().is_none() {
            let standing =
                if self.end.chance(player.unwrap_or(Colour::Dark)) > 0.5 { "ahead" } else { "behind" };
            format!("The game stops early, with {} {standing}.", player.map_or("dark", |_| "you"))
        } else if let Some(winner) = self.moves[0].before.winner().filter(kept_win) {
            let was_easy = Some(winner) != player && self.moves.iter().any(|mv| mv.better_try().is_some());
            let remark = if was_easy { ", but could have been tested more" } else { "" };
            format!("{} never let the win slip{remark}.", name(winner))
        } else {
            "No single move lost this game.".into()
        }
    }

    /// A sentence that names the move that lost and a better one, or says why there is none.
    pub fn conclusion(&self) -> String {
        let Some(loser) = self.loser else { return format!("With best play from here: {}.", self.end) };
        match self.losing.and_then(|index| Some((index + 1, &self.moves[index], self.moves[index].better()?)))
        {
            Some((ply, mv, better)) => {
                let (lost, merit) =
                    if mv.is_proven() { ("lost", "would have won") } else { ("probably lost", "was better") };
                format!("The move that {lost}: {loser}'s {} at ply {ply}, where {better} {merit}.", mv.played)
            }
            None if self.end.chance(loser) >= 0.5 => {
                let standing = if self.end.winner().is_some() { "had a win" } else { "was not behind" };
                format!("No move lost the game: {}, although {loser} {standing}.", self.result())
            }
            None if self.moves.iter().all(|mv| mv.before.winner() == Some(!loser)) => {
                format!("No move lost the game: {loser} never had a win against best play.")
            }
            None if self.moves.iter().all(|mv| mv.before.chance(loser) < 0.5) => {
                format!("No one move lost the game: {loser} was behind from the start.")
            }
            None => format!("No one move lost the game: {loser} made no clear mistake while it fell behind."),
        }
    }

    /// A move's number in the record, where each belongs to a move of dark's and the answer.
    fn number(&self, index: usize) -> usize {
        (index + usize::from(self.moves[0].side() == Colour::Light)) / 2 + 1
    }

    /// The other side's move, if it has just turned its win into a loss.
    fn slip_before(&self, index: usize) -> Option<&JudgedMove> {
        self.moves[..index].last().filter(|previous| previous.is_proven() && previous.better().is_some())
    }

    fn blame(&self, index: usize) -> Option<f64> {
        let mv = &self.moves[index];
        mv.advice()?;
        Some(mv.loss() + mv.practical_loss() + f64::from(self.losing == Some(index)))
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

/// The costliest move since the loser last stood even or better. Among exact assessments, that is the last one
/// that turned a win into a loss.
fn losing_move(moves: &[JudgedMove], loser: Colour) -> Option<usize> {
    let last_even = moves.iter().rposition(|mv| mv.before.chance(loser) >= 0.5).unwrap_or(0);
    let candidates = moves.iter().enumerate().skip(last_even).filter(|(_, mv)| mv.side() == loser);
    let costliest = candidates.max_by(|(_, a), (_, b)| a.loss().total_cmp(&b.loss()));
    costliest.filter(|(_, mv)| mv.better().is_some()).map(|(index, _)| index)
}
