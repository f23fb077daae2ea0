//! The table memory, and whose entries it holds.
//!
//! A fresh page costs more to touch than a small search does to run. So the tables use only as much of the
//! memory as the longest search so far has called for. Growing moves nothing: a slot holds its whole position,
//! so an entry that is left in the wrong bucket is only a miss.

use std::io;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use super::{Options, Style};
use crate::platform::Memory;
use crate::rules::Size;

/// One huge page.
const MIN_BYTES: u64 = 2 << 20;
/// Several times what one thread of a search stores.
const BYTES_PER_MICROSECOND: u64 = 128;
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

/// How much a search is expected to do.
#[derive(Clone, Copy)]
pub enum Workload {
    /// The time of all its threads together.
    Time(Duration),
    Nodes(u64),
    Unbounded,
}

impl Workload {
    fn table_words(self) -> usize {
        let bytes = match self {
            Workload::Time(time) => time.as_micros() * u128::from(BYTES_PER_MICROSECOND),
            Workload::Nodes(nodes) => u128::from(nodes) * u128::from(BYTES_PER_NODE),
            Workload::Unbounded => return usize::MAX,
        };
        // Powers of two make growth rare, as it strands most entries.
        usize::try_from(bytes.max(MIN_BYTES.into()).next_power_of_two() / 8).unwrap_or(usize::MAX)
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
    pub mebibytes: usize,
    contents: Contents,
    words_in_use: usize,
}

impl Tables {
    pub fn new(mebibytes: usize) -> io::Result<Tables> {
        Ok(Tables {
            memory: Memory::new(mebibytes)?,
            mebibytes,
            contents: Contents::Untouched,
            words_in_use: 0,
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
            (self.contents, self.words_in_use) = (Contents::Cleared, usize::MAX);
        }
    }

    pub fn words(&mut self, owner: TableOwner, workload: Workload) -> &[AtomicU64] {
        debug_assert!(self.suits(owner));
        (self.contents, self.words_in_use) =
            (Contents::Entries(owner), self.words_in_use.max(workload.table_words()));
        self.memory.words(self.words_in_use)
    }
}
