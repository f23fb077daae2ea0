//! Lines of input, before a dialect has read them.

use std::io::{self, BufRead};

use super::inbox::Role;
use super::words;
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

pub fn read_lines(source: impl BufRead) -> impl Iterator<Item = io::Result<Line>> {
    Lines::of_commands(source).map(line)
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
