//! Pattern tables.
//!
//! Small rectangular windows slide over the board. The stones in a window, with one bit for whose turn it
//! is, index a table of weights, and the value of a position is the sum over all windows. Windows that are
//! images of one another, or that are equally far from the edges, share a table.

mod evaluator;
mod layout;
pub mod spec;
mod sum;
mod weights;
pub mod window;

pub use evaluator::Patterns;
pub use layout::PatternLayout;
pub use weights::PatternWeights;
