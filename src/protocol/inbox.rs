//! The commands that have been read and wait their turn, and the signals that stop their searches.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::line::Line;
use crate::engine::Stop;
use crate::notation::excerpt;
use crate::parallel::lock;
use crate::platform::HAS_THREADS;

/// The bytes that may wait. Reading pauses there, which keeps memory flat under a script of any length.
const READ_AHEAD: usize = 4 << 20;

/// How a line bears on searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// As soon as it is read, it ends the searches of all earlier lines.
    Stop,
    /// A search with no end of its own, which also ends when no `Stop` can come any more.
    Endless,
    /// A search that the next line ends, whatever that is.
    Live,
}

/// A dialect's reading of a line. `None` is one that asks for nothing.
pub type RoleOf = fn(&Line) -> Option<Role>;

/// What ends the search of one line.
#[derive(Clone)]
pub struct Signals {
    /// Raised by a later `Role::Stop`.
    pub stop: Stop,
    /// Raised by all that the line's role names.
    pub interrupt: Stop,
}

/// Answers lines during a search. It is told whether each is next in turn, and returns whether it answered.
type Responder = Box<dyn Fn(&Line, bool) -> bool + Send>;

struct Entry {
    line: Line,
    role: Role,
    signals: Signals,
    bytes: usize,
}

/// Where a session's lines wait. Any thread may add them, so that `stop` is heard during a search.
pub struct Inbox {
    role_of: RoleOf,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// Entries that the responder did not answer. Keeping them apart offers each entry only once.
    declined: VecDeque<Entry>,
    incoming: VecDeque<Entry>,
    bytes: usize,
    /// The signal of the lines since the last `Role::Stop`, so a stop never reaches a later search.
    stop: Stop,
    endless_stop: Stop,
    /// The signal that the next line raises, if anything waits for that.
    live_stop: Option<Stop>,
    responder: Option<Responder>,
    /// How the input ended, once it has.
    end: Option<io::Result<()>>,
    abandoned: bool,
}

impl Inbox {
    /// Adds a line, and returns whether it asks for anything. Waits afterwards if 4 MiB of lines wait.
    pub fn push(&self, line: Line) -> bool {
        log::debug!("line {}: {}", line.number, excerpt(&line.text));
        (self.role_of)(&line).map(|role| self.enqueue(line, role)).is_some()
    }

    /// The input has ended. What was read is still served.
    pub fn close(&self, outcome: io::Result<()>) {
        let mut state = lock(&self.state);
        state.end = Some(outcome);
        state.endless_stop.raise();
        state.end_live_search();
        self.changed.notify_all();
    }

    /// Nobody reads the replies, so searches end and nothing more is served.
    pub fn abandon(&self) {
        let mut state = lock(&self.state);
        state.abandoned = true;
        state.stop_all();
        state.end_live_search();
        self.changed.notify_all();
    }

    pub(super) fn new(role_of: RoleOf) -> Inbox {
        Inbox { role_of, state: Mutex::default(), changed: Condvar::new() }
    }

    pub(super) fn enqueue(&self, line: Line, role: Role) {
        let mut state = lock(&self.state);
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
        let bytes = line.text.len() + size_of::<Entry>();
        state.bytes += bytes;
        state.incoming.push_back(Entry { line, role, signals, bytes });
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

    /// Waits for the next line, and returns it with the signals for its search, or `None` at the end.
    pub(super) fn next(&self) -> io::Result<Option<(Line, Signals)>> {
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
        Ok(Some((entry.line, entry.signals)))
    }

    /// Runs `search`, and meanwhile lets `responder` answer lines out of turn, up to the next stop.
    pub(super) fn with_responder<T>(
        &self,
        responder: impl Fn(&Line, bool) -> bool + Send + 'static,
        search: impl FnOnce() -> T,
    ) -> T {
        let mut state = lock(&self.state);
        let was_full = state.bytes > READ_AHEAD / 2;
        // What an earlier search declined may be meant for this one, such as its `ponderhit`.
        while state.declined.front().is_some_and(|entry| responder(&entry.line, true))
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

    /// A signal that the next line raises, unless one waits already or none can come.
    pub(super) fn idle_signal(&self) -> Option<Stop> {
        let mut state = lock(&self.state);
        let is_idle = state.bytes == 0 && state.end.is_none() && !state.abandoned;
        is_idle.then(|| state.live_stop.insert(Stop::new()).clone())
    }

    /// Waits up to `timeout` for something that a signal or the responder brings about. Returns whether it came.
    /// With one thread nothing else can happen, so the wait is over.
    pub(super) fn wait_for(&self, event: impl Fn() -> bool, timeout: Duration) -> bool {
        event() || !HAS_THREADS || {
            drop(self.changed.wait_timeout_while(lock(&self.state), timeout, |_| !event()));
            event()
        }
    }

    fn wait<'a>(
        &self,
        state: MutexGuard<'a, State>,
        until: impl Fn(&State) -> bool,
    ) -> MutexGuard<'a, State> {
        self.changed.wait_while(state, |state| !until(state)).unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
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
            if responder(&entry.line, self.declined.is_empty()) {
                self.bytes -= entry.bytes;
            } else {
                self.declined.push_back(entry);
            }
        }
        self.bytes < waiting
    }
}
