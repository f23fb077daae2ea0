//! The convention of course referees: a board in a file, and then moves in turn, one a line.

mod board;

use std::ops::ControlFlow::{Break, Continue};

use anyhow::Context;

use super::inbox::{Role, Signals};
use super::input::{Line, Message};
use super::session::{Answered, Connection, Dialect, Output, Session};
use super::text::path_excerpt;
use super::words;
use crate::engine::{Engine, Limits, Options};
use crate::rules::{Colour, Path, Size};

/// What a player with no move says.
const CONCESSION: &str = "You won";

/// What the player responds to: the start of the game, and then each line from the other player.
enum Request {
    Start,
    Move(usize, Result<Path, String>),
    Concession,
}

impl Message for Request {
    fn parse(line: Line) -> Option<Request> {
        if let Some(fault) = line.fault {
            return Some(Request::Move(line.number, Err(fault)));
        }
        let (_, text) = words::phrase(&line.text).ok()?;
        Some(match text.trim_end_matches(['!', '.']).eq_ignore_ascii_case(CONCESSION) {
            true => Request::Concession,
            false => Request::Move(line.number, text.parse::<Path>().map_err(|error| error.to_string())),
        })
    }

    fn role(&self) -> Role {
        Role::Plain
    }
}

struct Player {
    engine: Engine,
    limits: Limits,
    /// Hears warnings, and why a line was refused, as the output is for moves alone.
    warn: fn(&str),
}

/// A session that plays `side`, which is to move on the board in `file`. That must have the `size`, if one is
/// given. The first answer needs no line.
pub fn open(
    options: Options,
    file: &std::path::Path,
    size: Option<Size>,
    side: Colour,
    limits: Limits,
    output: Output,
    warn: fn(&str),
) -> anyhow::Result<Session> {
    let position = board::read(file, &options, size, side)
        .with_context(|| format!("cannot read '{}'", path_excerpt(&file.to_string_lossy())))?;
    options.weights_warning(position.size()).inspect(|warning| warn(warning));
    let limits = super::move_limits(limits, &options);
    let (mut engine, client) = (Engine::new(options), Connection::new(output));
    engine.set_position(position);
    client.inbox.enqueue(Request::Start, 0);
    Ok(Session::new(Player { engine, limits, warn }, client))
}

impl Dialect for Player {
    type Request = Request;

    fn answer(&mut self, request: Request, signals: &Signals, client: &Connection<Request>) -> Answered {
        match request {
            Request::Start => {}
            Request::Concession => return Ok(Break(())),
            Request::Move(line, path) => {
                let play = |path| {
                    self.engine.game_mut().play(&path).map_err(|cause| format!("illegal move: {cause}"))
                };
                if let Err(reason) = path.and_then(play) {
                    (self.warn)(&format!("error in line {line}: {reason}"));
                    return Ok(Continue(()));
                }
            }
        }
        let Some(best) = self.engine.choose(&self.limits, &signals.stop, |_| {})?.best_move() else {
            (client.send)(CONCESSION.into())?;
            return Ok(Break(()));
        };
        let ends = Path::new(best.from(), (!best.is_removal()).then_some(best.to()));
        (client.send)(ends.to_string().to_ascii_uppercase())?;
        self.engine.game_mut().play(&ends)?;
        Ok(if self.engine.game().position().winner().is_some() { Break(()) } else { Continue(()) })
    }
}
