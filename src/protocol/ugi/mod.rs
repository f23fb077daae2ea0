//! UGI, the Universal Game Interface, and UCI.

mod command;
mod go;
mod replies;
mod search;

use std::ops::ControlFlow::{Break, Continue};

pub use self::command::is_greeting;
use self::command::{Command, Flavour, Request};
use self::search::Search;
use super::inbox::Signals;
use super::session::{Answered, Connection, Dialect};
use super::setup;
use super::text;
use crate::engine::Engine;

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

    fn answer(&mut self, request: Request, signals: &Signals, client: &Connection<Request>) -> Answered {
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
                Search { go: &go, flavour: self.flavour, line, signals, client }.run(engine)?;
            }
            Ok(Command::Query(query)) => send(replies::response(query, engine.game().position()))?,
            // The searches have heard of the first two already.
            Ok(Command::Stop | Command::PonderHit | Command::Debug) => {}
            Ok(Command::Quit) => return Ok(Break(())),
        }
        Ok(Continue(()))
    }
}
