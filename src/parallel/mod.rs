//! What the search and the solver share in order to run on several threads and to stop on time.

mod claims;
mod control;
pub mod table;
mod workers;

pub use claims::Claims;
pub use control::{Budget, SearchControl, SearchHandle, Stop, lock};
pub use workers::{SplitPoint, Worker, WorkerPool};
