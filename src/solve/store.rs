//! The proven facts of one board. Unlike the table's entries they are never evicted.
//!
//! A winning move is kept as the fact that the position after it is lost. So it needs no mirroring, and it
//! serves every position that leads there.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Mutex, PoisonError, RwLock};

use super::Canonicalizer;
use crate::parallel::lock;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;
use crate::rules::{Opening, Size};

/// Who vouches for a result. One that rests on several has the greatest of their sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// This run, its checkpoint or the book.
    Own,
    /// Another run, whose result is taken on trust.
    Trusted,
}

/// The result of a position with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub mover_wins: bool,
    pub source: Source,
}

/// A position and its mirror images, in either colouring.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    first_word: u64,
    /// Empty, and so not allocated, on a board of one word.
    other_words: Box<[u64]>,
    side: u8,
    /// The rule matters only while a removal is due.
    opening: Option<Opening>,
}

/// The store has the opposite result.
#[derive(Debug)]
pub struct Conflict;

pub struct FactStore {
    canonicalizer: Canonicalizer,
    facts: RwLock<HashMap<Key, Fact>>,
    /// No fact has fewer stones.
    fewest_stones: AtomicU32,
    /// For each position where a large proof has chosen a move, the position after the latest choice.
    attempts: Mutex<HashMap<Key, Key>>,
    trust_used: AtomicBool,
}

impl FactStore {
    pub fn new(size: Size) -> FactStore {
        FactStore {
            canonicalizer: Canonicalizer::new(size),
            facts: RwLock::default(),
            fewest_stones: u32::MAX.into(),
            attempts: Mutex::default(),
            trust_used: false.into(),
        }
    }

    fn key<const N: usize>(&self, grid: &Grid<N>, state: State<N>) -> Key {
        let State { stones, side } = self.canonicalizer.least_image(state);
        let removal_due = grid.in_opening(state.stones) && grid.moves(state).iter().any(|mv| mv.hops() == 0);
        Key {
            first_word: stones.0[0],
            other_words: stones.0[1..].into(),
            side: side as u8,
            opening: removal_due.then_some(grid.opening),
        }
    }

    #[inline]
    pub fn fewest_stones(&self) -> u32 {
        self.fewest_stones.load(Relaxed)
    }

    pub fn get<const N: usize>(&self, grid: &Grid<N>, state: State<N>) -> Option<Fact> {
        (state.stones.count() >= self.fewest_stones()).then_some(())?;
        let key = self.key(grid, state);
        self.facts.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied()
    }

    /// Says whether the fact is news. One of our own replaces one that was taken on trust.
    pub fn insert<const N: usize>(
        &self,
        grid: &Grid<N>,
        state: State<N>,
        fact: Fact,
    ) -> Result<bool, Conflict> {
        self.fewest_stones.fetch_min(state.stones.count(), Relaxed);
        let key = self.key(grid, state);
        match self.facts.write().unwrap_or_else(PoisonError::into_inner).entry(key) {
            Entry::Occupied(old) if old.get().mover_wins != fact.mover_wins => return Err(Conflict),
            Entry::Occupied(old) if old.get().source <= fact.source => return Ok(false),
            entry => entry.insert_entry(fact),
        };
        Ok(true)
    }

    /// Notes the move that a proof is trying, and says whether that is news.
    pub fn set_attempt<const N: usize>(&self, grid: &Grid<N>, state: State<N>, mv: PackedMove) -> bool {
        let after = self.key(grid, grid.play(state, mv));
        lock(&self.attempts).insert(self.key(grid, state), after.clone()) != Some(after)
    }

    /// The move that a proof tried last.
    pub fn attempt<const N: usize>(&self, grid: &Grid<N>, state: State<N>) -> Option<PackedMove> {
        let after = lock(&self.attempts).get(&self.key(grid, state))?.clone();
        grid.moves(state).into_iter().find(|&mv| self.key(grid, grid.play(state, mv)) == after)
    }

    /// Notes that a proof rests on a fact from `source`.
    pub fn rely_on(&self, source: Source) {
        if source == Source::Trusted {
            self.trust_used.store(true, SeqCst);
        }
    }

    /// The source of whatever is proven now. The table does not record what its entries rest on, so once a
    /// trusted fact has been used, every later result may rest on it.
    pub fn source(&self) -> Source {
        if self.trust_used.load(SeqCst) { Source::Trusted } else { Source::Own }
    }

    /// Returns what the source was. If that is not our own, the table must be emptied.
    pub fn reset_source(&self) -> Source {
        if self.trust_used.swap(false, SeqCst) { Source::Trusted } else { Source::Own }
    }
}
