//! UGI, the Universal Game Interface, and UCI.

mod command;
mod replies;
mod search;

use std::io;
use std::ops::ControlFlow::{Break, Continue};

use self::command::{Command, Flavour};
use self::search::Search;
use super::inbox::Signals;
use super::line::Line;
use super::session::{Answered, Connection, Dialect, Session};
use super::text;
use crate::engine::{Engine, Options};
use crate::notation::{excerpt, read_moves};
use crate::rules::Game;

struct Ugi {
    engine: Engine,
    flavour: Flavour,
    /// The latest warning about the weights, which is not repeated for each position.
    warned: Option<String>,
}

impl Session {
    /// A session in UGI and UCI.
    pub fn ugi(
        options: Options,
        output: impl Fn(String) -> io::Result<()> + Send + Sync + 'static,
    ) -> Session {
        let dialect = Ugi { engine: Engine::new(options), flavour: Flavour::Ugi, warned: None };
        Session::new(dialect, command::role, output)
    }
}

impl Dialect for Ugi {
    fn answer(&mut self, request: Line, signals: &Signals, client: &Connection) -> Answered {
        let (line, engine, send) = (request.number, &mut self.engine, &client.send);
        let report =
            |outcome: Result<(), String>| outcome.or_else(|reason| send(replies::error(line, &reason)));
        match command::parse(&request) {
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
                let options = engine.options();
                let start =
                    start.map_or(options.start_position(), |start| start.with_opening(options.opening));
                report(play_on(engine, Game::new(start), &moves))?;
                let warning = engine.options().weights_warning(engine.game().position().size());
                if let Some(new) = warning.filter(|warning| Some(warning) != self.warned.as_ref()) {
                    send(format!("info string {}", self.warned.insert(new)))?;
                }
            }
            Ok(Command::Moves(moves)) => report(play_on(engine, engine.game().clone(), &moves))?,
            Ok(Command::Go(go)) => {
                Search { go: &go, flavour: self.flavour, line, signals, client }.run(engine)?;
            }
            Ok(Command::Query(query)) => send(format!("response {}", query(engine.game().position())))?,
            // The searches have heard of the first two already.
            Ok(Command::Stop | Command::PonderHit | Command::Debug) => {}
            Ok(Command::Quit) => return Ok(Break(())),
        }
        Ok(Continue(()))
    }
}

/// Gives the engine `game` with `moves` added, unless one is wrong.
fn play_on(engine: &mut Engine, mut game: Game, moves: &str) -> Result<(), String> {
    for (path, number) in read_moves(moves).zip(1..) {
        let path = path.map_err(|error| format!("syntax error: move {number}: {error}"))?;
        game.play(&path).map_err(|cause| {
            format!("illegal move: move {number}, {}: {cause}", excerpt(&path.to_string()))
        })?;
    }
    *engine.game_mut() = game;
    Ok(())
}
