//! The table memory, and whose entries it holds.
//!
//! A fresh page costs more to touch than a small search does to run. So the tables use only as much of the
//! memory as the longest search so far has called for. Growing moves nothing: a slot holds its whole position,
//! so an entry that is left in the wrong bucket is only a miss.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Options, Style};
use crate::platform::{Instant, Memory};
use crate::rules::Size;
use crate::search::Forecasts;

/// One huge page.
const LEAST_WORDS: usize = (2 << 20) / 8;
/// The smallest page of any system.
const PAGE_WORDS: usize = 4096 / 8;
/// A search starts once this part of its time has gone into fresh pages.
const TOUCHING_PART: u32 = 16;
/// Several times what one thread of a search stores.
const BYTES_PER_SECOND: f64 = 128e6;
/// Allows for a proof that is several times larger than expected.
const BYTES_PER_NODE: u64 = 32;

/// What the entries were made for. They are of no use under other settings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TableOwner {
    size: Size,
    style: Style,
    own_book: bool,
}

impl TableOwner {
    pub fn new(options: &Options, size: Size) -> TableOwner {
        TableOwner { size, style: options.style, own_book: options.own_book }
    }
}

/// How much a search is expected to store, and how long it may take.
#[derive(Clone, Copy)]
pub struct Workload {
    bytes: u64,
    time: Option<Duration>,
}

impl Workload {
    pub const NONE: Workload = Workload { bytes: 0, time: None };
    pub const UNBOUNDED: Workload = Workload { bytes: u64::MAX, time: None };

    pub fn search(time: Duration, threads: usize) -> Workload {
        let bytes = time.as_secs_f64() * threads as f64 * BYTES_PER_SECOND;
        Workload { bytes: bytes as u64, time: Some(time) }
    }

    pub fn proof(nodes: u64, time: Option<Duration>) -> Workload {
        Workload { bytes: nodes.saturating_mul(BYTES_PER_NODE), time }
    }

    fn words(self) -> usize {
        // Powers of two make growth rare, as it strands most entries.
        let words = usize::try_from(self.bytes / 8).ok().and_then(usize::checked_next_power_of_two);
        words.unwrap_or(usize::MAX).max(LEAST_WORDS)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    /// Zeroes, on pages that the system has yet to provide.
    Untouched,
    Cleared,
    Entries(TableOwner),
    /// Entries that no search may use.
    Stale,
}

pub struct Tables {
    memory: Memory,
    forecasts: Forecasts,
    pub mebibytes: usize,
    contents: Contents,
    words_wanted: usize,
    /// So many of the first words are known to have their pages.
    words_touched: usize,
}

impl Tables {
    pub fn new(mebibytes: usize) -> io::Result<Tables> {
        Ok(Tables {
            memory: Memory::new(mebibytes)?,
            forecasts: Forecasts::large(),
            mebibytes,
            contents: Contents::Untouched,
            words_wanted: 0,
            words_touched: 0,
        })
    }

    /// Whether they can serve without being cleared.
    pub fn suits(&self, owner: TableOwner) -> bool {
        [Contents::Untouched, Contents::Cleared, Contents::Entries(owner)].contains(&self.contents)
    }

    pub fn forget(&mut self) {
        if let Contents::Entries(_) = self.contents {
            self.contents = Contents::Stale;
        }
    }

    /// Clears them and touches every page, unless they hold entries that `owner` can use.
    pub fn prepare(&mut self, owner: TableOwner) {
        if self.contents == Contents::Untouched || !self.suits(owner) {
            self.memory.clear();
            self.forecasts = Forecasts::large();
            (self.contents, self.words_wanted, self.words_touched) =
                (Contents::Cleared, usize::MAX, usize::MAX);
        }
    }

    pub fn lend(&mut self, owner: TableOwner, workload: Workload) -> (&[AtomicU64], &Forecasts) {
        debug_assert!(self.suits(owner));
        (self.contents, self.words_wanted) =
            (Contents::Entries(owner), self.words_wanted.max(workload.words()));
        let words = workload.time.map_or(self.words_wanted, |time| self.touch(time));
        (self.memory.words(words), &self.forecasts)
    }

    /// Brings in the pages that a search has `time` for, and returns how many words it may use.
    fn touch(&mut self, time: Duration) -> usize {
        // On a busy or virtual machine the pages alone can outlast the search, which would end at its first plies.
        let (started, wanted) = (Instant::now(), self.words_wanted.min(self.mebibytes << 17));
        while self.words_touched < wanted
            && (self.words_touched == 0 || started.elapsed() < time / TOUCHING_PART)
        {
            let end = self.words_touched + LEAST_WORDS;
            // Only a write brings a page in, and this one leaves any entry as it is.
            let fresh = self.memory.words(end)[self.words_touched..].iter().step_by(PAGE_WORDS);
            fresh.for_each(|word| _ = word.fetch_or(std::hint::black_box(0), Relaxed));
            self.words_touched = end;
        }
        if self.words_touched < wanted { 1 << self.words_touched.ilog2() } else { wanted }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timed_search_gets_only_the_pages_that_there_is_time_to_touch() {
        let (mut tables, owner) =
            (Tables::new(9).unwrap(), TableOwner::new(&Options::default(), Size::SIX_BY_SIX));
        let mut mebibytes = |time| tables.lend(owner, Workload::proof(u64::MAX, time)).0.len() >> 17;
        let (hurried, leisurely) = (Some(Duration::ZERO), Some(Duration::MAX));
        assert_eq!([hurried, None, hurried, leisurely, hurried].map(&mut mebibytes), [2, 9, 2, 9, 9]);
    }

    #[test]
    fn touching_keeps_the_entries() {
        let (mut tables, owner) =
            (Tables::new(8).unwrap(), TableOwner::new(&Options::default(), Size::SIX_BY_SIX));
        tables.lend(owner, Workload::UNBOUNDED).0.iter().for_each(|word| word.store(7, Relaxed));
        let (words, _) = tables.lend(owner, Workload::search(Duration::MAX, 1));
        assert_eq!(words.iter().filter(|word| word.load(Relaxed) == 7).count(), 8 << 17);
    }
}
