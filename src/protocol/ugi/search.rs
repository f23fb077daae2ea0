//! One `go`: pondering, the search, and the replies on the way.

use std::io;
use std::sync::Arc;

use super::command::{self, Command, Flavour, Go};
use super::replies;
use crate::engine::{Engine, Limits, Report, ResourceError, SearchHandle, SearchRequest, Stop};
use crate::platform::Instant;
use crate::protocol::inbox::Signals;
use crate::protocol::limits::{BRIEF_RANKING, UPDATE_INTERVAL, endless};
use crate::protocol::line::Line;
use crate::protocol::session::Connection;
use crate::rules::Position;

pub struct Search<'a> {
    pub go: &'a Go,
    pub flavour: Flavour,
    /// The number of its line in the input.
    pub line: usize,
    pub signals: &'a Signals,
    pub client: &'a Connection,
}

/// Lets `ponderhit` end the search on the opponent's time.
#[derive(Clone)]
struct Pondering {
    handle: SearchHandle,
    hit: Stop,
}

impl Search<'_> {
    /// Whatever happens, it ends in one `bestmove`.
    pub fn run(&self, engine: &mut Engine) -> io::Result<()> {
        let (position, Connection { inbox, send }) = (*engine.game().position(), self.client);
        let (root_moves, fault) = self.go.root_moves(&position);
        fault.map_or(Ok(()), |fault| send(replies::error(self.line, &fault)))?;
        let request =
            SearchRequest { root_moves, report_interval: Some(UPDATE_INTERVAL), ..self.request(engine) };
        let pondering = Pondering { handle: SearchHandle::new(&self.signals.interrupt), hit: Stop::new() };

        let outcome = inbox.with_responder(self.responder(position, pondering.clone()), || match self.go {
            Go { infinite: true, .. } => self.analyse(engine, &request),
            Go { ponder: true, .. } => self.ponder(engine, &request, &pondering),
            _ => self.search(engine, &request, &SearchHandle::new(&self.signals.stop)),
        });
        let moves = match outcome {
            Ok(report) => report.lines.into_iter().next().map_or(Vec::new(), |best| best.moves),
            Err(error) => {
                send(replies::error(self.line, &format!("cannot search: {error}")))?;
                request.root_moves.into_iter().chain(position.legal_moves()).take(1).collect()
            }
        };
        send(match moves[..] {
            [] => "bestmove none".into(),
            [best, reply, ..] if engine.options().ponder => format!("bestmove {best} ponder {reply}"),
            [best, ..] => format!("bestmove {best}"),
        })
    }

    fn request(&self, engine: &Engine) -> SearchRequest {
        let (limits, lines) = (self.go.limits(engine), engine.options().multi_pv);
        let ranking_nodes = if lines > 1 { BRIEF_RANKING } else { 0 };
        match self.go.infinite {
            true => endless(limits, lines),
            false => SearchRequest { ranking_nodes, ..engine.move_request(&limits) },
        }
    }

    /// A write that fails here fails again at `bestmove`, which reports it.
    fn responder(&self, position: Position, pondering: Pondering) -> impl Fn(&Line, bool) -> bool + use<> {
        let (send, &Go { infinite, ponder, .. }) = (Arc::clone(&self.client.send), self.go);
        move |line, is_next| {
            let is_endless = infinite || ponder && !pondering.hit.is_raised();
            match command::parse(line) {
                Ok(Command::IsReady) => drop(send("readyok".into())),
                Ok(Command::Query(query)) if is_endless && is_next => {
                    drop(send(format!("response {}", query(&position))))
                }
                Ok(Command::PonderHit) if ponder && !pondering.hit.is_raised() => {
                    pondering.hit.raise();
                    pondering.handle.set_deadline(Some(Instant::now()));
                }
                _ => return false,
            }
            true
        }
    }

    /// Searches until it is stopped, and repeats its last word if there is no more to find.
    fn analyse(&self, engine: &mut Engine, request: &SearchRequest) -> Result<Report, ResourceError> {
        let interrupt = &self.signals.interrupt;
        let outcome = self.search(engine, request, &SearchHandle::new(interrupt));
        self.repeat_until(|| interrupt.is_raised(), &outcome, request);
        outcome
    }

    fn repeat_until(
        &self,
        event: impl Fn() -> bool,
        outcome: &Result<Report, ResourceError>,
        request: &SearchRequest,
    ) {
        while !self.client.inbox.wait_for(&event, UPDATE_INTERVAL) {
            outcome.iter().for_each(|report| self.show(report, request));
        }
    }

    /// Searches with no clock until `ponderhit`, and then as if the `go` had come just then. The table carries the
    /// work over, and the time is divided between search and solver as for any other move.
    fn ponder(
        &self,
        engine: &mut Engine,
        request: &SearchRequest,
        Pondering { handle, hit }: &Pondering,
    ) -> Result<Report, ResourceError> {
        // The client's own depth, as a forced move is worth a search too while the time is free.
        let limits = Limits { time: None, clock: None, ..self.go.limits(engine) };
        let pondered = self.search(engine, &SearchRequest { limits, ..request.clone() }, handle);
        let is_over = || hit.is_raised() || self.signals.interrupt.is_raised();
        self.repeat_until(is_over, &pondered, request);
        let pondered = pondered?;
        if !hit.is_raised() || pondered.is_certain() {
            return Ok(pondered);
        }
        let report = self.search(engine, request, &SearchHandle::new(&self.signals.stop))?;
        if report.is_certain() || report.depth >= pondered.depth {
            return Ok(report);
        }
        // A move with next to no time has not caught up.
        self.show(&pondered, request);
        Ok(pondered)
    }

    fn search(
        &self,
        engine: &mut Engine,
        request: &SearchRequest,
        handle: &SearchHandle,
    ) -> Result<Report, ResourceError> {
        let mut nodes_shown = None;
        let report = engine.search(request, handle, |report| {
            nodes_shown = Some(report.nodes);
            self.show(report, request);
        })?;
        if nodes_shown != Some(report.nodes) {
            self.show(&report, request);
        }
        Ok(report)
    }

    /// Ends the search if nobody listens.
    fn show(&self, report: &Report, request: &SearchRequest) {
        let lines: Vec<_> = replies::info(report, request.lines > 1, self.flavour).collect();
        if !lines.is_empty() && (self.client.send)(lines.join("\n")).is_err() {
            self.signals.stop.raise();
            self.signals.interrupt.raise();
        }
    }
}
