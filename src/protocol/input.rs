//! The thread that reads stdin, so that `stop` is heard while a search runs.

use std::io::{self, BufReader};
use std::sync::Arc;
use std::thread;

use super::inbox::{Inbox, Role};
use super::{output, words};
use crate::notation::{BAD_BYTES, LineError, Lines};

/// One line of input.
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// The line, or as much as is readable if it has a fault.
    pub text: String,
    /// Why the line must be refused.
    pub fault: Option<String>,
}

impl Line {
    /// Whether there is nothing but blanks and a comment.
    pub fn is_blank(&self) -> bool {
        self.fault.is_none() && words::end(&self.text).is_ok()
    }
}

/// What a dialect makes of a line.
pub trait Message: Sized + Send + 'static {
    /// `None` is a line that asks for nothing.
    fn parse(line: Line) -> Option<Self>;

    fn role(&self) -> Role;
}

pub fn stdin() -> impl Iterator<Item = io::Result<Line>> + Send {
    Lines::of_commands(BufReader::new(io::stdin())).map(line)
}

/// A fault inside a comment, such as a name in Latin-1, does no harm to the command before it.
pub fn line(read: Result<(usize, String), LineError>) -> io::Result<Line> {
    let error = match read {
        Ok((number, text)) => return Ok(Line { number, text, fault: None }),
        Err(error) => error,
    };
    let fault = Some(error.to_string());
    match error {
        LineError::NotText { number, text } | LineError::TooLong { number, start: text }
            if text.trim_start().starts_with('#') =>
        {
            Ok(Line { number, text: String::new(), fault: None })
        }
        LineError::NotText { number, text } => Ok(match text.split_once(" #") {
            Some((command, _)) if !command.contains(BAD_BYTES) => {
                Line { number, text: command.to_owned(), fault: None }
            }
            _ => Line { number, text, fault },
        }),
        LineError::TooLong { number, start } => Ok(Line { number, text: start, fault }),
        LineError::Io(error) => Err(error),
    }
}

/// Starts parsing `lines` into an inbox. The threads end with the process, as a read cannot be interrupted.
pub fn spawn<M: Message>(
    mut lines: impl Iterator<Item = io::Result<Line>> + Send + 'static,
) -> io::Result<Arc<Inbox<M>>> {
    let inbox = Arc::new(Inbox::new());
    let (filled, watched) = (Arc::clone(&inbox), Arc::clone(&inbox));
    thread::Builder::new().name("stdin".into()).spawn(move || {
        let outcome = lines.try_for_each(|line| {
            let line = line?;
            log::debug!("line {}: {}", line.number, crate::notation::excerpt(&line.text));
            let bytes = line.text.len();
            if let Some(message) = M::parse(line) {
                filled.push(message.role(), bytes, message);
            }
            Ok(())
        });
        filled.close(outcome);
    })?;
    output::when_unread(move || watched.abandon())?;
    Ok(inbox)
}
