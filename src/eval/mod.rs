//! The learned evaluation. It has two models, a small [network] and [pattern] tables. Both read the board through
//! windows, whose stones index tables of weights, and both work in integers that are the same on every path.

mod evaluator;
pub mod file;
pub mod indexes;
pub mod margins;
pub mod network;
pub mod pattern;
pub mod scale;
pub mod scope;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod weights;

#[cfg(feature = "train")]
pub use evaluator::Layout;
pub use evaluator::{EvalStack, Evaluator, Frame, MAX_SCORE, Model};
