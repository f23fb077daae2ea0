//! What a search needs of the system: threads, table memory and the time. A port changes only this module.

mod memory;

pub use memory::Memory;
