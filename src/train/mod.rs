//! Makes weights from self-play alone, for the engine's `Weights` option. It needs the `train` feature.
//!
//! ```no_run
//! use konane::engine::Stop;
//! use konane::train::{Design, Training};
//!
//! let mut training = Training::new("10".parse()?, 50_000_000);
//! training.design = Design::Network;
//! training.run("mine.weights".as_ref(), &Stop::new(), |progress| println!("{progress:?}"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod games;
mod learner;
mod target;
mod teacher;
#[cfg(test)]
mod tests;
mod training;
mod tuning;

pub use self::teacher::Teaching;
pub use self::training::{Design, Training, TrainingError, TrainingProgress};
pub use self::tuning::Tuning;
