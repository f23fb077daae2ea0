//! Weighs a move against the others, by proof where that is quick enough and by search elsewhere.

use super::agenda::Agenda;
use super::analyst::{Analyst, CoachError, Effort, Result, plain};
use super::assessment::{Assessment, MainLine};
use super::judged::{JudgedMove, Judgement};
use super::mirror::{Mirror, are_alike};
use super::ply::{Finding, Ply};
use super::tries;
use crate::engine::{Limits, Options, ResourceError, Stop};
use crate::platform::Threads;
use crate::rules::{Colour, Move, Position};

/// Earlier positions are harder, so after this many failed proofs in a row only the book is asked. That is one
/// for each side, as a win is often much quicker to prove than the loss after it.
const FAILED_PROOFS: u8 = 2;
/// The MiB of each thread's tables, if the effort is in nodes. More would cost more than a first look does.
const JOB_HASH: usize = 4;

/// Judges moves and games, on engines of its own. Mirror images get the same judgements, and no answer depends
/// on an earlier question.
pub struct Coach<'a> {
    analyst: Analyst<'a>,
    options: Options,
    pub(super) effort: Effort,
}

impl<'a> Coach<'a> {
    /// A coach that searches under `options`, whatever their `Style` and `Level`, until `stop` is raised.
    pub fn new(mut options: Options, effort: Effort, stop: &'a Stop) -> Coach<'a> {
        // Half is for the proofs, and half for the threads' jobs.
        options.hash = options.hash.div_ceil(2);
        let own = if effort.search.nodes.is_some() { plain(options.clone()) } else { options.clone() };
        Coach { analyst: Analyst::new(own, stop), options, effort }
    }

    /// Judges a legal move.
    pub fn explain(&mut self, position: &Position, played: Move) -> Result<JudgedMove> {
        Ok(self.judge_moves(position, &[played], self.effort.proof, &mut || {})?.0.remove(0))
    }

    /// Finds the best move, or in a lost position the best try. There is none if the game is over.
    pub fn hint(&mut self, position: &Position) -> Result<Option<JudgedMove>> {
        self.analyst.forget();
        let mirror = Mirror::canonical(position, &[]);
        let (position, effort) = (mirror.position(position), self.effort.proof);
        let line = self.examine(&position, &effort)?;
        let best = match line.assessment.winner() == Some(!position.turn()) {
            true => tries::ranked(&mut self.analyst, &position, &effort)?.first().map(|best| best.mv),
            false => line.moves.first().copied(),
        };
        let Some(played) = best else { return Ok(None) };
        let loss = line.assessment.winner().filter(|&winner| winner != position.turn());
        let after =
            self.follow(&position.after(played), loss)?.unwrap_or(MainLine { moves: Vec::new(), ..line });
        let ply = Ply { position, played, effort, proof: None };
        let mv = JudgedMove::new(&ply, Finding { line, fault: None }, &after, &mut self.analyst)?;
        Ok(Some(mv.seen_in(mirror.reversed())))
    }

    /// Judges a legal move in a puzzle. It is proven however long that takes, and is a mistake if it loses.
    pub(crate) fn attempt(&mut self, position: &Position, played: Move) -> Result<JudgedMove> {
        let (mut moves, end) = self.judge_moves(position, &[played], Limits::default(), &mut || {})?;
        let (mv, loses) = (moves.remove(0), end.winner().ok_or(CoachError::Stopped)? != position.turn());
        Ok(if loses { JudgedMove { judgement: Judgement::Mistake, ..mv } } else { mv })
    }

    /// Judges every move, and assesses the last position, whose proof may cost `last_proof`.
    pub(super) fn judge_moves(
        &mut self,
        start: &Position,
        moves: &[Move],
        last_proof: Limits,
        progress: &mut dyn FnMut(),
    ) -> Result<(Vec<JudgedMove>, Assessment)> {
        self.analyst.forget();
        let mirror = Mirror::canonical(start, moves);
        let (Effort { proof, search }, stop) = (self.effort, self.analyst.stop);
        let (mut last, mut plies) = (mirror.position(start), Vec::new());
        for played in moves.iter().map(|&mv| mirror.of_move(mv)) {
            plies.push(Ply { position: last, played, effort: proof, proof: None });
            last = last.after(played);
        }
        let (agenda, count) = (Agenda::new(&plies), self.options.threads.min(plies.len()).max(1));
        let options = match search.nodes {
            Some(_) => Options { hash: JOB_HASH, ..plain(self.options.clone()) },
            None => Options { hash: self.options.hash.div_ceil(count), threads: 1, ..self.options.clone() },
        };
        let threads = Threads::start(count).map_err(|_| ResourceError::Threads(count))?;
        let (analyst, mut end, mut told) = (|| Analyst::new(options.clone(), stop), None, 0);
        let help = || agenda.work(&mut analyst(), &search, drop);
        threads.with_helpers(threads.count() - 1, help, || {
            let _guard = agenda.closed_on_panic();
            end = self.prove(plies, &last, &last_proof, &agenda).map_err(|error| agenda.close(error)).ok();
            agenda.work(&mut analyst(), &search, |judged| {
                (std::mem::replace(&mut told, judged)..judged).for_each(|_| progress());
            });
        });
        let moves = agenda.into_moves()?.into_iter().map(|mv| mv.seen_in(mirror.reversed()));
        Ok((moves.collect(), end.expect("the agenda has any error")))
    }

    fn examine(&mut self, position: &Position, proof: &Limits) -> Result<MainLine> {
        let line = match MainLine::proven(&self.analyst.prove(position, proof)?) {
            None => self.analyst.search(position, position.legal_moves(), &self.effort.search)?,
            proven => proven,
        };
        Ok(line.unwrap_or(MainLine::won_by(!position.turn(), None)))
    }

    /// Proves the positions that are within reach for the `agenda`, and assesses the `last`.
    fn prove(
        &mut self,
        mut plies: Vec<Ply>,
        last: &Position,
        proof: &Limits,
        agenda: &Agenda,
    ) -> Result<Assessment> {
        // 1. From the end backwards, so that the table holds what follows each position.
        let end = self.examine(last, proof)?;
        let mut winner = end.assessment.winner();
        let mut failed = u8::from(winner.is_none());
        let mut is_unbroken = true;
        for index in (0..plies.len()).rev() {
            // Step 2 leaves a proven ending as it is, so its moves can be judged meanwhile.
            is_unbroken &= winner.is_some();
            if is_unbroken {
                agenda.open(&plies[index + 1..], &end);
            }
            let ply = &mut plies[index];
            if failed >= FAILED_PROOFS {
                ply.effort = Limits::default().with_nodes(0);
            }
            if winner == Some(ply.position.turn()) || ply.position.legal_moves().len() == 1 {
                ply.proof = winner.map(|winner| MainLine::won_by(winner, Some(ply.played)));
            } else {
                ply.proof = MainLine::proven(&self.analyst.prove(&ply.position, &ply.effort)?);
                winner = ply.proof.as_ref().and_then(|proof| proof.assessment.winner());
                failed =
                    if winner.is_some() && failed < FAILED_PROOFS { 0 } else { failed.saturating_add(1) };
            }
        }

        // 2. And forwards, as the book may know a loss whose next position was beyond the solver.
        let mut known = None;
        for Ply { position, played, proof, .. } in &mut plies {
            if proof.is_none() {
                *proof = self.follow(position, known)?;
            }
            known = proof.as_ref().and_then(|proof| {
                let is_followed = proof.moves.first().is_some_and(|&mv| are_alike(position, mv, *played));
                proof.assessment.winner().filter(|&winner| winner != position.turn() || is_followed)
            });
        }
        let unproven = known.filter(|_| end.assessment.winner().is_none());
        let end = self.follow(last, unproven)?.unwrap_or(end);
        agenda.open(&plies, &end);
        Ok(end.assessment)
    }

    /// The line of a position whose `winner` is known. The book leaves out only the cheap parts of its proofs, so the
    /// winning move needs no limit.
    fn follow(&mut self, position: &Position, winner: Option<Colour>) -> Result<Option<MainLine>> {
        Ok(match winner == Some(position.turn()) {
            true => MainLine::proven(&self.analyst.prove(position, &Limits::default())?),
            false => winner.map(|winner| MainLine::won_by(winner, None)),
        })
    }
}
