//! The protocols on stdin and stdout. `protocol.md` is their manual.
//!
//! A line goes one way: the reader thread parses it into a typed command, the command waits its turn in the
//! inbox, and a dialect carries it out on the engine and writes the reply. No dialect holds rules or search.

pub mod course;
mod inbox;
mod input;
mod native;
mod output;
pub mod setup;
mod text;
mod ugi;
mod words;

use std::io;
use std::time::Duration;

use crate::engine::{Engine, Limits, Options};

/// Answers commands until the input ends, in the dialect of the first one.
pub fn speak(options: Options) -> io::Result<()> {
    let mut lines = input::stdin().peekable();
    while lines.next_if(|line| line.as_ref().is_ok_and(input::Line::is_blank)).is_some() {}
    let opens_ugi = matches!(lines.peek(), Some(Ok(line)) if ugi::is_greeting(line));
    let engine = Engine::new(options);
    if opens_ugi {
        ugi::serve(engine, input::spawn(lines)?)
    } else {
        native::serve(engine, input::spawn(lines)?)
    }
}

/// With no limit at all, a move takes up to a second.
fn or_default_time(limits: Limits) -> Limits {
    if limits == Limits::default() { limits.with_time(Duration::from_secs(1)) } else { limits }
}
