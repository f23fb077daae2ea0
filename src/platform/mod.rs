//! What a search needs of the system: threads, table memory, weights and books, and the time. It is all that differs
//! in a browser.

mod asset;
#[cfg(not(target_family = "wasm"))]
mod memory;
mod threads;
#[cfg(target_family = "wasm")]
pub mod web;

pub use asset::Asset;
pub(crate) use asset::asset;
pub use threads::{HAS_THREADS, Threads};
#[cfg(target_family = "wasm")]
pub use web::{Instant, Memory, is_stopped_by_host};
#[cfg(not(target_family = "wasm"))]
pub use {memory::Memory, std::time::Instant};

/// Only WebAssembly has a host.
#[cfg(not(target_family = "wasm"))]
#[inline]
pub fn is_stopped_by_host() -> bool {
    false
}
