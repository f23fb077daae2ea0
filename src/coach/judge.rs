//! Weighs a move against the others, by proof where that is quick enough and by search elsewhere.

use super::analyst::{Analyst, Assessment, CoachError, Effort, Result, plain};
use super::mirror::{Mirror, are_alike};
use super::puzzle::Puzzle;
use super::reasons;
use super::tries::{self, Try};
use crate::engine::{Limits, Options, Solution, Stop};
use crate::rules::{Colour, Game, Move, Position};

/// The loss of estimated chances from which a better move is named. Less is within the noise of a search.
const NOTABLE_LOSS: f64 = 0.1;
/// The same for two tries whose answers are all proven.
const NOTABLE_PROVEN_LOSS: f64 = 0.05;
/// The loss of winning chances that makes a mistake.
const MISTAKEN_LOSS: f64 = 0.2;
/// Earlier positions are harder, so after this many failed proofs in a row only the book is asked. That is one
/// for each side, as a win is often much quicker to prove than the loss after it.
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
    better: Option<Move>,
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

    fn seen_in(self, mirror: Mirror) -> JudgedMove {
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

/// An assessment of a position, and the play that it rests on.
#[derive(Clone)]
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

/// Judges moves and games, on an engine of its own. Mirror images get the same judgements, and no answer depends
/// on an earlier question.
pub struct Coach<'a> {
    analyst: Analyst<'a>,
    effort: Effort,
    failed_proofs: u8,
}

impl<'a> Coach<'a> {
    /// A coach that searches under `options`, whatever their `Style` and `Level`, until `stop` is raised.
    pub fn new(options: Options, effort: Effort, stop: &'a Stop) -> Coach<'a> {
        let options = if effort.search.nodes.is_some() { plain(options) } else { options };
        Coach { analyst: Analyst::new(options, stop), effort, failed_proofs: 0 }
    }

    /// Judges a legal move.
    pub fn explain(&mut self, position: &Position, played: Move) -> Result<JudgedMove> {
        let mirror = self.begin(position, [position.after(played)]);
        let (position, played) = (&mirror.position(position), mirror.of_move(played));
        let after = self.examine(&position.after(played), None)?;
        Ok(self.judge_back(position, played, &after)?.0.seen_in(mirror.reversed()))
    }

    /// Finds the best move, or in a lost position the best try. There is none if the game is over.
    pub fn hint(&mut self, position: &Position) -> Result<Option<JudgedMove>> {
        let mirror = self.begin(position, []);
        let position = &mirror.position(position);
        let before = self.examine(position, None)?;
        let best = match before.assessment.winner() == Some(!position.turn()) {
            true => {
                tries::ranked(&mut self.analyst, position, &self.effort.proof)?.first().map(|best| best.mv)
            }
            false => before.moves.first().copied(),
        };
        let after = MainLine { assessment: before.assessment, moves: Vec::new() };
        best.map(|best| Ok(self.judge(position, best, &before, &after)?.seen_in(mirror.reversed())))
            .transpose()
    }

    /// Judges a legal move in a puzzle. It is proven however long that takes, and is a mistake if it loses.
    pub(crate) fn attempt(&mut self, position: &Position, played: Move) -> Result<JudgedMove> {
        let mirror = self.begin(position, [position.after(played)]);
        let (position, played) = (&mirror.position(position), mirror.of_move(played));
        let solution = self.analyst.prove(&position.after(played), &Limits::default())?;
        let after = MainLine::proven(&solution).ok_or(CoachError::Stopped)?;
        let mv = self.judge_back(position, played, &after)?.0.seen_in(mirror.reversed());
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
        let mirror = self.begin(game.start(), game.history().map(|(position, mv)| position.after(mv)));
        let (game, back) = (mirror.game(game), mirror.reversed());
        let mut after = self.examine(game.position(), None)?;
        let (mut moves, end) = (Vec::new(), after.assessment);
        for (position, played) in game.history().collect::<Vec<_>>().into_iter().rev() {
            let (mv, before) = self.judge_back(position, played, &after)?;
            let keeps_lead = |next: &&mut JudgedMove| next.better.is_none() && next.after.winner().is_none();
            moves.first_mut().filter(keeps_lead).into_iter().for_each(|next| next.before = mv.after);
            moves.insert(0, mv.seen_in(back));
            after = before;
            progress();
        }
        Ok((moves, end))
    }

    /// Starts afresh on a question about these positions, and returns the mirror to look at them in.
    fn begin(&mut self, start: &Position, later: impl IntoIterator<Item = Position>) -> Mirror {
        self.failed_proofs = 0;
        self.analyst.forget();
        Mirror::canonical(start, later)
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
        let before = if is_best { own.clone() } else { self.examine(position, Some(own.clone()))? };
        let mv = self.judge(position, played, &before, after)?;
        // A rival's large lead that a second search has not borne out would mislead at every earlier move too.
        let lead = mv.before.chance(mv.side()) - mv.after.chance(mv.side());
        if lead >= NOTABLE_LOSS && mv.better.is_none() && mv.before.winner().or(mv.after.winner()).is_none() {
            return Ok((JudgedMove { before: own.assessment, ..mv }, own));
        }
        Ok((mv, before))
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
            // The book may know a loss whose next position is beyond the solver.
            after: if before.assessment.winner() == Some(!side) {
                before.assessment
            } else {
                after.assessment
            },
            judgement: Judgement::Good,
            better: None,
            chances: [0.0; 2],
            tries: None,
            refutation: Vec::new(),
            puzzle: None,
        };
        let is_notable = |[best, own]: [f64; 2]| best - own >= NOTABLE_LOSS;
        let mut chances = [mv.before, mv.after].map(|assessment| assessment.chance(side));
        let rival =
            before.moves.first().filter(|&&best| is_notable(chances) && !are_alike(position, best, played));
        if let Some(&rival) = rival {
            // An estimate compares neither with a proof nor with the estimate of another search. But a move
            // that seems to lose is worse than a proven win, even if no search can see that win.
            let seems_to_slip = mv.before.winner() == Some(side) && chances[1] < 0.5;
            if !mv.is_proven() && !seems_to_slip {
                chances = self.analyst.weigh(position, [rival, played], &self.effort.search)?;
            }
            if is_notable(chances) {
                (mv.better, mv.chances) = (Some(rival), chances);
            }
        }
        if mv.before.winner() == Some(!side) && position.legal_moves().len() > 1 {
            let ranked = tries::ranked(&mut self.analyst, position, proof)?;
            mv.tries = ranked
                .iter()
                .find(|found| are_alike(position, found.mv, played))
                .map(|&found| (found, ranked[0]));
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
        let is_hopeful = self.failed_proofs < FAILED_PROOFS;
        let limits = if is_hopeful { self.effort.proof } else { Limits::default().with_nodes(0) };
        let solution = self.analyst.prove(position, &limits)?;
        if is_hopeful {
            self.failed_proofs = if solution.winner.is_some() { 0 } else { self.failed_proofs + 1 };
        }
        if let Some(proven) = MainLine::proven(&solution) {
            return Ok(proven);
        }
        // The game's move has been seen a ply deeper than this search sees it, so only its best rival is wanted.
        let (side, mut rivals) = (position.turn(), position.legal_moves());
        rivals.retain(|&mv| played.as_ref().is_none_or(|played| !are_alike(position, mv, played.moves[0])));
        let rival = self.analyst.search(position, rivals, &self.effort.search)?;
        let rival = rival.map(|line| MainLine { assessment: Assessment::of(&line, side), moves: line.moves });
        let chance = |found: &MainLine| found.assessment.chance(side);
        let best = rival.into_iter().chain(played).max_by(|a, b| chance(a).total_cmp(&chance(b)));
        Ok(best.unwrap_or(MainLine { assessment: Assessment::Proven(!side), moves: Vec::new() }))
    }
}
