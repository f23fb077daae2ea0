//! Alpha-beta search. `deepening` runs the iterations, `root` searches the root's moves, and a style, `classic`
//! or `strong`, searches below them. `handover` shares `strong`'s time with the solver, and `guide` advises it.

mod classic;
mod clock;
mod deepening;
#[cfg(feature = "train")]
mod fixed_depth;
mod guide;
mod handover;
mod level;
mod random;
mod report;
mod reporter;
mod request;
mod root;
mod root_results;
mod score;
mod strong;
#[cfg(test)]
mod tests;
mod tree;

pub use classic::Classic;
pub use clock::budget;
#[cfg(feature = "train")]
pub use fixed_depth::FixedDepth;
pub use guide::StrongGuide;
pub use handover::Handover;
pub use level::Level;
pub use random::random_lines;
pub(crate) use report::win_chance;
pub use report::{Line, Report, Score};
pub use reporter::{Progress, Reporter};
pub use request::{Clock, Limits, SearchRequest};
pub use root::root_moves;
pub use strong::{Forecasts, Strong};
pub use tree::SearchContext;
