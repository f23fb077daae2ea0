//! Ending long work in good order when the user interrupts it.

use std::io;

use signal_hook::{consts, flag};

use super::say;
use konane::engine::Stop;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A signal that Ctrl-C, Ctrl-\\, a plain `kill` and a closed terminal raise.
pub fn stop_on_signals() -> io::Result<Stop> {
    let stop = Stop::new();
    for &signal in consts::TERM_SIGNALS {
        flag::register(signal, stop.flag())?;
    }
    #[cfg(unix)]
    if !is_under_nohup() {
        flag::register(consts::SIGHUP, stop.flag())?;
    }
    Ok(stop)
}

#[cfg(unix)]
fn is_under_nohup() -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

pub fn exit_interrupted(how_to_resume: &str) -> ! {
    say(&format!("interrupted: {how_to_resume}"));
    std::process::exit(INTERRUPTED)
}
