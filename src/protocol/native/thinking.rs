//! The searches of a native session: its own moves, their limits, and pondering.

use std::fmt::{self, Display, Formatter};

use super::failure::Failure;
use super::session::Native;
use super::{gogui, info};
use crate::engine::{Limits, Report, SearchHandle, SearchRequest, Stop};
use crate::platform::Instant;
use crate::protocol::limits::move_limits;
use crate::rules::{Colour, Move, Position, Square};

/// What `genmove` does. It prints as the reply.
#[derive(Clone, Copy)]
pub enum Step {
    Pass,
    Resign,
    Play(Move),
    /// The first click of this jump.
    Select(Move),
    /// A removal, or the second click of a jump.
    Click(Square),
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Step::Pass => f.write_str("pass"),
            Step::Resign => f.write_str("resign"),
            Step::Play(best) => best.fmt(f),
            Step::Select(jump) => f.write_str(&gogui::vertex(jump.from())),
            Step::Click(square) => f.write_str(&gogui::vertex(*square)),
        }
    }
}

impl Native {
    pub fn generate(&mut self, side: Option<Colour>, stop: &Stop) -> Result<Step, Failure> {
        let (mover, started) = (self.position().turn(), Instant::now());
        let step = self.next_step(side, stop)?;
        // A client counts every reply as a move of its byo-yomi, a click and a pass too, and its clock also
        // runs while the reply is on its way.
        let time = started.elapsed() + self.engine.options().move_overhead;
        self.clocks.spend(side.unwrap_or(mover), time);
        match step {
            Step::Pass | Step::Resign => {}
            Step::Play(best) => self.play(side, &best.into())?,
            Step::Select(jump) => self.clicks.get_or_insert_default().begin(self.engine.game(), jump),
            Step::Click(square) => self.click(side, square)?,
        }
        if self.position().turn() != mover {
            self.clocks.add_increment(mover);
        }
        Ok(step)
    }

    pub fn next_step(&mut self, side: Option<Colour>, stop: &Stop) -> Result<Step, Failure> {
        if self.must_wait(side) {
            return Ok(Step::Pass);
        }
        self.expect_turn(side)?;
        if let Some(landing) = self.clicks.as_ref().and_then(|clicks| clicks.planned(self.engine.game())) {
            return Ok(Step::Click(landing));
        }
        let selected = self.selected();
        let best = match selected.map(|stone| self.moves_of(stone)) {
            None => self.choose(stop)?,
            // It finishes the jump that the client began.
            Some(jumps) if jumps.len() == 1 => Some(jumps[0]),
            Some(root_moves) => {
                let request = SearchRequest { root_moves, lines: 1, ..self.move_request() };
                self.search(&request, stop, |_| {})?.best_move()
            }
        };
        Ok(match best {
            None => Step::Resign,
            Some(best) if self.clicks.is_none() => Step::Play(best),
            Some(best) if selected.is_none() && !best.is_removal() => Step::Select(best),
            Some(best) => Step::Click(best.to()),
        })
    }

    pub fn choose(&mut self, stop: &Stop) -> Result<Option<Move>, Failure> {
        let report = self.search(&self.move_request(), stop, |_| {})?;
        self.expected = match report.lines.first().map(|line| &line.moves[..]) {
            Some(&[best, reply, ..]) => Some((self.position().after(best), reply)),
            _ => None,
        };
        Ok(report.best_move())
    }

    /// Searches the position after the expected reply, if that is due. Only the table keeps what it finds.
    pub fn ponder(&mut self, stop: &Stop) {
        let due =
            self.expected.filter(|(position, _)| self.engine.options().ponder && position == self.position());
        let Some((_, reply)) = due else { return };
        if self.engine.game_mut().play(&reply.into()).is_ok() {
            // If the memory cannot be had, the next search says so.
            self.engine.choose(&Limits { time: None, ..self.limits }, stop, |_| {}).ok();
            self.engine.game_mut().undo();
        }
        if !stop.is_raised() {
            self.expected = None;
        }
    }

    /// Runs `search` in `position`, or with none in the game's own, and leaves the game as it was.
    pub fn at<T>(&mut self, position: Option<Position>, search: impl FnOnce(&mut Native) -> T) -> T {
        let Some(position) = position else { return search(self) };
        let kept = (self.engine.game().clone(), self.expected);
        self.engine.set_position(position);
        let found = search(self);
        (*self.engine.game_mut(), self.expected) = kept;
        found
    }

    pub fn search(
        &mut self,
        request: &SearchRequest,
        stop: &Stop,
        progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, Failure> {
        let report = self.engine.search(request, &SearchHandle::new(stop), progress)?;
        self.note(&report);
        Ok(report)
    }

    pub fn note(&mut self, report: &Report) {
        self.last_search = info::search_summary(report).or(self.last_search.take());
    }

    fn move_request(&self) -> SearchRequest {
        self.engine.move_request(&move_limits(self.all_limits(), self.engine.options()))
    }

    pub fn all_limits(&self) -> Limits {
        Limits { clock: self.clocks.clock(self.position().turn()), ..self.limits }
    }
}
