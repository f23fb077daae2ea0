//! What the search and the solver share in order to run on several threads and to stop on time.

mod crew;
mod memory;
pub mod table;
mod watch;

pub use crew::{Crew, Split, Worker, on_pool};
pub use memory::Memory;
pub use watch::{Stop, Watch};
