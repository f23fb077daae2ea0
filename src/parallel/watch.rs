//! When a running search must end.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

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
pub struct Watch {
    stop: Stop,
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: AtomicU64,
}

impl Watch {
    pub fn new(stop: &Stop, deadline: Option<Instant>, node_limit: Option<u64>) -> Watch {
        Watch {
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

    /// Once true, this stays true.
    pub fn expired(&self) -> bool {
        self.stop.is_raised()
            || self.nodes_left() == 0
            || self.deadline.is_some_and(|at| Instant::now() >= at)
    }
}
