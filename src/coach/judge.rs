//! Weighs a move against the others, by proof where that is quick enough and by search elsewhere.

use super::analyst::{Analyst, Effort};
use super::puzzle::Puzzle;
use super::tries::{self, Try};
use super::{Result, Review, Verdict, reasons};
use crate::engine::{Options, Stop};
use crate::notation::Record;
use crate::rules::{Colour, Move, Position};

/// The loss of winning chances from which a better move is named. Less is within the noise of a search.
const NOTABLE_LOSS: f64 = 0.05;
/// The loss of winning chances that makes a mistake.
const MISTAKEN_LOSS: f64 = 0.2;
/// Earlier positions are harder, so after this many failed proofs in a row no more are tried. That is one for
/// each side, as a win is often much quicker to prove than the loss after it.
const FAILED_PROOFS: u8 = 2;
/// The search's line is a guess past these plies.
const EXPECTED_PLIES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    Forced,
    Good,
    Inaccuracy,
    Mistake,
    /// Every move loses with best play, and none gives notably better chances than this one.
    GoodTry,
    PoorTry,
}

/// One move, and all that the coach has found out about it.
pub struct JudgedMove {
    pub position: Position,
    pub played: Move,
    pub before: Verdict,
    pub after: Verdict,
    pub judgement: Judgement,
    /// The move that `before` rests on, if that is another one.
    rival: Option<Move>,
    /// The winning chances that this move costs beside the rival.
    pub loss: f64,
    /// In a lost position, this move as a try, and the best try.
    pub tries: Option<(Try, Try)>,
    /// The answer to a move that loses or has a better one, and the play that follows.
    pub refutation: Vec<Move>,
    /// The position, if this move missed its only win.
    pub puzzle: Option<Puzzle>,
}

impl JudgedMove {
    pub fn side(&self) -> Colour {
        self.position.turn()
    }

    pub fn reached(&self) -> Position {
        self.position.after(self.played)
    }

    /// A move that is notably better against best play.
    pub fn better(&self) -> Option<Move> {
        self.rival.filter(|_| self.loss >= NOTABLE_LOSS)
    }

    /// A move that loses too, and gives notably better chances.
    pub fn better_try(&self) -> Option<Move> {
        self.tries.filter(|_| self.practical_loss() >= NOTABLE_LOSS).map(|(_, best)| best.mv)
    }

    /// What to play instead, for either reason.
    pub fn advice(&self) -> Option<Move> {
        self.better().or(self.better_try())
    }

    /// Whether the verdicts on both sides of the move are exact.
    pub fn is_proven(&self) -> bool {
        self.before.winner().is_some() && self.after.winner().is_some()
    }

    pub fn practical_loss(&self) -> f64 {
        self.tries.map_or(0.0, |(played, best)| best.chance - played.chance)
    }

    fn judged(self) -> JudgedMove {
        let judgement = match self.tries {
            _ if self.position.legal_moves().len() == 1 => Judgement::Forced,
            Some(_) if self.better_try().is_some() => Judgement::PoorTry,
            Some(_) => Judgement::GoodTry,
            None if self.loss >= MISTAKEN_LOSS => Judgement::Mistake,
            None if self.better().is_some() => Judgement::Inaccuracy,
            None => Judgement::Good,
        };
        JudgedMove { judgement, ..self }
    }
}

/// A verdict on a position, and the play that it rests on.
struct Finding {
    verdict: Verdict,
    line: Vec<Move>,
}

pub struct Coach<'a> {
    analyst: Analyst<'a>,
    effort: Effort,
    failed_proofs: u8,
}

impl<'a> Coach<'a> {
    pub fn new(options: Options, effort: Effort, stop: &'a Stop) -> Coach<'a> {
        Coach { analyst: Analyst::new(options, stop), effort, failed_proofs: 0 }
    }

    /// Judges a legal move.
    pub fn explain(&mut self, position: &Position, played: Move) -> Result<JudgedMove> {
        self.failed_proofs = 0;
        let after = self.examine(&position.after(played), None)?;
        let before = self.examine_before(position, played, &after)?;
        self.judge(position, played, &before, &after)
    }

    /// Finds the best move, or in a lost position the best try. There is none if the game is over.
    pub fn hint(&mut self, position: &Position) -> Result<Option<JudgedMove>> {
        self.failed_proofs = 0;
        let before = self.examine(position, None)?;
        let best = match before.verdict.winner() == Some(!position.turn()) {
            true => {
                tries::ranked(&mut self.analyst, position, &self.effort.proof)?.first().map(|best| best.mv)
            }
            false => before.line.first().copied(),
        };
        let after = Finding { verdict: before.verdict, line: Vec::new() };
        best.map(|best| self.judge(position, best, &before, &after)).transpose()
    }

    /// Works from the end backwards: the tables then hold what follows each position, and the verdict after
    /// each move is known before the other moves are weighed against it. `progress` hears of each move.
    pub fn review(&mut self, record: &Record, mut progress: impl FnMut()) -> Result<Review> {
        self.failed_proofs = 0;
        let mut after = self.examine(record.game().position(), None)?;
        let (mut moves, end) = (Vec::new(), after.verdict);
        for (position, played) in record.game().history().collect::<Vec<_>>().into_iter().rev() {
            let before = self.examine_before(position, played, &after)?;
            moves.push(self.judge(position, played, &before, &after)?);
            after = before;
            progress();
        }
        moves.reverse();
        Ok(Review::new(moves, end, record.winner()))
    }

    fn judge(
        &mut self,
        position: &Position,
        played: Move,
        before: &Finding,
        after: &Finding,
    ) -> Result<JudgedMove> {
        let (side, proof) = (position.turn(), &self.effort.proof.clone());
        let mut mv = JudgedMove {
            position: *position,
            played,
            before: before.verdict,
            after: after.verdict,
            judgement: Judgement::Good,
            rival: before.line.first().copied().filter(|&best| best != played),
            loss: 0.0,
            tries: None,
            refutation: Vec::new(),
            puzzle: None,
        };
        mv.loss = match (mv.rival, mv.before, mv.after) {
            (None, ..) => 0.0,
            // The book has one winning move of several, so a move is no worse for lacking a proof.
            (Some(rival), Verdict::Proven(_), Verdict::Estimated(_)) => {
                self.analyst.lead(position, [rival, played], &self.effort.search)?.max(0.0)
            }
            (Some(_), before, after) => before.chance(side) - after.chance(side),
        };
        if mv.before.winner() == Some(!side) && position.legal_moves().len() > 1 {
            let ranked = tries::ranked(&mut self.analyst, position, proof)?;
            mv.tries = ranked.iter().find(|found| found.mv == played).map(|&found| (found, ranked[0]));
        }
        if mv.after.winner() == Some(!side) {
            mv.refutation = self.refutation(position, played)?;
        }
        if mv.refutation.is_empty() && mv.better().is_some() {
            mv.refutation = after.line.iter().copied().take(EXPECTED_PLIES).collect();
        }
        if mv.is_proven() && mv.better().is_some() {
            mv.puzzle = Puzzle::from_position(&mut self.analyst, position, proof)?;
        }
        self.analyst.check_stop().map(|()| mv.judged())
    }

    /// The win after a move that loses. An answer that the move has made possible shows its fault best.
    fn refutation(&mut self, position: &Position, played: Move) -> Result<Vec<Move>> {
        let (reached, proof) = (position.after(played), &self.effort.proof);
        for answer in reasons::opened(position, played) {
            if self.analyst.prove(&reached.after(answer), proof)?.winner == Some(reached.turn()) {
                let rest = self.analyst.winning_line(reached.after(answer), reached.turn(), proof)?;
                return Ok([vec![answer], rest].concat());
            }
        }
        self.analyst.winning_line(reached, reached.turn(), proof)
    }

    fn examine_before(&mut self, position: &Position, played: Move, after: &Finding) -> Result<Finding> {
        let line = std::iter::once(played).chain(after.line.iter().copied()).collect();
        let played = Finding { verdict: after.verdict, line };
        let is_best = after.verdict.winner() == Some(position.turn()) || position.legal_moves().len() == 1;
        if is_best { Ok(played) } else { self.examine(position, Some(played)) }
    }

    /// `played` is what is known of one move there.
    fn examine(&mut self, position: &Position, played: Option<Finding>) -> Result<Finding> {
        if self.failed_proofs < FAILED_PROOFS {
            let solution = self.analyst.prove(position, &self.effort.proof)?;
            self.failed_proofs = if solution.winner.is_some() { 0 } else { self.failed_proofs + 1 };
            if let Some(winner) = solution.winner {
                return Ok(Finding {
                    verdict: Verdict::Proven(winner),
                    line: Vec::from_iter(solution.winning_move),
                });
            }
        }
        // The game's move has been seen a ply deeper than this search sees it, so only its best rival is wanted.
        let (side, known) = (position.turn(), played.as_ref().map(|played| played.line[0]));
        let lines = self.analyst.search(position, &self.effort.search, 1 + usize::from(known.is_some()))?;
        let rival = lines.into_iter().find(|line| Some(line.moves[0]) != known);
        let rival = rival.map(|line| Finding { verdict: Verdict::of(&line, side), line: line.moves });
        let chance = |found: &Finding| found.verdict.chance(side);
        let best = rival.into_iter().chain(played).max_by(|a, b| chance(a).total_cmp(&chance(b)));
        Ok(best.unwrap_or(Finding { verdict: Verdict::Proven(!side), line: Vec::new() }))
    }
}
