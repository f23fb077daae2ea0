//! The learned evaluation. It has two models, a small [network] and [pattern] tables. Both read the board through
//! windows, whose stones index tables of weights, and both work in integers that are the same on every path.

pub mod evaluator;
pub mod file;
pub mod indexes;
pub mod margins;
pub mod network;
pub mod pattern;
pub mod scope;
mod stack;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod weights;

pub use evaluator::{Evaluator, MAX_SCORE, Model};
pub use stack::{EvalStack, Frame};
