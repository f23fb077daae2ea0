//! The protocols, as sessions that take lines and give lines. `protocol.md` is their manual.
//!
//! A line goes one way: it is parsed into a typed command, the command waits its turn in the inbox, and a
//! dialect carries it out on the engine and sends the reply. No dialect holds rules or search.

mod analysis;
pub mod course;
mod inbox;
mod input;
mod native;
mod session;
mod setup;
#[cfg(test)]
mod tests;
mod text;
mod ugi;
mod words;

use std::time::Duration;

pub use self::input::{Line, read_lines};
use self::session::Connection;
pub use self::session::{Output, Session};
use crate::engine::{Engine, Limits, Options};

/// The options that the dialect of the `first` command starts with. UGI asks for `OwnBook` to be false.
pub fn default_options(first: &Line) -> Options {
    Options { own_book: !ugi::is_greeting(first), ..Options::default() }
}

/// A session in the dialect of the `first` command, which is still to be pushed. A blank line opens none.
pub fn open(options: &Options, first: &Line, output: Output) -> Option<Session> {
    (!first.is_blank()).then(|| match ugi::is_greeting(first) {
        true => Session::new(ugi::Ugi::new(Engine::new(options.clone())), Connection::new(output)),
        false => open_native(options.clone(), output),
    })
}

pub fn open_native(options: Options, output: Output) -> Session {
    Session::new(native::Native::new(Engine::new(options)), Connection::new(output))
}

/// A level has its nodes, which a slow machine must be left to finish.
fn move_limits(limits: Limits, options: &Options) -> Limits {
    if options.level > 0 { limits } else { or_default_time(limits) }
}

/// With no limit at all, a search takes up to a second.
fn or_default_time(limits: Limits) -> Limits {
    if limits == Limits::default() { limits.with_time(Duration::from_secs(1)) } else { limits }
}
