//! Alpha-beta search, split at the root and below it.

mod classic;
mod clock;
mod context;
mod deepening;
mod handover;
mod limits;
mod report;
mod reporter;
mod request;
mod root;
mod score;
mod strong;
#[cfg(test)]
mod tests;
mod tree;
mod verdicts;

pub use classic::Classic;
pub use clock::{Clock, budget};
pub use context::SearchContext;
pub use handover::Handover;
pub use limits::Limits;
pub use report::{Line, Report, Score};
pub use reporter::{Progress, Reporter};
pub use request::SearchRequest;
pub use root::root_moves;
pub use strong::Strong;
