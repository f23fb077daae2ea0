//! The threads of a search. One thread is the caller's own, and needs no pool.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// A waiting thread takes on other work, so its stack can hold several whole lines of play. Only the part
/// that is used takes memory.
const STACK_BYTES: usize = 64 << 20;

/// Whether a second thread can be started, or waited for.
pub const HAS_THREADS: bool = !cfg!(target_family = "wasm");

pub struct Threads(Option<ThreadPool>);

impl Threads {
    /// How many can run at once on this machine.
    pub fn available() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn single() -> Threads {
        Threads(None)
    }

    pub fn start(count: usize) -> Result<Threads, ThreadPoolBuildError> {
        let pool = || ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
        (HAS_THREADS && count > 1).then(pool).transpose().map(Threads)
    }

    /// The test is a constant, which keeps rayon out of the page's download.
    fn pool(&self) -> Option<&ThreadPool> {
        self.0.as_ref().filter(|_| HAS_THREADS)
    }

    pub fn count(&self) -> usize {
        self.pool().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `work` where it can call [`Threads::join`].
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Runs `own` now, and `offered` on an idle thread or else afterwards. It needs more than one thread.
    pub fn join(own: impl FnOnce() + Send, offered: impl FnOnce() + Send) {
        rayon::join(own, offered);
    }

    /// Runs `own` on the calling thread, and `helper` on each of `helpers` others.
    pub fn with_helpers(&self, helpers: usize, helper: impl Fn() + Sync, own: impl FnOnce()) {
        let Some(pool) = self.pool() else { return own() };
        pool.in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| helper()));
            own();
        });
    }
}
