//! What the coach has found out about one move.

use super::analyst::{Analyst, Result, part_of};
use super::assessment::{Assessment, MainLine};
use super::mirror::{Mirror, are_alike};
use super::ply::{Finding, NOTABLE_LOSS, Ply};
use super::puzzle::Puzzle;
use super::reasons;
use super::tries::{self, Try};
use crate::rules::{Colour, Move, Position};

/// As [`NOTABLE_LOSS`], for two tries whose answers are all proven.
const NOTABLE_PROVEN_LOSS: f64 = 0.05;
/// The loss of winning chances that makes a mistake.
const MISTAKEN_LOSS: f64 = 0.2;
/// The search's line is a guess past these plies.
const EXPECTED_PLIES: usize = 6;
/// One winning answer is known, so a more telling one gets only this part of a proof.
const OPENED_PART: u32 = 8;

/// How good a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    /// There is no other move.
    Forced,
    /// No other move is notably better.
    Good,
    /// It costs 10 points of winning chances, or more.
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
    /// A move that is notably better.
    pub(super) better: Option<Move>,
    /// The mover's chances after that move and after this one, by two proofs or by one search.
    pub(super) chances: [f64; 2],
    /// In a lost position, this move as a try, and the best try.
    pub(super) tries: Option<(Try, Try)>,
    /// The answer to a move that loses or has a better one, and the play that follows.
    pub refutation: Vec<Move>,
    /// The position, if this move missed its only win.
    pub puzzle: Option<Puzzle>,
}

impl JudgedMove {
    /// Adds to a finding what explains it: the tries of a lost position, a refutation and a puzzle.
    pub(super) fn new(
        ply: &Ply,
        found: Finding,
        after: &MainLine,
        analyst: &mut Analyst,
    ) -> Result<JudgedMove> {
        let (Ply { position, played, effort, .. }, opponent) = (ply, Some(!ply.position.turn()));
        let mut mv = JudgedMove {
            position: *position,
            played: *played,
            before: found.line.assessment,
            after: after.assessment,
            judgement: Judgement::Good,
            better: found.fault.map(|(better, _)| better),
            chances: found.fault.map_or([0.0; 2], |(_, chances)| chances),
            tries: None,
            refutation: Vec::new(),
            puzzle: None,
        };
        if mv.before.winner() == opponent && position.legal_moves().len() > 1 {
            let ranked = tries::ranked(analyst, position, effort)?;
            let own = ranked.iter().find(|found| are_alike(position, found.mv, *played));
            mv.tries = own.map(|&found| (found, ranked[0]));
        }
        if mv.after.winner() == opponent {
            mv.refutation = refutation(ply, after, analyst)?;
        }
        if mv.refutation.is_empty() && mv.better.is_some() {
            mv.refutation = after.moves.iter().copied().take(EXPECTED_PLIES).collect();
        }
        if mv.is_proven() && mv.better.is_some() {
            mv.puzzle = Puzzle::from_position(analyst, position, effort)?;
        }
        analyst.check_stop().map(|()| mv.judged())
    }

    /// The side that played it.
    pub fn side(&self) -> Colour {
        self.position.turn()
    }

    pub(super) fn reached(&self) -> Position {
        self.position.after(self.played)
    }

    /// A move that is notably better against best play.
    pub fn better(&self) -> Option<Move> {
        self.better
    }

    /// The winning chances that this move costs beside the better one.
    pub(super) fn loss(&self) -> f64 {
        self.chances[0] - self.chances[1]
    }

    /// A move that loses too, and gives notably better chances.
    pub(super) fn better_try(&self) -> Option<Move> {
        let (own, best) = self.tries?;
        let is_proven = own.losing_answers.and(best.losing_answers).is_some();
        (self.practical_loss() >= if is_proven { NOTABLE_PROVEN_LOSS } else { NOTABLE_LOSS })
            .then_some(best.mv)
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
            None if self.loss() >= MISTAKEN_LOSS => Judgement::Mistake,
            None if self.better().is_some() => Judgement::Inaccuracy,
            None => Judgement::Good,
        };
        JudgedMove { judgement, ..self }
    }

    pub(super) fn seen_in(self, mirror: Mirror) -> JudgedMove {
        let (position, image) = (mirror.position(&self.position), |mv| mirror.of_move(mv));
        let of_try = |found: Try| Try { mv: image(found.mv), ..found };
        JudgedMove {
            position,
            played: image(self.played),
            better: self.better.map(image),
            tries: self.tries.map(|(own, best)| (of_try(own), of_try(best))),
            refutation: self.refutation.into_iter().map(image).collect(),
            puzzle: self.puzzle.map(|puzzle| Puzzle { position, solution: image(puzzle.solution), ..puzzle }),
            ..self
        }
    }
}

/// The win after a move that loses. An answer that the move has made possible shows its fault best.
fn refutation(
    Ply { position, played, effort, .. }: &Ply,
    after: &MainLine,
    analyst: &mut Analyst,
) -> Result<Vec<Move>> {
    let (reached, mut winning) = (position.after(*played), after.moves.first().copied());
    for answer in reasons::opened(position, *played) {
        let mut proof = || analyst.prove(&reached.after(answer), &part_of(effort, OPENED_PART));
        if Some(answer) == winning || proof()?.winner == Some(reached.turn()) {
            winning = Some(answer);
            break;
        }
    }
    let Some(answer) = winning else { return Ok(Vec::new()) };
    Ok([vec![answer], analyst.winning_line(reached.after(answer), reached.turn(), effort)?].concat())
}
