//! The protocols of `protocol.md`, as sessions that take lines and give lines. They hold no rules and no search.
//!
//! ```
//! use konane::engine::Options;
//! use konane::protocol::Session;
//!
//! let (sender, replies) = std::sync::mpsc::channel();
//! let output = move |lines| sender.send(lines).map_err(std::io::Error::other);
//! let mut session = Session::native(Options::default(), output);
//! for (line, reply) in [("setboard xo.o. x", "=\n"), ("7 genmove", "=7 a1-c1-e1\n"), ("winner", "= dark\n")] {
//!     assert!(session.answer(line)?.is_continue());
//!     assert_eq!(replies.recv()?, reply);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod course;
mod inbox;
mod limits;
mod line;
mod native;
mod session;
#[cfg(test)]
mod tests;
mod text;
mod ugi;
mod words;

pub use self::inbox::Inbox;
pub use self::line::{Line, read_lines};
pub use self::session::Session;
