//! A dialect joined to its client.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use super::inbox::{Inbox, RoleOf, Signals};
use super::line::{Line, read_lines};
use crate::engine::Stop;

/// Whether the session goes on after a line.
pub type Answered = io::Result<ControlFlow<()>>;

/// The client, as a dialect sees it.
pub struct Connection {
    pub inbox: Arc<Inbox>,
    pub send: Arc<dyn Fn(String) -> io::Result<()> + Send + Sync>,
}

pub trait Dialect: Send + 'static {
    /// Carries out one line and sends its reply.
    fn answer(&mut self, line: Line, signals: &Signals, client: &Connection) -> Answered;

    /// May use the time until the next line, which raises the signal.
    fn idle(&mut self, _: &Stop) {}
}

/// An engine that speaks one dialect. It owns no stream, and starts no thread but those of its searches.
///
/// Its `output` is given one or more whole lines at a time, without the last line ending, from any thread.
pub struct Session {
    dialect: Box<dyn Dialect>,
    client: Connection,
    lines_answered: usize,
}

impl Session {
    pub(super) fn new(
        dialect: impl Dialect,
        role_of: RoleOf,
        output: impl Fn(String) -> io::Result<()> + Send + Sync + 'static,
    ) -> Session {
        let client = Connection { inbox: Arc::new(Inbox::new(role_of)), send: Arc::new(output) };
        Session { dialect: Box::new(dialect), client, lines_answered: 0 }
    }

    /// Answers each line of `text`, and breaks once the session is over. A search with no end, such as
    /// `analyze-live`, returns only when another thread gives [`Session::inbox`] a line that ends it.
    pub fn answer(&mut self, text: impl AsRef<[u8]>) -> io::Result<ControlFlow<()>> {
        for line in read_lines(text.as_ref()) {
            self.lines_answered += 1;
            let line = Line { number: self.lines_answered, ..line? };
            if self.client.inbox.push(line) && self.answer_next()?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    /// For a thread that reads the client's lines, while this one loops over [`Session::answer_next`].
    pub fn inbox(&self) -> Arc<Inbox> {
        Arc::clone(&self.client.inbox)
    }

    /// Answers one line, and waits for it if none has come. It breaks once the session is over.
    pub fn answer_next(&mut self) -> io::Result<ControlFlow<()>> {
        self.client.inbox.idle_signal().inspect(|signal| self.dialect.idle(signal));
        let Some((line, signals)) = self.client.inbox.next()? else { return Ok(Break(())) };
        self.dialect.answer(line, &signals, &self.client)
    }
}
