//! Messages on stderr, and errors in the command line.

use std::io::{self, Write};

use clap::Error;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use konane::notation::{excerpt, printable};

/// Writes a line to stderr. Work goes on whether or not anyone reads it, where `eprintln` would panic.
/// It may quote other programs and their files, so nothing in it can steer the terminal.
pub fn say(text: &str) {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    writeln!(io::stderr(), "{}", lines.join("\n")).ok();
}

/// clap quotes an argument as it is, and a file name from a glob may hold escapes for a terminal.
pub fn made_plain(mut error: Error) -> Error {
    let is_odd = |text: &str| text.chars().any(|c| !c.is_ascii_graphic() && c.escape_debug().len() > 1);
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
        if let Some(ContextValue::String(text)) = error.get(kind)
            && is_odd(text)
        {
            error.insert(kind, ContextValue::String(excerpt(text)));
            // A tip would quote it again.
            error.remove(ContextKind::Suggested);
        }
    }
    error
}

/// Exits as clap does, for a mistake that it cannot see.
pub fn refuse(reason: &str) -> ! {
    Error::raw(ErrorKind::ArgumentConflict, format!("{reason}\n")).exit()
}
