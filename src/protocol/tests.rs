//! Sessions driven on the test's own thread, with no stream.

use std::io;
use std::sync::{Arc, Mutex};

use super::{Session, read_lines};
use crate::engine::{Limits, Options};
use crate::rules::Colour;

/// A driver that has each line answered at once.
#[derive(Default)]
struct Driver {
    session: Option<Session>,
    sent: Arc<Mutex<Vec<String>>>,
    is_over: bool,
}

fn options() -> Options {
    Options { threads: 1, hash: 1, ..Options::default() }
}

impl Driver {
    fn output(&self) -> impl Fn(String) -> io::Result<()> + use<> {
        let (sent, own_thread) = (Arc::clone(&self.sent), std::thread::current().id());
        move |text| {
            assert_eq!(std::thread::current().id(), own_thread);
            sent.lock().unwrap().push(text);
            Ok(())
        }
    }

    fn say(&mut self, text: &str) -> String {
        self.is_over = self.session.as_mut().unwrap().answer(text).unwrap().is_break();
        self.heard()
    }

    fn heard(&mut self) -> String {
        std::mem::take(&mut *self.sent.lock().unwrap()).join("\n")
    }
}

#[test]
fn only_a_greeting_asks_for_ugi() {
    let lines = read_lines(&b"ugi\n UCI # why\n# ugi\nuginewgame"[..]);
    assert_eq!(
        lines.map(|line| line.unwrap().asks_for_ugi()).collect::<Vec<_>>(),
        [true, true, false, false]
    );
}

#[test]
fn a_native_session_needs_no_thread() {
    let mut driver = Driver::default();
    driver.session = Some(Session::native(options(), driver.output()));
    for (line, reply) in [
        ("# ugi", ""),
        ("7 setboard xo.o. x", "=7\n"),
        ("", ""),
        ("stop", "=\n"),
        ("genmove", "= a1-c1-e1\n"),
        ("ugi", "? unknown command: ugi works only as the first command\n"),
        ("winner", "= dark\n"),
    ] {
        assert_eq!((driver.say(line).as_str(), driver.is_over), (reply, false), "{line}");
    }
    assert_eq!((driver.say("quit").as_str(), driver.is_over), ("=\n", true));
}

#[test]
fn a_ugi_session_needs_no_thread() {
    let mut driver = Driver::default();
    driver.session = Some(Session::ugi(options(), driver.output()));
    assert_eq!(driver.say("# a comment"), "");
    assert!(driver.say("ugi").ends_with("\nugiok"));
    assert_eq!(driver.say("isready"), "readyok");
    assert!(driver.say("what").starts_with("info string error in line 4: unknown command"));
    assert_eq!(driver.say("position fen xo.o. x"), "");
    let searched = driver.say("go depth 2");
    assert!(searched.starts_with("info depth ") && searched.ends_with("\nbestmove a1-c1-e1"), "{searched}");
    assert_eq!((driver.say("query p1turn").as_str(), driver.is_over), ("response true", false));
    assert_eq!((driver.say("quit").as_str(), driver.is_over), ("", true));
}

#[test]
fn a_course_session_moves_first_and_needs_no_thread() {
    let board = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&board, "BWOOOOBW\n").unwrap();
    let (mut driver, options) = (Driver::default(), Options { size: "8x1".parse().unwrap(), ..options() });
    let limits = Limits::default().with_depth(1);
    let warn = |reason: &str| assert!(reason.starts_with("error in line 1: illegal move"), "{reason}");
    driver.session =
        Session::course(options, board.path(), None, Colour::Dark, limits, driver.output(), warn).ok();
    assert!(driver.session.as_mut().unwrap().answer_next().unwrap().is_continue());
    assert_eq!(driver.heard(), "A1-C1");
    assert_eq!((driver.say("H1-D1").as_str(), driver.is_over), ("", false));
    assert_eq!((driver.say("H1-F1").as_str(), driver.is_over), ("You won", true));
}
