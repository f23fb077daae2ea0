//! The signal that ends a match.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Raised to end a match. The games in progress are dropped.
#[derive(Clone, Default)]
pub struct Halt(Arc<AtomicBool>);

impl Halt {
    /// One that Ctrl-C, a plain `kill` and a closed terminal raise.
    pub fn on_signals() -> io::Result<Halt> {
        use signal_hook::{consts, flag};
        let halt = Halt::default();
        flag::register(consts::SIGINT, halt.0.clone())?;
        flag::register(consts::SIGTERM, halt.0.clone())?;
        // With no terminal there is none to close, and `nohup` must keep working.
        #[cfg(unix)]
        if io::IsTerminal::is_terminal(&io::stderr()) {
            flag::register(consts::SIGHUP, halt.0.clone())?;
        }
        Ok(halt)
    }

    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
