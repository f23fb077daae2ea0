//! The transposition table, shared by all threads without locks.
//!
//! A slot is a header word and the position's whole bitboard, so a hit is never another position:
//!
//! ```text
//! 63      48 47    32 31   24 23 19 18   17   16     15   14   0
//! [sequence] [value]  [depth] [age] [bound] [kind]  [side] [move]
//! ```
//!
//! The sequence number guards against torn entries. A writer makes it odd, writes the stones, and makes it
//! even again. A reader takes a slot only if the header was even and is unchanged after it has read the
//! stones. Nobody waits: a writer that meets another drops its entry, and a reader reports a miss.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use crate::rules::cpu::{Cpu, prefetch};
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;

const LINE_WORDS: usize = 8;
const SEQUENCE_STEP: u64 = 1 << 48;
const AGES: u8 = 32;

/// The search and the solver compete for the same slots, but never see one another's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Search = 0,
    Proof = 1,
}

/// How a value relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtLeast = 1,
    AtMost = 2,
    Exact = 3,
}

impl Bound {
    /// What a search with the window `alpha..beta` knows when it returns `value`.
    #[inline]
    pub fn of(value: i32, alpha: i32, beta: i32) -> Bound {
        match value {
            _ if value >= beta => Bound::AtLeast,
            _ if value <= alpha => Bound::AtMost,
            _ => Bound::Exact,
        }
    }

    /// Whether a value with this bound is a full answer for the window `alpha..beta`.
    #[inline]
    pub fn settles(self, value: i32, alpha: i32, beta: i32) -> bool {
        self as u8 & Bound::of(value, alpha, beta) as u8 == Bound::of(value, alpha, beta) as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub value: i32,
    pub bound: Bound,
    pub depth: i32,
    pub mv: PackedMove,
}

/// Memory for a small table that is apart from the engine's own.
pub fn zeroed_words(count: usize) -> Vec<AtomicU64> {
    bytemuck::zeroed_vec(count)
}

#[derive(Clone, Copy)]
pub struct Table<'a, const N: usize> {
    words: &'a [AtomicU64],
    buckets: usize,
    age: u8,
    kind: EntryKind,
}

impl<'a, const N: usize> Table<'a, N> {
    /// The slots that a position may use. Each further cache line costs more than it saves.
    const WAYS: usize = if N <= 2 { 4 } else { 2 };
    const BUCKET: usize = Self::WAYS * (N + 1);

    /// `words` must be zeroed, or last used for this board and style. `age` counts searches.
    pub fn new(words: &'a [AtomicU64], age: u8, kind: EntryKind) -> Self {
        Table { words, buckets: words.len() / Self::BUCKET, age: age % AGES, kind }
    }

    #[inline(always)]
    fn bucket(&self, state: State<N>) -> &'a [AtomicU64] {
        let index = ((u128::from(state.stones.hash()) * self.buckets as u128) >> 64) as usize;
        &self.words[index * Self::BUCKET..][..Self::BUCKET]
    }

    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, state: State<N>) {
        let bucket = self.bucket(state);
        for line in 0..Self::BUCKET.div_ceil(LINE_WORDS) {
            prefetch(cpu, &bucket[line * LINE_WORDS]);
        }
    }

    #[inline]
    fn tag(&self, state: State<N>) -> u64 {
        (self.kind as u64) << 1 | state.side as u64
    }

    #[inline(always)]
    fn holds(&self, slot: &[AtomicU64], header: u64, state: State<N>) -> bool {
        (0..N).all(|i| slot[i + 1].load(Relaxed) == state.stones.0[i]) && header >> 15 & 3 == self.tag(state)
    }

    #[inline(always)]
    pub fn probe(&self, state: State<N>) -> Option<Entry> {
        for slot in self.bucket(state).chunks_exact(N + 1) {
            let header = slot[0].load(Acquire);
            if self.holds(slot, header, state) {
                fence(Acquire);
                let intact = header & SEQUENCE_STEP == 0 && slot[0].load(Relaxed) == header;
                let bound = match header >> 17 & 3 {
                    1 if intact => Bound::AtLeast,
                    2 if intact => Bound::AtMost,
                    3 if intact => Bound::Exact,
                    _ => return None,
                };
                let (value, depth) = (i32::from((header >> 32) as i16), i32::from((header >> 24) as u8));
                return Some(Entry {
                    value,
                    bound,
                    depth,
                    mv: PackedMove(header as u16 & PackedMove::NONE.0),
                });
            }
        }
        None
    }

    /// Replaces the position's own entry, or else the shallowest, counting those of earlier searches as
    /// shallower.
    #[inline(always)]
    pub fn store(&self, state: State<N>, entry: Entry) {
        debug_assert!(i16::try_from(entry.value).is_ok() && u8::try_from(entry.depth).is_ok());
        let bucket = self.bucket(state);
        let (mut victim, mut old, mut least) = (0, 0, i32::MAX);
        for (way, slot) in bucket.chunks_exact(N + 1).enumerate() {
            let header = slot[0].load(Relaxed);
            let searches_ago = self.age.wrapping_sub((header >> 19) as u8) % AGES;
            let worth = i32::from((header >> 24) as u8) - 4 * i32::from(searches_ago.min(8));
            let worth = if header == 0 { i32::MIN + 1 } else { worth };
            let worth = if self.holds(slot, header, state) { i32::MIN } else { worth };
            if worth < least {
                (victim, old, least) = (way, header, worth);
            }
        }
        let slot = &bucket[victim * (N + 1)..][..N + 1];
        if old & SEQUENCE_STEP != 0
            || slot[0].compare_exchange(old, old | SEQUENCE_STEP, Acquire, Relaxed).is_err()
        {
            return;
        }
        fence(Release);
        (0..N).for_each(|i| slot[i + 1].store(state.stones.0[i], Relaxed));
        let header = (old & !(SEQUENCE_STEP - 1)).wrapping_add(2 * SEQUENCE_STEP)
            | u64::from(entry.value as u16) << 32
            | u64::from(entry.depth as u8) << 24
            | u64::from(self.age) << 19
            | (entry.bound as u64) << 17
            | self.tag(state) << 15
            | u64::from(entry.mv.0);
        slot[0].store(header, Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::bitboard::Bitboard;

    fn sample(n: u64) -> (State<2>, Entry) {
        let bound = [Bound::AtLeast, Bound::AtMost, Bound::Exact][n as usize % 3];
        let entry =
            Entry { value: 30_000 - 4000 * n as i32, bound, depth: 255 - n as i32, mv: PackedMove(n as u16) };
        (State { stones: Bitboard([n & 1, n >> 1 & 3]), side: n as usize >> 3 }, entry)
    }

    #[test]
    fn each_kind_has_its_own_entry_for_a_position() {
        let words: [AtomicU64; 12] = Default::default();
        let [search, proofs] =
            [EntryKind::Search, EntryKind::Proof].map(|kind| Table::<2>::new(&words, 0, kind));
        let ((state, first), (_, second)) = (sample(1), sample(2));
        search.store(state, first);
        assert_eq!(proofs.probe(state), None);
        proofs.store(state, second);
        assert_eq!((search.probe(state), proofs.probe(state)), (Some(first), Some(second)));
    }

    #[test]
    fn threads_that_fight_over_one_bucket_never_see_a_torn_entry() {
        let words: [AtomicU64; 12] = Default::default();
        let table = Table::<2>::new(&words, 0, EntryKind::Search);
        assert_eq!(table.probe(sample(0).0), None);
        let fight = |thread: u64| {
            let mut hits = 0;
            for round in 0..300_000 {
                let (state, entry) = sample((round * (2 * thread + 1)) % 16);
                table.store(state, entry);
                for (state, entry) in (0..16).map(sample) {
                    hits += table.probe(state).inspect(|found| assert_eq!(*found, entry)).iter().count();
                }
            }
            assert!(hits > 0);
        };
        std::thread::scope(|scope| (0..4).for_each(|thread| drop(scope.spawn(move || fight(thread)))));
    }
}
