//! The native protocol: GTP version 2 with Kōnane's commands, and GoGui's rules extension.

mod clicks;
mod clocks;
mod command;
mod failure;
mod files;
mod findings;
mod gogui;
mod session;

use std::ops::ControlFlow::{Break, Continue};

use self::command::{Command, Request};
pub use self::session::Native;
use super::session::{Answered, Connection, Dialect};
use crate::engine::Stop;

impl Dialect for Native {
    type Request = Request;

    /// Gives every command one reply.
    fn answer(&mut self, request: Request, stop: &Stop, client: &Connection<Request>) -> Answered {
        let Request::Command { id, command } = request else { return Ok(Continue(())) };
        let quits = matches!(command, Ok(Command::Quit));
        let (sign, text) = match command.and_then(|command| self.run(command, stop)) {
            Ok(text) => ('=', text),
            Err(failure) => ('?', failure.to_string()),
        };
        let (id, gap) =
            (id.map_or(String::new(), |id| id.to_string()), if text.is_empty() { "" } else { " " });
        (client.send)(format!("{sign}{id}{gap}{text}\n"))?;
        Ok(if quits { Break(()) } else { Continue(()) })
    }
}
