//! Exact proofs.

pub mod book;
mod estimate;
mod keys;
mod lookahead;
mod moves;
mod proofs;
mod prover;
mod reserves;
pub mod retrograde;
#[cfg(test)]
mod tests;

pub use estimate::Estimator;
pub use keys::Keys;
pub use proofs::Proofs;
pub use prover::Prover;
