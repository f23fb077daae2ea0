//! Ending long work in good order when the user interrupts it.

use std::io;

use signal_hook::{consts, flag};

use super::say;
use konane::engine::Stop;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A signal that Ctrl-C, a plain `kill` and a closed terminal raise.
pub fn stop_on_signals() -> io::Result<Stop> {
    let stop = Stop::new();
    flag::register(consts::SIGINT, stop.flag())?;
    flag::register(consts::SIGTERM, stop.flag())?;
    // With no terminal there is none to close, and `nohup` must keep working.
    #[cfg(unix)]
    if io::IsTerminal::is_terminal(&io::stderr()) {
        flag::register(consts::SIGHUP, stop.flag())?;
    }
    Ok(stop)
}

pub fn exit_interrupted(how_to_resume: &str) -> ! {
    say(&format!("interrupted: {how_to_resume}"));
    std::process::exit(INTERRUPTED)
}
