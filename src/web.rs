//! What the WebAssembly module exports: a session of the native protocol, one line a call.

use std::cell::RefCell;
use std::sync::Arc;

use crate::engine::Options;
use crate::platform::web;
use crate::protocol::{self, Session};

thread_local! {
    static LINE: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::new(open());
}

fn open() -> Session {
    std::panic::set_hook(Box::new(|panic| web::fail(&panic.to_string())));
    let print = |lines: String| {
        web::print(&lines);
        Ok(())
    };
    protocol::open_native(Options::default(), Arc::new(print))
}

/// Room for the host to write the next line to.
#[unsafe(no_mangle)]
extern "C" fn reserve(bytes: usize) -> *mut u8 {
    LINE.with_borrow_mut(|line| {
        line.resize(bytes, 0);
        line.as_mut_ptr()
    })
}

/// Serves that line, and prints its reply if it has one.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    web::begin_command();
    let text = LINE.take();
    SESSION.with_borrow_mut(|session| {
        for line in protocol::read_lines(&text[..]).flatten() {
            if session.input.push(line) {
                // Printing cannot fail here, and it is the host that ends the worker after `quit`.
                drop(session.answer_next());
            }
        }
    });
}
