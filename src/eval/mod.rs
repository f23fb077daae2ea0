//! The learned evaluation.
//!
//! Small rectangular windows slide over the board. The stones in a window, with one bit for whose turn it
//! is, index a table of weights, and the value of a position is the sum over all windows. Windows that are
//! images of one another, or that are equally far from the edges, share a table.

mod evaluator;
pub mod file;
pub mod layout;
pub mod spec;
mod sum;
#[cfg(test)]
mod tests;
pub mod weights;
pub mod window;

pub use evaluator::{EvalStack, Evaluator, Frame, Model};
