//! Stdout, which several threads write to.

use std::io::{self, Write};

/// Writes whole lines and flushes them. No other thread's text can come between them.
pub fn send(lines: impl Into<String>) -> io::Result<()> {
    let mut text = lines.into();
    text.push('\n');
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Calls `then` from another thread once the reader of stdout has gone away. A silent search would
/// otherwise never find out.
#[cfg(unix)]
pub fn when_unread(then: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};

    let watch = move || {
        let out = io::stdout();
        // With no event asked for, only a hang-up or an error ends the wait. Not every Unix reports those.
        let mut watched = [PollFd::new(&out, PollFlags::empty())];
        let polled = rustix::io::retry_on_intr(|| poll(&mut watched, None));
        if polled.is_ok() && watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
            then();
        }
    };
    std::thread::Builder::new().name("stdout".into()).spawn(watch).map(drop)
}

/// Here only the next write finds out that the reader of stdout has gone away.
#[cfg(not(unix))]
pub fn when_unread(_then: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Ok(())
}
