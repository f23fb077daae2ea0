//! The table memory, and what its contents are good for.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Options, Style};
use crate::parallel::table::{EntryKind, Table};
use crate::platform::Memory;
use crate::rules::Size;
use crate::rules::bitboard::with_words;

/// To bring in every page of fresh memory can take longer than a small proof. So proofs start in a corner of
/// this many words, and spread out after this many nodes.
const CORNER_WORDS: usize = 1 << 20;
const CORNER_NODES: u64 = 600_000;

/// What entries are good for.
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Untouched,
    Cleared,
    Entries(TableOwner),
    Stale,
}

pub struct Tables {
    memory: Memory,
    pub mebibytes: usize,
    contents: Contents,
    /// The nodes that proofs may still take in the corner. At 0 the entries are spread over all the memory.
    corner_nodes: u64,
}

impl Tables {
    pub fn new(mebibytes: usize) -> io::Result<Tables> {
        let mut memory = Memory::new(mebibytes)?;
        let corner_nodes = if memory.words().len() > CORNER_WORDS { CORNER_NODES } else { 0 };
        Ok(Tables { memory, mebibytes, contents: Contents::Untouched, corner_nodes })
    }

    /// Whether they can serve without being cleared.
    pub fn suit(&self, purpose: TableOwner) -> bool {
        [Contents::Untouched, Contents::Cleared, Contents::Entries(purpose)].contains(&self.contents)
    }

    pub fn forget(&mut self) {
        if let Contents::Entries(_) = self.contents {
            self.contents = Contents::Stale;
        }
    }

    /// Makes them suit, and brings in their pages.
    pub fn prepare(&mut self, purpose: TableOwner, age: u8) {
        if self.contents == Contents::Untouched || !self.suit(purpose) {
            self.memory.clear();
            self.contents = Contents::Cleared;
        }
        self.spread(age);
    }

    /// The words that are in use. The tables must suit.
    pub fn words(&mut self, purpose: TableOwner) -> &[AtomicU64] {
        self.contents = Contents::Entries(purpose);
        let words = self.memory.words();
        if self.corner_nodes > 0 { &words[..CORNER_WORDS] } else { words }
    }

    /// The nodes that a proof may take before it is to be charged and started again.
    pub fn allowance(&self) -> u64 {
        if self.corner_nodes > 0 { self.corner_nodes } else { u64::MAX }
    }

    pub fn charge(&mut self, nodes: u64, age: u8) {
        if nodes < self.corner_nodes { self.corner_nodes -= nodes } else { self.spread(age) }
    }

    /// Moves any proofs in the corner to their places in the whole memory.
    pub fn spread(&mut self, age: u8) {
        if let (1.., Contents::Entries(TableOwner { size, .. })) =
            (std::mem::take(&mut self.corner_nodes), self.contents)
        {
            let words = self.memory.words();
            let corner: Vec<_> =
                words[..CORNER_WORDS].iter().map(|word| AtomicU64::new(word.load(Relaxed))).collect();
            words[..CORNER_WORDS].iter().for_each(|word| word.store(0, Relaxed));
            with_words!(size, N => {
                let [old, new] = [&corner[..], words].map(|words| Table::<N>::new(words, age, EntryKind::Proof));
                old.entries().for_each(|(state, entry)| new.store(state, entry));
            });
        }
    }
}
