//! Lines of input, before a dialect has read them.

use std::io::{self, BufRead};

use super::words;
use crate::notation::{BAD_BYTES, LineError, Lines};

/// One line of input.
#[derive(Default)]
pub struct Line {
    /// Counted from 1.
    pub(super) number: usize,
    /// The line, or as much as is readable if it has a fault.
    pub(super) text: String,
    /// Why the line must be refused.
    pub(super) fault: Option<String>,
}

impl Line {
    /// Whether there is nothing but blanks and a comment.
    pub fn is_blank(&self) -> bool {
        self.fault.is_none() && words::end(&self.text).is_ok()
    }

    /// Whether it is `ugi` or `uci`, which as the first command choose that dialect.
    pub fn asks_for_ugi(&self) -> bool {
        words::word(&self.text).is_ok_and(|(_, name)| ["ugi", "uci"].contains(&&*name.to_ascii_lowercase()))
    }
}

/// Reads lines of UTF-8 or UTF-16. One that is too long or is not text is passed on, for the session to refuse.
pub fn read_lines(source: impl BufRead) -> impl Iterator<Item = io::Result<Line>> {
    Lines::of_commands(source).map(line)
}

/// A fault inside a comment, such as a name in Latin-1, does no harm to the command before it.
fn line(read: Result<(usize, String), LineError>) -> io::Result<Line> {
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
