//! What the search and the solver share in order to run on several threads and to stop on time.

mod control;
pub mod table;
mod workers;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use control::{Budget, SearchControl, SearchHandle, Stop};
pub use workers::{SplitPoint, Worker, WorkerPool};

/// Ignores poisoning: the panic that caused it reaches the caller of the search anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
