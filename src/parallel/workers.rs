//! Shares the moves of a node among rayon's threads.
//!
//! The owner of a node offers help as the second half of a `rayon::join` and starts on the moves itself.
//! An idle thread steals the oldest offer, which is the one nearest the root, and takes moves from the same
//! counter. An owner that runs out of moves steals from its helpers while it waits for them. So threads are
//! idle only while all work is on first moves, and an offer that nobody takes costs a few nanoseconds.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use super::SearchControl;

/// Runs `work` where it can share out moves. One thread needs no pool, and waking one would cost a quick move
/// a part of its time.
pub fn on_pool<R: Send>(pool: &rayon::ThreadPool, work: impl FnOnce() -> R + Send) -> R {
    if pool.current_num_threads() == 1 { work() } else { pool.install(work) }
}

/// A node whose moves several threads may be searching.
#[derive(Default)]
#[repr(align(64))] // Other threads read it all the time, so it shares no cache line with its owner's locals.
pub struct Split<'a> {
    parent: Option<&'a Split<'a>>,
    cut: AtomicBool,
}

impl<'a> Split<'a> {
    pub fn below(parent: &'a Split<'a>) -> Split<'a> {
        Split { parent: Some(parent), cut: AtomicBool::new(false) }
    }

    /// Tells every thread below this node that its work is no longer needed.
    pub fn cut(&self) {
        self.cut.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_cut(&self) -> bool {
        std::iter::successors(Some(self), |split| split.parent).any(|split| split.cut.load(Relaxed))
    }
}

/// What one thread keeps to itself while it searches.
#[repr(align(128))] // No cache line is shared with another thread's worker.
pub struct Worker<S> {
    /// Every node that this worker has entered.
    pub nodes: u64,
    reported: u64,
    next_look: u64,
    pub scratch: S,
}

/// The workers of one search.
pub struct WorkerPool<'a, S> {
    pub control: &'a SearchControl,
    threads: usize,
    /// The nodes between two looks at the clock.
    poll_interval: u64,
    resting: Mutex<Vec<Worker<S>>>,
}

impl<'a, S: Default + Send> WorkerPool<'a, S> {
    /// With more than one thread, the search must run inside a rayon pool.
    pub fn new(control: &'a SearchControl, threads: usize, poll_interval: u64) -> Self {
        WorkerPool { control, threads, poll_interval, resting: Mutex::default() }
    }

    #[inline(always)]
    pub fn is_alone(&self) -> bool {
        self.threads == 1
    }

    /// Lends a worker to `job`, and adds its nodes to the total afterwards.
    pub fn with_worker<R>(&self, job: impl FnOnce(&mut Worker<S>) -> R) -> R {
        let resting = || self.resting.lock().unwrap_or_else(PoisonError::into_inner);
        let rested = resting().pop();
        let mut worker =
            rested.unwrap_or_else(|| Worker { nodes: 0, reported: 0, next_look: 0, scratch: S::default() });
        let result = job(&mut worker);
        self.report(&mut worker);
        resting().push(worker);
        result
    }

    /// `None` if a limit is reached or the work has become needless, for `?` to unwind the search.
    #[inline(always)]
    pub fn proceed(&self, worker: &mut Worker<S>, split: &Split) -> Option<()> {
        if worker.nodes >= worker.next_look {
            self.look(worker)?;
        }
        (!split.is_cut()).then_some(())
    }

    #[cold]
    fn look(&self, worker: &mut Worker<S>) -> Option<()> {
        self.report(worker);
        // The first nodes can be slow, as each may bring in a page of the table.
        let poll_interval = self.poll_interval.min(1 + worker.nodes / 2).min(self.control.nodes_left());
        (!self.control.expired()).then(|| worker.next_look = worker.nodes + poll_interval)
    }

    fn report(&self, worker: &mut Worker<S>) {
        self.control.add_nodes(worker.nodes - worker.reported);
        worker.reported = worker.nodes;
    }

    /// Runs `job` on each item, in order, with the help of any idle threads. A job may end the others by
    /// cutting `split`. Returns `None` if some job gave up, or was never started.
    pub fn share<T: Sync>(
        &self,
        worker: &mut Worker<S>,
        split: &Split,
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

    fn recruit(
        &self,
        worker: &mut Worker<S>,
        hands: usize,
        work_left: &(dyn Fn() -> bool + Sync),
        drain: &(dyn Fn(&mut Worker<S>) + Sync),
    ) {
        if hands <= 1 {
            return drain(worker);
        }
        let help = || {
            work_left().then(|| self.with_worker(|helper| self.recruit(helper, hands - 1, work_left, drain)))
        };
        rayon::join(|| drain(worker), help);
    }
}
