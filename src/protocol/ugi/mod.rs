//! UGI, the Universal Game Interface, and UCI.

mod command;
mod replies;

use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

pub use self::command::is_greeting;
use self::command::{Command, Flavour, Go, Request};
use super::session::{Answered, Connection, Dialect};
use super::setup;
use super::text::{self, joined};
use crate::engine::{Engine, Report, Stop};

pub struct Ugi {
    engine: Engine,
    flavour: Flavour,
    /// The latest warning about the weights, which is not repeated for each position.
    warned: Option<String>,
}

impl Ugi {
    pub fn new(engine: Engine) -> Ugi {
        Ugi { engine, flavour: Flavour::Ugi, warned: None }
    }
}

impl Dialect for Ugi {
    type Request = Request;

    fn answer(&mut self, request: Request, stop: &Stop, client: &Connection<Request>) -> Answered {
        let (Request { line, command }, engine, send) = (request, &mut self.engine, &client.send);
        let report =
            |outcome: Result<(), String>| outcome.or_else(|reason| send(replies::error(line, &reason)));
        match command {
            Err(reason) => report(Err(reason))?,
            Ok(Command::Greet(flavour)) => {
                self.flavour = flavour;
                send(replies::greeting(engine.options(), flavour))?;
            }
            Ok(Command::IsReady) => {
                report(engine.prepare().map_err(|error| format!("cannot search: {error}")))?;
                send("readyok".into())?;
            }
            Ok(Command::SetOption(name, value)) => report(text::set_option(engine, &name, &value))?,
            Ok(Command::ClearHash) => engine.clear_hash(),
            Ok(Command::NewGame) => engine.new_game(),
            Ok(Command::Position(start, moves)) => {
                let game = setup::game(start.as_deref().copied(), &moves, engine.options());
                report(game.map(|game| *engine.game_mut() = game))?;
                let warning = engine.options().weights_warning(engine.game().position().size());
                if let Some(new) = warning.filter(|warning| Some(warning) != self.warned.as_ref()) {
                    send(format!("info string {}", self.warned.insert(new)))?;
                }
            }
            Ok(Command::Moves(moves)) => {
                report(setup::play_on(engine.game().clone(), &moves).map(|game| *engine.game_mut() = game))?;
            }
            Ok(Command::Go(go)) => {
                report(go.fault.as_ref().map_or(Ok(()), |fault| Err(format!("syntax error: {fault}"))))?;
                search(engine, &go, self.flavour, line, stop, client)?;
            }
            Ok(Command::Query(query)) => send(replies::response(query, engine.game().position()))?,
            // The inbox has stopped the searches.
            Ok(Command::Stop | Command::Debug) => {}
            Ok(Command::Quit) => return Ok(Break(())),
        }
        Ok(Continue(()))
    }
}

/// Whatever happens, the search ends in one `bestmove`.
fn search(
    engine: &mut Engine,
    go: &Go,
    flavour: Flavour,
    line: usize,
    stop: &Stop,
    client: &Connection<Request>,
) -> io::Result<()> {
    let (Connection { inbox, send }, send_at_once) = (client, Arc::clone(&client.send));
    let (position, infinite, numbered) =
        (*engine.game().position(), go.infinite, engine.options().multi_pv > 1);
    // A write that fails in the two closures fails again at `bestmove`, which reports it.
    let responder = move |request: &Request, is_next: bool| {
        let reply = match request.command {
            Ok(Command::IsReady) => "readyok".into(),
            Ok(Command::Query(query)) if infinite && is_next => replies::response(query, &position),
            _ => return false,
        };
        drop(send_at_once(reply));
        true
    };
    let mut nodes_shown = None;
    let progress = |report: &Report| {
        nodes_shown = Some(report.nodes);
        if !report.lines.is_empty() && send(joined(replies::info(report, numbered, flavour), "\n")).is_err() {
            stop.raise();
        }
    };
    let outcome = inbox.with_responder(responder, || {
        let outcome = engine.choose(&go.limits(position.turn()), stop, progress);
        if infinite {
            inbox.wait_for(stop);
        }
        outcome
    });
    let (mut lines, best) = match outcome {
        Ok(report) if nodes_shown == Some(report.nodes) => (Vec::new(), report.best_move()),
        Ok(report) => (replies::info(&report, numbered, flavour).collect(), report.best_move()),
        Err(error) => {
            let reason = replies::error(line, &format!("cannot search: {error}"));
            (vec![reason], position.legal_moves().first().copied())
        }
    };
    lines.push(best.map_or("bestmove none".into(), |best| format!("bestmove {best}")));
    send(lines.join("\n"))
}
