//! Exact proofs.

mod answer;
mod book;
mod canonical;
mod estimate;
mod fact;
mod facts;
mod guide;
mod jobs;
mod known;
mod lookahead;
mod moves;
mod progress;
mod proof_table;
mod prover;
mod reserves;
mod result_line;
mod retrograde;
mod root;
mod store;
mod strategy;
#[cfg(test)]
mod tests;

pub use book::Book;
pub use canonical::Canonicalizer;
pub use estimate::Estimator;
pub use fact::{Fact, Solution, Source};
pub use facts::{Facts, Verdict};
pub use guide::{Advice, Guide, Question};
pub use proof_table::ProofTable;
pub use prover::{Event, Outcome, Prover};
pub use reserves::has_decisive_move;
pub use reserves::untouchable;
pub use result_line::ResultLine;
pub use store::FactStore;
pub use {
    answer::Answer,
    book::BookBuilder,
    jobs::Breadth,
    known::{Contradiction, KnownResults},
    result_line::ProofMark,
    strategy::{Extent, Strategy},
};

use crate::rules::Size;

/// The largest board on which any position is solved in a moment. The book has its first plies.
const ALWAYS_SOLVED: Size = Size::SIX_BY_SIX;

/// Whether a proof on this board is worth trying whatever its estimate.
pub fn is_always_solved(size: Size) -> bool {
    size.area() <= ALWAYS_SOLVED.area()
}
