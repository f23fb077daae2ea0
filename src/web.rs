//! What the WebAssembly module exports: a session of the native protocol, one line a call.

use std::cell::RefCell;

use crate::engine::Options;
use crate::platform::web;
use crate::protocol::Session;

thread_local! {
    static LINE: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::new(open());
}

fn open() -> Session {
    std::panic::set_hook(Box::new(|panic| web::fail(&panic.to_string())));
    Session::native(Options::default(), |lines| {
        web::print(&lines);
        Ok(())
    })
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
    // Printing cannot fail here, and it is the host that ends the worker after `quit`.
    SESSION.with_borrow_mut(|session| drop(session.answer(LINE.take())));
}
