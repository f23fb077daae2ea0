//! The commands that have been read and wait their turn, and the signals that stop their searches.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::input::{Line, Message};
use crate::engine::Stop;
use crate::notation::excerpt;
use crate::parallel::lock;
use crate::platform::HAS_THREADS;

/// The bytes that may wait. Reading pauses there, which keeps memory flat under a script of any length.
const READ_AHEAD: usize = 4 << 20;

/// How a message bears on searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// As soon as it is read, it ends the searches of all earlier messages.
    Stop,
    /// A search with no end of its own, which also ends when no `Stop` can come any more.
    Endless,
    /// A search that the next message ends, whatever that is.
    Live,
}

/// What ends the search of one message.
#[derive(Clone)]
pub struct Signals {
    /// Raised by a later `Role::Stop`.
    pub stop: Stop,
    /// Raised by all that the message's role names.
    pub interrupt: Stop,
}

/// Answers messages during a search. It is told whether each is next in turn, and returns whether it answered.
type Responder<M> = Box<dyn Fn(&M, bool) -> bool + Send>;

struct Entry<M> {
    message: M,
    role: Role,
    signals: Signals,
    bytes: usize,
}

pub struct Inbox<M> {
    state: Mutex<State<M>>,
    changed: Condvar,
}

struct State<M> {
    /// Entries that the responder did not answer. Keeping them apart offers each entry only once.
    declined: VecDeque<Entry<M>>,
    incoming: VecDeque<Entry<M>>,
    bytes: usize,
    /// The signal of the messages since the last `Role::Stop`, so a stop never reaches a later search.
    stop: Stop,
    endless_stop: Stop,
    /// The signal that the next message raises, if anything waits for that.
    live_stop: Option<Stop>,
    responder: Option<Responder<M>>,
    /// How the input ended, once it has.
    end: Option<io::Result<()>>,
    abandoned: bool,
}

/// The driver's end of an inbox.
pub trait Input: Send + Sync {
    /// Adds a line, and returns whether it asks for anything. Waits afterwards if the inbox is full.
    fn push(&self, line: Line) -> bool;

    /// The input has ended. What was read is still served.
    fn close(&self, outcome: io::Result<()>);

    /// Nobody reads the replies, so searches end and nothing more is served.
    fn abandon(&self);
}

impl<M: Message> Input for Inbox<M> {
    fn push(&self, line: Line) -> bool {
        log::debug!("line {}: {}", line.number, excerpt(&line.text));
        let bytes = line.text.len();
        M::parse(line).map(|message| self.enqueue(message, bytes)).is_some()
    }

    fn close(&self, outcome: io::Result<()>) {
        let mut state = lock(&self.state);
        state.end = Some(outcome);
        state.endless_stop.raise();
        state.end_live_search();
        self.changed.notify_all();
    }

    fn abandon(&self) {
        let mut state = lock(&self.state);
        state.abandoned = true;
        state.stop_all();
        state.end_live_search();
        self.changed.notify_all();
    }
}

impl<M: Message> Inbox<M> {
    pub fn new() -> Inbox<M> {
        let state = State {
            declined: VecDeque::new(),
            incoming: VecDeque::new(),
            bytes: 0,
            stop: Stop::new(),
            endless_stop: Stop::new(),
            live_stop: None,
            responder: None,
            end: None,
            abandoned: false,
        };
        Inbox { state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Adds a message that was `bytes` long as text. Waits afterwards if the inbox is full.
    pub fn enqueue(&self, message: M, bytes: usize) {
        let (role, mut state) = (message.role(), lock(&self.state));
        let wake = state.end_live_search() || state.bytes == 0 || role == Role::Stop;
        if role == Role::Stop {
            state.stop_all();
        }
        let interrupt = match role {
            Role::Plain | Role::Stop => state.stop.clone(),
            Role::Endless => state.endless_stop.clone(),
            Role::Live => state.live_stop.insert(Stop::new()).clone(),
        };
        let signals = Signals { stop: state.stop.clone(), interrupt };
        let bytes = bytes + size_of::<Entry<M>>();
        state.bytes += bytes;
        state.incoming.push_back(Entry { message, role, signals, bytes });
        let wake = state.offer_to_responder() || wake;
        if state.bytes > READ_AHEAD {
            std::mem::take(&mut state.endless_stop).raise();
            self.changed.notify_all();
            drop(self.wait(state, |state| state.bytes <= READ_AHEAD / 2));
        } else if wake {
            drop(state);
            self.changed.notify_all();
        }
    }

    /// Waits for the next message, and returns it with the signals for its search, or `None` at the end.
    pub fn next(&self) -> io::Result<Option<(M, Signals)>> {
        let mut state =
            self.wait(lock(&self.state), |state| state.bytes > 0 || state.end.is_some() || state.abandoned);
        if state.abandoned {
            return Ok(None);
        }
        let Some(entry) = state.declined.pop_front().or_else(|| state.incoming.pop_front()) else {
            return state.end.replace(Ok(())).unwrap_or(Ok(())).map(|()| None);
        };
        let was_full = state.bytes > READ_AHEAD / 2;
        state.bytes -= entry.bytes;
        if was_full && state.bytes <= READ_AHEAD / 2 {
            self.changed.notify_all();
        }
        Ok(Some((entry.message, entry.signals)))
    }

    /// Runs `search`, and meanwhile lets `responder` answer messages out of turn, up to the next stop.
    pub fn with_responder<T>(
        &self,
        responder: impl Fn(&M, bool) -> bool + Send + 'static,
        search: impl FnOnce() -> T,
    ) -> T {
        let mut state = lock(&self.state);
        let was_full = state.bytes > READ_AHEAD / 2;
        // What an earlier search declined may be meant for this one, such as its `ponderhit`.
        while state.declined.front().is_some_and(|entry| responder(&entry.message, true))
            && let Some(entry) = state.declined.pop_front()
        {
            state.bytes -= entry.bytes;
        }
        state.responder = Some(Box::new(responder));
        state.offer_to_responder();
        drop(state);
        if was_full {
            self.changed.notify_all();
        }
        let result = search();
        lock(&self.state).responder = None;
        result
    }

    /// A signal that the next message raises, unless one waits already or none can come.
    pub fn idle_signal(&self) -> Option<Stop> {
        let mut state = lock(&self.state);
        let is_idle = state.bytes == 0 && state.end.is_none() && !state.abandoned;
        is_idle.then(|| state.live_stop.insert(Stop::new()).clone())
    }

    /// Waits up to `timeout` for something that a signal or the responder brings about. Returns whether it came.
    /// With one thread nothing else can happen, so the wait is over.
    pub fn wait_for(&self, event: impl Fn() -> bool, timeout: Duration) -> bool {
        event() || !HAS_THREADS || {
            drop(self.changed.wait_timeout_while(lock(&self.state), timeout, |_| !event()));
            event()
        }
    }

    fn wait<'a>(
        &self,
        state: MutexGuard<'a, State<M>>,
        until: impl Fn(&State<M>) -> bool,
    ) -> MutexGuard<'a, State<M>> {
        self.changed.wait_while(state, |state| !until(state)).unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M> State<M> {
    fn stop_all(&mut self) {
        std::mem::take(&mut self.stop).raise();
        std::mem::take(&mut self.endless_stop).raise();
    }

    /// Returns whether there was one.
    fn end_live_search(&mut self) -> bool {
        self.live_stop.take().inspect(Stop::raise).is_some()
    }

    /// Returns whether it answered any. What follows a stop is left alone, so that it is answered after the
    /// search's own last word.
    fn offer_to_responder(&mut self) -> bool {
        let (Some(responder), waiting) = (&self.responder, self.bytes) else { return false };
        while self.incoming.front().is_some_and(|entry| entry.role != Role::Stop)
            && let Some(entry) = self.incoming.pop_front()
        {
            if responder(&entry.message, self.declined.is_empty()) {
                self.bytes -= entry.bytes;
            } else {
                self.declined.push_back(entry);
            }
        }
        self.bytes < waiting
    }
}
