//! Exact proofs, and the files that keep them.

mod answer;
mod book;
mod canonical;
mod checkpoint;
mod estimate;
mod facts;
mod guide;
mod jobs;
mod known;
mod lookahead;
mod moves;
mod plan;
mod progress;
mod proof_file;
mod proof_table;
mod prover;
mod recorder;
mod reserves;
mod result_line;
mod retrograde;
mod root;
mod store;
mod strategy;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Solution};
pub use book::{Book, BookBuilder};
pub use canonical::Canonicalizer;
pub use checkpoint::write_checkpoint;
pub use estimate::Estimator;
pub use facts::{Facts, Hit};
pub use guide::{Advice, Guide, Question};
pub use jobs::Breadth;
pub use known::{Contradiction, KnownResults, Trust};
pub use proof_file::{BookFile, ProofFile};
pub use proof_table::ProofTable;
pub use prover::{Event, Outcome, Prover};
pub use recorder::{Ledger, Observer, Pulse, Recorder, Watcher};
#[cfg(feature = "train")]
pub use reserves::has_decisive_move;
pub use reserves::untouchable;
pub use result_line::{ProofMark, ResultLine};
pub use store::{Fact, FactStore, Source};
pub use strategy::{Extent, Strategy};

use crate::rules::Size;

/// The largest board on which any position is solved in a moment. The book has its first plies.
const ALWAYS_SOLVED: Size = Size::SIX_BY_SIX;

/// Whether a proof on this board is worth trying whatever its estimate.
pub fn is_always_solved(size: Size) -> bool {
    size.area() <= ALWAYS_SOLVED.area()
}
