//! The framing of one command and its reply: an id, the text, and after a reply an empty line.

use std::io;
use std::sync::Once;

use nom::Parser;

use super::failure::Failure;
use crate::engine::Stop;
use crate::protocol::inbox::Role;
use crate::protocol::line::Line;
use crate::protocol::session::Connection;
use crate::protocol::words::{self, Syntax, end, keyword, number, phrase};

/// The id of a line's command, and the text after it.
pub fn split_id(line: &Line) -> (&str, Option<u64>) {
    number(0..=u64::MAX.into())(&line.text).map_or((&line.text, None), |(text, id)| (text, Some(id)))
}

pub fn role(line: &Line) -> Option<Role> {
    if line.is_blank() {
        // GoGui's `# interrupt`.
        let comment = line.text.trim().trim_start_matches('#').trim_start();
        return comment.eq_ignore_ascii_case("interrupt").then_some(Role::Stop);
    }
    Some(match split_id(line).0 {
        text if line.fault.is_none() && (keyword("stop"), end).parse(text).is_ok() => Role::Stop,
        text if keyword("analyze-live").parse(text).is_ok() => Role::Live,
        _ => Role::Plain,
    })
}

/// A command that is being served.
pub struct Call<'a> {
    id: String,
    pub form: &'static str,
    pub arguments: &'a str,
    /// Ends its search.
    pub stop: &'a Stop,
    pub client: &'a Connection,
    reply: String,
    /// Sends the first line of a stream.
    opening: Once,
}

impl<'a> Call<'a> {
    pub fn new(id: Option<u64>, stop: &'a Stop, client: &'a Connection) -> Call<'a> {
        let id = id.map_or(String::new(), |id| id.to_string());
        Call { id, form: "", arguments: "", stop, client, reply: String::new(), opening: Once::new() }
    }

    /// Parses all of the arguments.
    pub fn read<T>(&self, parser: impl Parser<&'a str, Output = T, Error = Syntax>) -> Result<T, Failure> {
        let names_size = self.form.contains("SIZE") && phrase(self.arguments).is_ok();
        let failure = if names_size { Failure::Size } else { Failure::Syntax };
        words::parse(parser, self.arguments, self.form).map_err(failure)
    }

    /// Succeeds with this text.
    pub fn reply(&mut self, text: impl ToString) -> Result<(), Failure> {
        self.reply = text.to_string();
        Ok(())
    }

    /// Sends lines ahead of the reply's end, which makes it a success. If nobody listens, the search is ended,
    /// and [`Call::finish`] says why.
    pub fn stream(&self, lines: String) {
        let send = |text| (self.client.send)(text).unwrap_or_else(|_| self.stop.raise());
        self.opening.call_once(|| send(format!("={}", self.id)));
        if !lines.is_empty() {
            send(lines);
        }
    }

    pub fn finish(self, outcome: Result<(), Failure>) -> io::Result<()> {
        (self.client.send)(match outcome {
            _ if self.opening.is_completed() => String::new(),
            Ok(()) if self.reply.is_empty() => format!("={}\n", self.id),
            Ok(()) => format!("={} {}\n", self.id, self.reply),
            Err(failure) => format!("?{} {failure}\n", self.id),
        })
    }
}
