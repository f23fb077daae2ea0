//! An engine for Kōnane, the Hawaiian jumping game.
//!
//! - [`rules`] has boards, positions, moves and games.
//! - [`notation`] reads and writes them as text.
//! - [`engine`] chooses, scores and proves moves, and [`engine::long_run`] keeps proofs that take hours.
//! - [`coach`] reviews games and sets puzzles.
//! - [`protocol`] serves a GUI or a match runner, a line at a time.
//! - [`files`] saves work so that a crash loses none.
//! - `train`, with the feature of that name, makes weights by self-play.
//!
//! With `default-features = false` it leaves out the dependencies of the `konane` program.
//!
//! ```
//! use konane::engine::{Engine, Limits, Options, Stop};
//!
//! let mut engine = Engine::new(Options::default());
//! engine.game_mut().play(&"c3".parse()?)?;
//! let report = engine.choose(&Limits::default().with_depth(4), &Stop::new(), |_| {})?;
//! let reply = report.best_move().expect("light can remove a stone");
//! assert!(engine.game().position().legal_moves().contains(&reply));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod coach;
pub mod engine;
mod eval;
pub mod files;
pub mod notation;
mod parallel;
mod platform;
pub mod protocol;
pub mod rules;
mod search;
mod solve;
#[cfg(feature = "train")]
pub mod train;
#[cfg(all(feature = "web", target_family = "wasm"))]
mod web;
