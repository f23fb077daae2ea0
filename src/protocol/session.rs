//! A dialect joined to its client. It owns no thread and no stream: a driver brings those.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::inbox::{Inbox, Input, Signals};
use super::input::Message;
use crate::engine::Stop;

/// Takes one or more whole lines, without the last line ending. Any thread may call it.
pub type Output = Arc<dyn Fn(String) -> io::Result<()> + Send + Sync>;

/// Whether the session goes on after a request.
pub type Answered = anyhow::Result<ControlFlow<()>>;

/// The client, as a dialect sees it.
pub struct Connection<M> {
    pub inbox: Arc<Inbox<M>>,
    pub send: Output,
}

impl<M: Message> Connection<M> {
    pub fn new(send: Output) -> Connection<M> {
        Connection { inbox: Arc::new(Inbox::new()), send }
    }
}

pub trait Dialect: 'static {
    type Request: Message;

    /// Carries out one request and sends its reply.
    fn answer(
        &mut self,
        request: Self::Request,
        signals: &Signals,
        client: &Connection<Self::Request>,
    ) -> Answered;

    /// May use the time until the next request, which raises the signal.
    fn idle(&mut self, _: &Stop) {}
}

/// A session in any dialect, as a driver sees it.
pub struct Session {
    /// Where the client's lines go. Another thread may add them while a request is being answered.
    pub input: Arc<dyn Input>,
    answer_next: Box<dyn FnMut() -> Answered>,
}

impl Session {
    pub(super) fn new<D: Dialect>(mut dialect: D, client: Connection<D::Request>) -> Session {
        let input = Arc::clone(&client.inbox);
        let answer_next = move || {
            client.inbox.idle_signal().inspect(|signal| dialect.idle(signal));
            match client.inbox.next()? {
                Some((request, signals)) => dialect.answer(request, &signals, &client),
                None => Ok(ControlFlow::Break(())),
            }
        };
        Session { input, answer_next: Box::new(answer_next) }
    }

    /// Answers one request, and waits for it if none has come. So a driver with one thread calls this once
    /// for each line that [`Input::push`] took. A search with no end returns only once the line that ends it
    /// has been pushed.
    pub fn answer_next(&mut self) -> Answered {
        (self.answer_next)()
    }
}
