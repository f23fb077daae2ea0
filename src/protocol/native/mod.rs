//! The native protocol: GTP version 2 with Kōnane's commands, and GoGui's rules extension.

mod clicks;
mod clocks;
mod coaching;
mod command;
mod failure;
mod files;
mod findings;
mod gogui;
mod json;
mod reply;
mod scoresheet;
mod session;
mod thinking;

use std::ops::ControlFlow::{Break, Continue};

use self::command::{Command, Request};
use self::reply::Reply;
pub use self::session::Native;
use super::inbox::Signals;
use super::session::{Answered, Connection, Dialect};
use crate::engine::Stop;

impl Dialect for Native {
    type Request = Request;

    /// Gives every command one reply.
    fn answer(&mut self, request: Request, signals: &Signals, client: &Connection<Request>) -> Answered {
        let Request::Command { id, command } = request else { return Ok(Continue(())) };
        let quits = matches!(command, Ok(Command::Quit));
        let reply = Reply::new(id, signals, client);
        let outcome = command.and_then(|command| self.run(command, &reply));
        reply.finish(outcome)?;
        Ok(if quits { Break(()) } else { Continue(()) })
    }

    fn idle(&mut self, stop: &Stop) {
        self.ponder(stop);
    }
}
