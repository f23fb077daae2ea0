//! Exact proofs.

#[cfg(feature = "cli")]
mod answer;
mod book;
mod canonical;
mod estimate;
mod fact;
mod facts;
mod guide;
#[cfg(feature = "cli")]
mod jobs;
#[cfg(feature = "cli")]
mod known;
mod lookahead;
mod moves;
mod progress;
mod proof_table;
mod prover;
mod reserves;
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program reads results"))]
mod result_line;
#[cfg(feature = "cli")]
mod retrograde;
mod root;
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program fills a store"))]
mod store;
#[cfg(feature = "cli")]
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
#[cfg(feature = "cli")]
pub use reserves::has_decisive_move;
#[cfg(feature = "protocol")]
pub use reserves::untouchable;
pub use result_line::ResultLine;
pub use store::FactStore;
#[cfg(feature = "cli")]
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
