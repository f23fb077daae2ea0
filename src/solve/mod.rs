//! Exact proofs.

pub mod book;
mod canonical;
mod estimate;
mod lookahead;
mod moves;
mod proofs;
mod prover;
mod reserves;
pub mod retrograde;
#[cfg(test)]
mod tests;

pub use canonical::Canonicalizer;
pub use estimate::Estimator;
pub use proofs::Proofs;
pub use prover::Prover;
