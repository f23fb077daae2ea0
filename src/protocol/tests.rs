//! Sessions driven on the test's own thread, with no stream.

use std::sync::{Arc, Mutex};

use super::{Line, Output, Session, course, open};
use crate::engine::{Limits, Options};
use crate::rules::Colour;

/// A driver that pushes one line and has it answered at once.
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
    fn output(&self) -> Output {
        let (sent, own_thread) = (Arc::clone(&self.sent), std::thread::current().id());
        Arc::new(move |text| {
            assert_eq!(std::thread::current().id(), own_thread);
            sent.lock().unwrap().push(text);
            Ok(())
        })
    }

    fn say(&mut self, text: &str) -> String {
        let line = Line { number: 1, text: text.into(), fault: None };
        self.session = self.session.take().or_else(|| open(&options(), &line, self.output()));
        let asks = self.session.as_ref().is_some_and(|session| session.input.push(line));
        if asks { self.answer() } else { String::new() }
    }

    fn answer(&mut self) -> String {
        self.is_over = self.session.as_mut().unwrap().answer_next().unwrap().is_break();
        std::mem::take(&mut *self.sent.lock().unwrap()).join("\n")
    }
}

#[test]
fn a_native_session_needs_no_thread() {
    let mut driver = Driver::default();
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
    assert_eq!(driver.say("# a comment chooses no dialect"), "");
    assert!(driver.say("ugi").ends_with("\nugiok"));
    assert_eq!(driver.say("isready"), "readyok");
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
        course::open(options, board.path(), None, Colour::Dark, limits, driver.output(), warn).ok();
    assert_eq!(driver.answer(), "A1-C1");
    assert_eq!((driver.say("H1-D1").as_str(), driver.is_over), ("", false));
    assert_eq!((driver.say("H1-F1").as_str(), driver.is_over), ("You won", true));
}
