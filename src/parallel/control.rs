//! When a running search must end, and how its caller changes that.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::platform::Instant;

/// Ends searches from another thread. Clones share one signal, which stays raised.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A signal that is not raised.
    pub fn new() -> Stop {
        Stop::default()
    }

    /// Ends every search that was given this signal, and any that is given it later.
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the signal was raised.
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed) || crate::platform::is_stopped_by_host()
    }

    /// The flag behind the signal, for a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }
}

/// The time for one search, counted from its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// No new iteration starts after this.
    pub soft: Option<Duration>,
    /// The search ends here, wherever it is.
    pub hard: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Deadline {
    #[default]
    FromLimits,
    At(Instant),
    Never,
}

/// Steers one search from another thread, or from its own progress reports. Clones steer the same search.
#[derive(Clone, Debug, Default)]
pub struct SearchHandle {
    stop: Stop,
    deadline: Arc<Mutex<Deadline>>,
}

impl SearchHandle {
    /// A handle for a search that also ends when `stop` is raised.
    pub fn new(stop: &Stop) -> SearchHandle {
        SearchHandle { stop: stop.clone(), deadline: Arc::default() }
    }

    /// Ends the search, by raising its signal.
    pub fn stop(&self) {
        self.stop.raise();
    }

    /// Replaces the search's time and clock by a deadline, or by none. Its other limits still hold.
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        *lock(&self.deadline) = deadline.map_or(Deadline::Never, Deadline::At);
    }
}

/// Counts the nodes of all threads, and holds the search to its limits and its handle.
pub struct SearchControl<'a> {
    handle: &'a SearchHandle,
    started: Instant,
    budget: Budget,
    /// The end of a [part](SearchControl::within) of the search.
    part_ends: Option<Duration>,
    node_limit: u64,
    nodes: AtomicU64,
    expired: AtomicBool,
    on_poll: &'a (dyn Fn(u64) + Sync),
}

impl<'a> SearchControl<'a> {
    pub fn new(handle: &'a SearchHandle, started: Instant, budget: Budget, node_limit: Option<u64>) -> Self {
        let (node_limit, (nodes, expired)) = (node_limit.unwrap_or(u64::MAX), Default::default());
        SearchControl {
            handle,
            started,
            budget,
            part_ends: None,
            node_limit,
            nodes,
            expired,
            on_poll: &|_| {},
        }
    }

    /// Tells `on_poll` the node count whenever a thread checks the limits, which is every few microseconds.
    pub fn with_poll_listener(self, on_poll: &'a (dyn Fn(u64) + Sync)) -> Self {
        SearchControl { on_poll, ..self }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.nodes())
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time limits as they stand now.
    pub fn budget(&self) -> Budget {
        let Budget { soft, hard } = match *lock(&self.handle.deadline) {
            Deadline::FromLimits => self.budget,
            Deadline::At(at) => Budget { soft: None, hard: Some(at.saturating_duration_since(self.started)) },
            Deadline::Never => Budget::default(),
        };
        Budget { soft, hard: hard.into_iter().chain(self.part_ends).min() }
    }

    /// Runs a part of the search, which also ends after `time` or after `nodes` more nodes.
    pub fn within<R>(&self, time: Option<Duration>, nodes: u64, job: impl FnOnce(&SearchControl) -> R) -> R {
        let ends = time.map(|time| self.elapsed().saturating_add(time));
        let part = SearchControl {
            part_ends: self.part_ends.into_iter().chain(ends).min(),
            node_limit: self.node_limit.min(self.nodes().saturating_add(nodes)),
            nodes: self.nodes().into(),
            expired: self.expired.load(Relaxed).into(),
            ..*self
        };
        let result = job(&part);
        self.nodes.store(part.nodes(), Relaxed);
        result
    }

    /// Checks the limits. Once true this stays true, even if the deadline is then moved.
    pub fn expired(&self) -> bool {
        (self.on_poll)(self.nodes());
        let late = self.budget().hard.is_some_and(|hard| self.elapsed() >= hard);
        if late || self.handle.stop.is_raised() || self.nodes_left() == 0 {
            self.expired.store(true, Relaxed);
        }
        self.expired.load(Relaxed)
    }
}

/// Ignores poisoning: the panic that caused it reaches the caller of the search anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
