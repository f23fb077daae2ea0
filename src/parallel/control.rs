//! When a running search must end.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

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
        self.0.load(Relaxed)
    }
}

/// Counts the nodes of all threads, and holds them against the limits.
pub struct SearchControl {
    stop: Stop,
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: AtomicU64,
}

impl SearchControl {
    pub fn new(stop: &Stop, deadline: Option<Instant>, node_limit: Option<u64>) -> SearchControl {
        SearchControl {
            stop: stop.clone(),
            deadline,
            node_limit: node_limit.unwrap_or(u64::MAX),
            nodes: AtomicU64::new(0),
        }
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

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|at| at.saturating_duration_since(Instant::now()))
    }

    /// Runs `job` under a watch that also expires after `time` or after `nodes` more nodes.
    pub fn within<R>(&self, time: Option<Duration>, nodes: u64, job: impl FnOnce(&SearchControl) -> R) -> R {
        let own_deadline = time.and_then(|time| Instant::now().checked_add(time));
        let deadline = self.deadline.into_iter().chain(own_deadline).min();
        let part = SearchControl::new(
            &self.stop,
            deadline,
            Some(self.node_limit.min(self.nodes().saturating_add(nodes))),
        );
        part.add_nodes(self.nodes());
        let result = job(&part);
        self.nodes.store(part.nodes(), Relaxed);
        result
    }

    /// Once true, this stays true.
    pub fn expired(&self) -> bool {
        self.stop.is_raised()
            || self.nodes_left() == 0
            || self.deadline.is_some_and(|at| Instant::now() >= at)
    }
}
