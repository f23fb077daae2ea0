//! The rules of Kōnane on every board from 1×1 to 25×25.
//!
//! ```
//! use konane::rules::{Colour, DarkCorner, Game, Opening, Position, Size};
//!
//! let start = Position::start(Size::new(8, 8)?, DarkCorner::BottomLeft, Opening::Standard);
//! let mut game = Game::new(start);
//! for text in ["a1", "a2", "c1-a1"] {
//!     game.play(&text.parse()?)?;
//! }
//! assert_eq!(game.position().turn(), Colour::Light);
//! assert_eq!(game.position().legal_moves()[0].to_string(), "a4-a2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod batch;
pub(crate) mod bitboard;
pub(crate) mod children;
mod colour;
pub(crate) mod cpu;
mod game;
pub(crate) mod grid;
mod legality;
mod mirror;
mod moves;
mod opening;
pub(crate) mod packed;
pub(crate) mod perft;
mod position;
mod size;
mod square;
pub(crate) mod symmetry;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use colour::{Colour, DarkCorner};
pub use game::Game;
pub use legality::IllegalMove;
pub use mirror::Mirror;
pub use moves::{Move, Path};
pub use opening::Opening;
pub use position::{Position, PositionError};
pub use size::{Size, SizeError};
pub use square::Square;
