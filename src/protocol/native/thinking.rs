//! The searches of a native session: their limits, what the latest one found, and pondering.

use super::clocks::Clocks;
use super::failure::Failure;
use super::findings;
use crate::engine::{Engine, Limits, Report, SearchHandle, SearchRequest, Stop};
use crate::protocol::analysis::{self, BRIEF_RANKING};
use crate::protocol::{move_limits, or_default_time};
use crate::rules::{Move, Position};

#[derive(Default)]
pub struct Thinking {
    /// What `setdepth` and `settime` have set.
    pub limits: Limits,
    pub clocks: Clocks,
    /// The reply to `lastsearch`.
    pub last_search: Option<String>,
    /// The position after the engine's latest choice, and the reply that it expects there.
    expected: Option<(Position, Move)>,
}

impl Thinking {
    pub fn choose(&mut self, engine: &mut Engine, stop: &Stop) -> Result<Option<Move>, Failure> {
        let report = self.search(engine, &self.move_request(engine), stop, |_| {})?;
        self.expected = match report.lines.first().map(|line| &line.moves[..]) {
            Some(&[best, reply, ..]) => Some((engine.game().position().after(best), reply)),
            _ => None,
        };
        Ok(report.best_move())
    }

    pub fn choose_among(
        &mut self,
        engine: &mut Engine,
        root_moves: Vec<Move>,
        stop: &Stop,
    ) -> Result<Option<Move>, Failure> {
        if let [only] = root_moves[..] {
            return Ok(Some(only));
        }
        let request = SearchRequest { root_moves, lines: 1, ..self.move_request(engine) };
        Ok(self.search(engine, &request, stop, |_| {})?.best_move())
    }

    pub fn analyse(&mut self, engine: &mut Engine, lines: usize, stop: &Stop) -> Result<Report, Failure> {
        let request = SearchRequest::of_lines(or_default_time(self.all_limits(engine)), lines);
        self.search(engine, &SearchRequest { ranking_nodes: BRIEF_RANKING, ..request }, stop, |_| {})
    }

    /// Heeds none of the limits, which are for the engine's own moves.
    pub fn analyse_live(
        &mut self,
        engine: &mut Engine,
        lines: usize,
        stop: &Stop,
        progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, Failure> {
        self.search(engine, &analysis::endless(Limits::default(), lines), stop, progress)
    }

    /// Searches the position after the expected reply, if that is due. Only the table keeps what it finds.
    pub fn ponder(&mut self, engine: &mut Engine, stop: &Stop) {
        let is_due = |(position, _): &(Position, Move)| {
            engine.options().ponder && position == engine.game().position()
        };
        let Some((_, reply)) = self.expected.filter(is_due) else { return };
        if engine.game_mut().play(&reply.into()).is_ok() {
            // If the memory cannot be had, the next search says so.
            engine.choose(&Limits { time: None, ..self.limits }, stop, |_| {}).ok();
            engine.game_mut().undo();
        }
        if !stop.is_raised() {
            self.expected = None;
        }
    }

    fn search(
        &mut self,
        engine: &mut Engine,
        request: &SearchRequest,
        stop: &Stop,
        progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, Failure> {
        let report = engine.search(request, &SearchHandle::new(stop), progress)?;
        self.last_search = findings::search_summary(&report).or(self.last_search.take());
        Ok(report)
    }

    fn move_request(&self, engine: &Engine) -> SearchRequest {
        engine.move_request(&move_limits(self.all_limits(engine), engine.options()))
    }

    fn all_limits(&self, engine: &Engine) -> Limits {
        let clock = self.clocks.clock(engine.game().position().turn());
        Limits { clock, ..self.limits }
    }
}
