//! Alpha-beta search, split at the root and below it.

pub mod classic;
mod clock;
pub mod deepening;
pub mod handover;
mod limits;
mod report;
pub mod root;
mod score;
pub mod strong;
#[cfg(test)]
mod tests;
mod tree;

pub use clock::{Budget, Clock};
pub use limits::Limits;
pub use report::{Line, Report, Score};
