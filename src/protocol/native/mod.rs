//! The native protocol: GTP version 2 with Kōnane's commands, and GoGui's rules extension.

mod arguments;
mod call;
mod clicks;
mod clocks;
mod commands;
mod failure;
mod files;
mod gogui;
mod info;
mod json;
mod scoresheet;
mod session;
mod thinking;

use std::io;
use std::ops::ControlFlow::{Break, Continue};

use self::call::Call;
use self::failure::Failure;
use self::session::Native;
use super::inbox::Signals;
use super::line::Line;
use super::session::{Answered, Connection, Dialect, Session};
use crate::engine::{Options, Stop};

impl Session {
    /// A session in the native protocol, which is GTP with Kōnane's commands.
    pub fn native(
        options: Options,
        output: impl Fn(String) -> io::Result<()> + Send + Sync + 'static,
    ) -> Session {
        Session::new(Native::new(options), call::role, output)
    }
}

impl Dialect for Native {
    /// Gives every command one reply, and a comment none.
    fn answer(&mut self, line: Line, signals: &Signals, client: &Connection) -> Answered {
        if line.is_blank() {
            return Ok(Continue(()));
        }
        let (text, id) = call::split_id(&line);
        let mut call = Call::new(id, &signals.interrupt, client);
        let outcome = match &line.fault {
            Some(fault) => Err(Failure::Syntax(fault.clone())),
            None => commands::run(self, text, &mut call),
        };
        self.sheet.follow(self.engine.game());
        let quits = outcome.is_ok() && call.form == "quit";
        call.finish(outcome).map(|()| if quits { Break(()) } else { Continue(()) })
    }

    fn idle(&mut self, stop: &Stop) {
        self.ponder(stop);
    }
}
