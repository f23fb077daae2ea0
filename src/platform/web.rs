//! The system, as a WebAssembly module sees it: a few functions of its host, `scripts/web/worker.js`.

use std::cell::Cell;
use std::io;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

/// Asking the host for a stop can take a millisecond.
const STOP_INTERVAL: Duration = Duration::from_millis(20);

mod host {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// In milliseconds.
        pub safe fn now() -> f64;
        pub safe fn is_stopped() -> bool;
        pub safe fn print(text: *const u8, length: usize);
        pub safe fn fail(text: *const u8, length: usize);
        /// Fills all of the buffer with the named file, if the host has that.
        pub fn load(name: *const u8, name_length: usize, buffer: *mut u8, length: usize) -> bool;
    }
}

thread_local! {
    /// When the host was last asked, and its answer.
    static STOP: Cell<(Instant, bool)> = Cell::new((Instant::now(), false));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Instant {
        Instant(Duration::from_micros((host::now() * 1e3) as u64))
    }

    pub fn elapsed(&self) -> Duration {
        Instant::now().saturating_duration_since(*self)
    }

    pub fn saturating_duration_since(&self, earlier: Instant) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

/// The stop of an earlier command does not hold for this one.
pub fn begin_command() {
    STOP.set((Instant::now(), false));
}

/// With no second thread to raise a signal, the search asks whether the host wants the current command to end.
pub fn is_stopped_by_host() -> bool {
    let (asked, stopped) = STOP.get();
    if !stopped && asked.elapsed() >= STOP_INTERVAL {
        STOP.set((Instant::now(), host::is_stopped()));
    }
    STOP.get().1
}

pub fn print(text: &str) {
    host::print(text.as_ptr(), text.len());
}

pub fn fail(text: &str) {
    host::fail(text.as_ptr(), text.len());
}

/// Weights or a book, if the host has downloaded them.
pub(super) fn load(name: &str, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    // SAFETY: the host writes `length` bytes, which the buffer has.
    unsafe { host::load(name.as_ptr(), name.len(), bytes.as_mut_ptr(), length) }.then_some(bytes)
}

/// Zeroed words. No system hands out pages of zeros here, so only those that are asked for are written.
pub struct Memory {
    words: Vec<AtomicU64>,
    count: usize,
}

impl Memory {
    pub fn new(mebibytes: usize) -> io::Result<Memory> {
        let (mut words, count) = (Vec::new(), mebibytes.saturating_mul(1 << 17));
        words.try_reserve_exact(count)?;
        Ok(Memory { words, count })
    }

    pub fn is_available(mebibytes: usize) -> bool {
        Memory::new(mebibytes).is_ok()
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.words(usize::MAX);
    }

    /// The first words, up to `most` of them.
    pub fn words(&mut self, most: usize) -> &[AtomicU64] {
        let count = most.min(self.count);
        self.words.resize_with(count.max(self.words.len()), AtomicU64::default);
        &self.words[..count]
    }
}
