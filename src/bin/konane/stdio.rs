//! Runs a protocol session on stdin and stdout. A thread reads all the while, so `stop` is heard in a search.

use std::io::{self, BufReader, Write};
use std::thread;

use super::flags::EngineFlags;
use konane::engine::Options;
use konane::protocol::{self, Line, Session};

/// Answers commands until the input ends, in the dialect of the first one.
pub fn speak(flags: &EngineFlags) -> anyhow::Result<()> {
    let mut lines = lines();
    let is_blank = |line: &io::Result<Line>| line.as_ref().is_ok_and(Line::is_blank);
    let Some(first) = lines.find(|line| !is_blank(line)).transpose()? else { return Ok(()) };
    let (is_ugi, mut defaults) = (first.asks_for_ugi(), Options::default());
    // UGI asks for `OwnBook` to start false.
    defaults.own_book = !is_ugi;
    let options = flags.over(defaults)?;
    let session = if is_ugi { Session::ugi(options, send) } else { Session::native(options, send) };
    serve(session, std::iter::once(Ok(first)).chain(lines))
}

/// Feeds `lines` to a session until it is over. The threads end with the process, as a read cannot be interrupted.
pub fn serve(
    mut session: Session,
    mut lines: impl Iterator<Item = io::Result<Line>> + Send + 'static,
) -> anyhow::Result<()> {
    let inbox = session.inbox();
    let read = move || inbox.close(lines.try_for_each(|line| line.map(|line| _ = inbox.push(line))));
    thread::Builder::new().name("stdin".into()).spawn(read)?;
    // A silent search would never find out that its reader has gone. Elsewhere than on Unix, the next write does.
    #[cfg(unix)]
    {
        let inbox = session.inbox();
        thread::Builder::new().name("stdout".into()).spawn(move || when_unread(|| inbox.abandon()))?;
    }
    while session.answer_next()?.is_continue() {}
    Ok(())
}

pub fn lines() -> impl Iterator<Item = io::Result<Line>> + Send {
    protocol::read_lines(BufReader::new(io::stdin()))
}

/// Writes whole lines and flushes them. No other thread's text can come between them.
pub fn send(lines: String) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all((lines + "\n").as_bytes())?;
    out.flush()
}

/// Waits until the reader of stdout has gone away, and calls `then`.
#[cfg(unix)]
fn when_unread(then: impl FnOnce()) {
    use rustix::event::{PollFd, PollFlags, poll};

    let out = io::stdout();
    // With no event asked for, only a hang-up or an error ends the wait. Not every Unix reports those.
    let mut polled = [PollFd::new(&out, PollFlags::empty())];
    let outcome = rustix::io::retry_on_intr(|| poll(&mut polled, None));
    if outcome.is_ok() && polled[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
        then();
    }
}
