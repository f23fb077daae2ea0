//! Kōnane as text. The types of [`rules`](crate::rules) parse with `FromStr` and print with `Display`.
//!
//! Input may be in any letter case and is read as people type it. Output has one form. For text from elsewhere,
//! [`Lines`] reads any file or pipe in bounded memory, and [`excerpt`], [`printable`] and [`json`] make it safe to show.
//!
//! ```
//! use konane::rules::{Path, Position, Size};
//!
//! assert_eq!("8".parse::<Size>()?.to_string(), "8x8");
//! assert_eq!("A3 x A5".parse::<Path>()?.to_string(), "a3-a5");
//! assert_eq!("OX2/xoxo black".parse::<Position>()?.to_string(), "ox../xoxo x");
//! # Ok::<(), konane::notation::ParseError>(())
//! ```

mod error;
mod fen;
mod grid;
pub mod json;
mod lines;
mod list;
mod moves;
mod notes;
mod reader;
mod record;
#[cfg(test)]
mod tests;

pub(crate) use error::is_steering;
pub use error::{ParseError, excerpt, printable};
pub use fen::Diagram;
pub(crate) use lines::BAD_BYTES;
pub use lines::{LineError, Lines};
pub(crate) use list::{read_moves, read_setup};
pub use reader::{RecordError, Records};
pub use record::Record;
