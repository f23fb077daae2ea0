//! Exact proofs.

#[cfg(feature = "cli")]
mod answer;
pub mod book;
mod canonical;
mod estimate;
mod fact;
#[cfg(feature = "cli")]
mod jobs;
#[cfg(feature = "cli")]
mod known;
mod lookahead;
mod moves;
mod proof_table;
mod prover;
mod reserves;
pub mod result_line;
pub mod retrograde;
#[cfg(test)]
mod tests;

pub use canonical::Canonicalizer;
pub use estimate::Estimator;
pub use fact::{Fact, Solution};
pub use proof_table::ProofTable;
pub use prover::{Outcome, Prover};
#[cfg(feature = "cli")]
pub use {
    answer::Answer,
    jobs::Breadth,
    known::{KnownOpenings, Solver},
};

use crate::rules::Size;

/// The largest board on which any position is solved in a moment. The book has its first plies.
const ALWAYS_SOLVED: Size = Size::SIX_BY_SIX;

/// Whether a proof on this board is worth trying whatever its estimate.
pub fn is_always_solved(size: Size) -> bool {
    size.area() <= ALWAYS_SOLVED.area()
}
