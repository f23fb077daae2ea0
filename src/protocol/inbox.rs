//! The commands that have been read and wait their turn, and the signals that stop their searches.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::input::{Line, Message};
use crate::engine::Stop;
use crate::notation::excerpt;
use crate::parallel::lock;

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
}

/// Is offered each message during a search, with whether it is next in turn. Returns whether it answered it.
type Attendant<M> = Box<dyn Fn(&M, bool) -> bool + Send>;

struct Entry<M> {
    message: M,
    role: Role,
    stop: Stop,
    bytes: usize,
}

pub struct Inbox<M> {
    state: Mutex<State<M>>,
    changed: Condvar,
}

struct State<M> {
    /// Entries that an attendant has left waiting. Keeping them apart offers each entry only once.
    passed: VecDeque<Entry<M>>,
    fresh: VecDeque<Entry<M>>,
    bytes: usize,
    /// The signal of the messages since the last `Role::Stop`, so a stop never reaches a later search.
    stop: Stop,
    endless_stop: Stop,
    attendant: Option<Attendant<M>>,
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
        self.changed.notify_all();
    }

    fn abandon(&self) {
        let mut state = lock(&self.state);
        state.abandoned = true;
        state.stop_all();
        self.changed.notify_all();
    }
}

impl<M: Message> Inbox<M> {
    pub fn new() -> Inbox<M> {
        let state = State {
            passed: VecDeque::new(),
            fresh: VecDeque::new(),
            bytes: 0,
            stop: Stop::new(),
            endless_stop: Stop::new(),
            attendant: None,
            end: None,
            abandoned: false,
        };
        Inbox { state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Adds a message that was `bytes` long as text. Waits afterwards if the inbox is full.
    pub fn enqueue(&self, message: M, bytes: usize) {
        let (role, mut state) = (message.role(), lock(&self.state));
        let wake = state.bytes == 0 || role == Role::Stop;
        if role == Role::Stop {
            state.stop_all();
        }
        let stop = if role == Role::Endless { state.endless_stop.clone() } else { state.stop.clone() };
        let bytes = bytes + size_of::<Entry<M>>();
        state.bytes += bytes;
        state.fresh.push_back(Entry { message, role, stop, bytes });
        state.attend();
        if state.bytes > READ_AHEAD {
            std::mem::take(&mut state.endless_stop).raise();
            self.changed.notify_all();
            drop(self.wait(state, |state| state.bytes <= READ_AHEAD / 2));
        } else if wake {
            drop(state);
            self.changed.notify_all();
        }
    }

    /// Waits for the next message, and returns it with the signal for its search, or `None` at the end.
    pub fn next(&self) -> io::Result<Option<(M, Stop)>> {
        let mut state =
            self.wait(lock(&self.state), |state| state.bytes > 0 || state.end.is_some() || state.abandoned);
        if state.abandoned {
            return Ok(None);
        }
        let Some(entry) = state.passed.pop_front().or_else(|| state.fresh.pop_front()) else {
            return state.end.replace(Ok(())).unwrap_or(Ok(())).map(|()| None);
        };
        let was_full = state.bytes > READ_AHEAD / 2;
        state.bytes -= entry.bytes;
        if was_full && state.bytes <= READ_AHEAD / 2 {
            self.changed.notify_all();
        }
        Ok(Some((entry.message, entry.stop)))
    }

    /// Runs `search`, and meanwhile lets `attendant` answer messages out of turn, up to the next stop.
    pub fn attended<T>(
        &self,
        attendant: impl Fn(&M, bool) -> bool + Send + 'static,
        search: impl FnOnce() -> T,
    ) -> T {
        let mut state = lock(&self.state);
        let was_full = state.bytes > READ_AHEAD / 2;
        state.attendant = Some(Box::new(attendant));
        state.attend();
        drop(state);
        if was_full {
            self.changed.notify_all();
        }
        let result = search();
        lock(&self.state).attendant = None;
        result
    }

    /// Waits until a signal from [`Inbox::next`] is raised.
    pub fn wait_for(&self, stop: &Stop) {
        drop(self.wait(lock(&self.state), |_| stop.is_raised()));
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

    /// What follows a stop is left alone, so that it is answered after the search's own last word.
    fn attend(&mut self) {
        let Some(attendant) = &self.attendant else { return };
        while self.fresh.front().is_some_and(|entry| entry.role != Role::Stop)
            && let Some(entry) = self.fresh.pop_front()
        {
            if attendant(&entry.message, self.passed.is_empty()) {
                self.bytes -= entry.bytes;
            } else {
                self.passed.push_back(entry);
            }
        }
    }
}
