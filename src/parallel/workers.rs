//! Shares the moves of a node among the threads.
//!
//! The owner of a node offers help as the second half of a `join` and starts on the moves itself.
//! An idle thread steals the oldest offer, which is the one nearest the root, and takes moves from the same
//! counter. An owner that runs out of moves steals from its helpers while it waits for them. So threads are
//! idle only while all work is on first moves, and an offer that nobody takes costs a few nanoseconds.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::{SearchControl, lock};
use crate::platform::{HAS_THREADS, Threads};

/// A node whose moves several threads may be searching.
#[derive(Default)]
#[repr(align(64))] // Other threads read it all the time, so it shares no cache line with its owner's locals.
pub struct SplitPoint<'a> {
    parent: Option<&'a SplitPoint<'a>>,
    cut: AtomicBool,
}

impl<'a> SplitPoint<'a> {
    pub fn below(parent: &'a SplitPoint<'a>) -> SplitPoint<'a> {
        SplitPoint { parent: Some(parent), cut: AtomicBool::new(false) }
    }

    /// Tells every thread below this node that its work is no longer needed.
    pub fn cut(&self) {
        self.cut.store(true, Relaxed);
    }

    #[inline]
    pub fn is_cut(&self) -> bool {
        std::iter::successors(Some(self), |split| split.parent).any(|split| split.cut.load(Relaxed))
    }
}

/// What one thread keeps to itself while it searches.
#[repr(align(128))] // No cache line is shared with another thread's worker.
pub struct Worker<S> {
    /// Every node that this worker has entered.
    pub nodes: u64,
    /// Those of them that the control has counted.
    counted: u64,
    next_poll: u64,
    pub scratch: S,
}

/// The workers of one search.
pub struct WorkerPool<'a, S> {
    pub control: &'a SearchControl<'a>,
    pub threads: usize,
    /// The nodes between two checks of the limits.
    poll_interval: u64,
    idle: Mutex<Vec<Worker<S>>>,
}

impl<'a, S: Default + Send> WorkerPool<'a, S> {
    /// With more than one thread, the search must run inside [`Threads::install`].
    pub fn new(control: &'a SearchControl, threads: usize, poll_interval: u64) -> Self {
        WorkerPool { control, threads, poll_interval, idle: Mutex::default() }
    }

    #[inline]
    pub fn is_single_threaded(&self) -> bool {
        self.threads == 1 || !HAS_THREADS
    }

    /// Runs `job` with an idle worker, and adds its nodes to the total afterwards.
    pub fn with_worker<R>(&self, job: impl FnOnce(&mut Worker<S>) -> R) -> R {
        let idle = lock(&self.idle).pop();
        let mut worker =
            idle.unwrap_or_else(|| Worker { nodes: 0, counted: 0, next_poll: 0, scratch: S::default() });
        let result = job(&mut worker);
        self.count_nodes(&mut worker);
        lock(&self.idle).push(worker);
        result
    }

    /// `None` if a limit is reached or the work has become needless, for `?` to unwind the search.
    #[inline]
    pub fn poll(&self, worker: &mut Worker<S>, split: &SplitPoint) -> Option<()> {
        if worker.nodes >= worker.next_poll {
            self.check_limits(worker)?;
        }
        (!split.is_cut()).then_some(())
    }

    #[cold]
    fn check_limits(&self, worker: &mut Worker<S>) -> Option<()> {
        self.count_nodes(worker);
        // The first nodes can be slow, as each may bring in a page of the table.
        let interval = self.poll_interval.min(1 + worker.nodes / 2).min(self.control.nodes_left());
        (!self.control.expired()).then(|| worker.next_poll = worker.nodes + interval)
    }

    fn count_nodes(&self, worker: &mut Worker<S>) {
        self.control.add_nodes(worker.nodes - worker.counted);
        worker.counted = worker.nodes;
    }

    /// Runs `job` on each item, in order, with the help of any idle threads. A job may end the others by
    /// cutting `split`. Returns `None` if some job gave up, or was never started.
    pub fn share<T: Sync>(
        &self,
        worker: &mut Worker<S>,
        split: &SplitPoint,
        items: &[T],
        job: impl Fn(&mut Worker<S>, &T) -> Option<()> + Sync,
    ) -> Option<()> {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work_left = || next.load(Relaxed) < items.len() && !split.is_cut();
        let drain = |worker: &mut Worker<S>| {
            while !split.is_cut()
                && let Some(item) = items.get(next.fetch_add(1, Relaxed))
                && job(worker, item).is_some()
            {
                done.fetch_add(1, Relaxed);
            }
        };
        self.recruit(worker, self.threads.min(items.len()), &work_left, &drain);
        (done.into_inner() == items.len()).then_some(())
    }

    /// Drains the items, and offers the same to `threads - 1` others, each of which passes the offer on.
    fn recruit(
        &self,
        worker: &mut Worker<S>,
        threads: usize,
        work_left: &(dyn Fn() -> bool + Sync),
        drain: &(dyn Fn(&mut Worker<S>) + Sync),
    ) {
        if threads <= 1 || !HAS_THREADS {
            return drain(worker);
        }
        let help = || {
            if work_left() {
                self.with_worker(|helper| self.recruit(helper, threads - 1, work_left, drain));
            }
        };
        Threads::join(|| drain(worker), help);
    }
}
