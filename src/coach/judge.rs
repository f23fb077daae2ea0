//! Weighs a move against the others, by proof where that is quick enough and by search elsewhere.

use super::analyst::{Analyst, Assessment, CoachError, Effort, Result};
use super::puzzle::Puzzle;
use super::reasons;
use super::tries::{self, Try};
use crate::engine::{Limits, Options, Solution, Stop};
use crate::rules::{Colour, Game, Move, Position};

/// The loss of winning chances from which a better move is named. Less is within the noise of a search.
const NOTABLE_LOSS: f64 = 0.05;
/// The loss of winning chances that makes a mistake.
const MISTAKEN_LOSS: f64 = 0.2;
/// Earlier positions are harder, so after this many failed proofs in a row no more are tried. That is one for
/// each side, as a win is often much quicker to prove than the loss after it.
const FAILED_PROOFS: u8 = 2;
/// The search's line is a guess past these plies.
const EXPECTED_PLIES: usize = 6;

/// How good a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    /// There is no other move.
    Forced,
    /// No other move is notably better.
    Good,
    /// It costs 5 points of winning chances, or more.
    Inaccuracy,
    /// It costs 20 points or more, or it lost the game.
    Mistake,
    /// Every move loses with best play, and none gives notably better chances than this one.
    GoodTry,
    /// Every move loses with best play, and another gives notably better chances.
    PoorTry,
}

/// One move, and all that the coach has found out about it.
pub struct JudgedMove {
    /// The position before the move.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// Who stood to win before it.
    pub before: Assessment,
    /// Who stands to win after it.
    pub after: Assessment,
    /// How good it is.
    pub judgement: Judgement,
    /// The move that `before` rests on, if that is another one.
    rival: Option<Move>,
    /// The winning chances that this move costs beside the rival.
    pub(super) loss: f64,
    /// In a lost position, this move as a try, and the best try.
    pub(super) tries: Option<(Try, Try)>,
    /// The answer to a move that loses or has a better one, and the play that follows.
    pub refutation: Vec<Move>,
    /// The position, if this move missed its only win.
    pub puzzle: Option<Puzzle>,
}

impl JudgedMove {
    /// The side that played it.
    pub fn side(&self) -> Colour {
        self.position.turn()
    }

    pub(super) fn reached(&self) -> Position {
        self.position.after(self.played)
    }

    /// A move that is notably better against best play.
    pub fn better(&self) -> Option<Move> {
        self.rival.filter(|_| self.loss >= NOTABLE_LOSS)
    }

    /// A move that loses too, and gives notably better chances.
    pub(super) fn better_try(&self) -> Option<Move> {
        self.tries.filter(|_| self.practical_loss() >= NOTABLE_LOSS).map(|(_, best)| best.mv)
    }

    /// What to play instead: a better move, or in a lost position a better try.
    pub fn advice(&self) -> Option<Move> {
        self.better().or(self.better_try())
    }

    /// Whether the assessments on both sides of the move are exact.
    pub(super) fn is_proven(&self) -> bool {
        self.before.winner().is_some() && self.after.winner().is_some()
    }

    pub(super) fn practical_loss(&self) -> f64 {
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

/// An assessment of a position, and the play that it rests on.
struct MainLine {
    assessment: Assessment,
    moves: Vec<Move>,
}

impl MainLine {
    fn proven(solution: &Solution) -> Option<MainLine> {
        Some(MainLine {
            assessment: Assessment::Proven(solution.winner?),
            moves: Vec::from_iter(solution.winning_move),
        })
    }
}

/// Judges moves and games, on an engine of its own.
pub struct Coach<'a> {
    analyst: Analyst<'a>,
    effort: Effort,
    failed_proofs: u8,
}

impl<'a> Coach<'a> {
    /// A coach that searches under `options`, whatever their `Style` and `Level`, until `stop` is raised.
    pub fn new(options: Options, effort: Effort, stop: &'a Stop) -> Coach<'a> {
        Coach { analyst: Analyst::new(options, stop), effort, failed_proofs: 0 }
    }

    /// Judges a legal move.
    pub fn explain(&mut self, position: &Position, played: Move) -> Result<JudgedMove> {
        self.failed_proofs = 0;
        let after = self.examine(&position.after(played), None)?;
        Ok(self.judge_back(position, played, &after)?.0)
    }

    /// Finds the best move, or in a lost position the best try. There is none if the game is over.
    pub fn hint(&mut self, position: &Position) -> Result<Option<JudgedMove>> {
        self.failed_proofs = 0;
        let before = self.examine(position, None)?;
        let best = match before.assessment.winner() == Some(!position.turn()) {
            true => {
                tries::ranked(&mut self.analyst, position, &self.effort.proof)?.first().map(|best| best.mv)
            }
            false => before.moves.first().copied(),
        };
        let after = MainLine { assessment: before.assessment, moves: Vec::new() };
        best.map(|best| self.judge(position, best, &before, &after)).transpose()
    }

    /// Judges a legal move in a puzzle. It is proven however long that takes, and is a mistake if it loses.
    pub(crate) fn attempt(&mut self, position: &Position, played: Move) -> Result<JudgedMove> {
        self.failed_proofs = 0;
        let solution = self.analyst.prove(&position.after(played), &Limits::default())?;
        let after = MainLine::proven(&solution).ok_or(CoachError::Stopped)?;
        let (mv, _) = self.judge_back(position, played, &after)?;
        let loses = solution.winner != Some(position.turn());
        Ok(if loses { JudgedMove { judgement: Judgement::Mistake, ..mv } } else { mv })
    }

    /// Judges every move, and assesses the last position. It works from the end backwards: the tables then hold
    /// what follows each position, and each move is assessed before the others are weighed against it.
    pub(super) fn judge_game(
        &mut self,
        game: &Game,
        mut progress: impl FnMut(),
    ) -> Result<(Vec<JudgedMove>, Assessment)> {
        self.failed_proofs = 0;
        let mut after = self.examine(game.position(), None)?;
        let (mut moves, end) = (Vec::new(), after.assessment);
        for (position, played) in game.history().collect::<Vec<_>>().into_iter().rev() {
            let (mv, before) = self.judge_back(position, played, &after)?;
            moves.insert(0, mv);
            after = before;
            progress();
        }
        Ok((moves, end))
    }

    /// Judges a move by what follows it, and returns the main line before it too.
    fn judge_back(
        &mut self,
        position: &Position,
        played: Move,
        after: &MainLine,
    ) -> Result<(JudgedMove, MainLine)> {
        let moves = std::iter::once(played).chain(after.moves.iter().copied()).collect();
        let own = MainLine { assessment: after.assessment, moves };
        let is_best = after.assessment.winner() == Some(position.turn()) || position.legal_moves().len() == 1;
        let before = if is_best { own } else { self.examine(position, Some(own))? };
        Ok((self.judge(position, played, &before, after)?, before))
    }

    fn judge(
        &mut self,
        position: &Position,
        played: Move,
        before: &MainLine,
        after: &MainLine,
    ) -> Result<JudgedMove> {
        let (side, proof) = (position.turn(), &self.effort.proof.clone());
        let mut mv = JudgedMove {
            position: *position,
            played,
            before: before.assessment,
            after: after.assessment,
            judgement: Judgement::Good,
            rival: before.moves.first().copied().filter(|&best| best != played),
            loss: 0.0,
            tries: None,
            refutation: Vec::new(),
            puzzle: None,
        };
        mv.loss = match (mv.rival, mv.before, mv.after) {
            (None, ..) => 0.0,
            // The book has one winning move of several, so a move is no worse for lacking a proof.
            (Some(rival), Assessment::Proven(_), Assessment::Estimated(_)) => {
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
            mv.refutation = after.moves.iter().copied().take(EXPECTED_PLIES).collect();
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

    /// `played` is what is known of one move there.
    fn examine(&mut self, position: &Position, played: Option<MainLine>) -> Result<MainLine> {
        if self.failed_proofs < FAILED_PROOFS {
            let solution = self.analyst.prove(position, &self.effort.proof)?;
            self.failed_proofs = if solution.winner.is_some() { 0 } else { self.failed_proofs + 1 };
            if let Some(proven) = MainLine::proven(&solution) {
                return Ok(proven);
            }
        }
        // The game's move has been seen a ply deeper than this search sees it, so only its best rival is wanted.
        let (side, known) = (position.turn(), played.as_ref().map(|played| played.moves[0]));
        let lines = self.analyst.search(position, &self.effort.search, 1 + usize::from(known.is_some()))?;
        let rival = lines.into_iter().find(|line| Some(line.moves[0]) != known);
        let rival = rival.map(|line| MainLine { assessment: Assessment::of(&line, side), moves: line.moves });
        let chance = |found: &MainLine| found.assessment.chance(side);
        let best = rival.into_iter().chain(played).max_by(|a, b| chance(a).total_cmp(&chance(b)));
        Ok(best.unwrap_or(MainLine { assessment: Assessment::Proven(!side), moves: Vec::new() }))
    }
}
