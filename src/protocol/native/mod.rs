//! The native protocol: GTP version 2 with Kōnane's commands, and GoGui's rules extension.

mod clicks;
mod clocks;
mod command;
mod failure;
mod files;
mod findings;
mod gogui;
mod session;

use std::io;
use std::sync::Arc;

use self::command::{Command, Request};
use self::session::Session;
use super::inbox::Inbox;
use super::output;
use crate::engine::Engine;

/// Gives every command one reply, in order.
pub fn serve(engine: Engine, inbox: Arc<Inbox<Request>>) -> io::Result<()> {
    let mut session = Session::new(engine);
    while let Some((request, stop)) = inbox.next()? {
        let Request::Command { id, command } = request else { continue };
        let quits = matches!(command, Ok(Command::Quit));
        let (sign, text) = match command.and_then(|command| session.run(command, &stop)) {
            Ok(text) => ('=', text),
            Err(failure) => ('?', failure.to_string()),
        };
        let (id, gap) =
            (id.map_or(String::new(), |id| id.to_string()), if text.is_empty() { "" } else { " " });
        output::send(format!("{sign}{id}{gap}{text}\n"))?;
        if quits {
            break;
        }
    }
    Ok(())
}
