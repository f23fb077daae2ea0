//! What a search needs of the system: threads, table memory and the time. A port changes only this module.

mod memory;
mod threads;

pub use std::time::Instant;

pub use memory::Memory;
pub use threads::Threads;
