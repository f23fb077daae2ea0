//! The framing of one reply: a sign and the command's id, the text, and an empty line.

use std::io;
use std::sync::Once;

use super::command::Request;
use super::failure::Failure;
use crate::protocol::inbox::Signals;
use crate::protocol::session::Connection;

pub struct Reply<'a> {
    id: String,
    pub signals: &'a Signals,
    pub client: &'a Connection<Request>,
    /// Sends the first line of a stream.
    opening: Once,
}

impl<'a> Reply<'a> {
    pub fn new(id: Option<u64>, signals: &'a Signals, client: &'a Connection<Request>) -> Reply<'a> {
        Reply { id: id.map_or(String::new(), |id| id.to_string()), signals, client, opening: Once::new() }
    }

    /// Sends lines ahead of the reply's end, which makes it a success. If nobody listens, the search is ended,
    /// and [`Reply::finish`] says why.
    pub fn stream(&self, lines: String) {
        let send = |text| (self.client.send)(text).unwrap_or_else(|_| self.signals.interrupt.raise());
        self.opening.call_once(|| send(format!("={}", self.id)));
        if !lines.is_empty() {
            send(lines);
        }
    }

    pub fn finish(self, outcome: Result<String, Failure>) -> io::Result<()> {
        (self.client.send)(match outcome {
            _ if self.opening.is_completed() => String::new(),
            Ok(text) if text.is_empty() => format!("={}\n", self.id),
            Ok(text) => format!("={} {text}\n", self.id),
            Err(failure) => format!("?{} {failure}\n", self.id),
        })
    }
}
