//! An engine for Kōnane, the Hawaiian jumping game.
//!
//! - [`rules`] has boards, positions, moves and games.
//! - [`notation`] reads and writes them as text.
//! - [`engine`] chooses, scores and proves moves.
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

#![cfg_attr(
    all(feature = "protocol", not(feature = "cli")),
    allow(dead_code, unused_imports, reason = "the WebAssembly module needs only a part of the program")
)]

pub mod engine;
mod eval;
mod files;
pub mod notation;
mod parallel;
mod platform;
pub mod rules;
mod search;
mod solve;

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "protocol")]
mod coach;
#[cfg(feature = "protocol")]
mod protocol;
#[cfg(feature = "cli")]
mod train;
#[cfg(all(feature = "web", target_family = "wasm"))]
mod web;

/// The way in for `main.rs`, and no part of the API. The program lives here so that nothing else that it needs
/// has to be public.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_program;
