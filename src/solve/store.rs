//! The proven facts of one board. Unlike the table's entries they are never evicted.
//!
//! A winning move is kept as the fact that the position after it is lost. So it needs no mirroring, and it
//! serves every position that leads there.

use std::collections::hash_map::Entry;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::Canonicalizer;
use crate::parallel::lock;
use crate::rules::bitboard::{Bitboard, MAX_WORDS};
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;
use crate::rules::{Opening, Size};

/// What a result rests on, beside this run's own proofs and its checkpoint. The least is the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    /// Another run's result, which is taken on trust.
    pub trusted: bool,
    pub book: bool,
}

impl Source {
    pub const OWN: Source = Source { trusted: false, book: false };
    pub const TRUSTED: Source = Source { trusted: true, ..Source::OWN };
    pub const BOOK: Source = Source { book: true, ..Source::OWN };

    pub fn and(self, other: Source) -> Source {
        Source { trusted: self.trusted || other.trusted, book: self.book || other.book }
    }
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
    /// Only a board of more words has this. A thin pointer keeps the keys of the others small.
    stones: Option<Box<Bitboard<MAX_WORDS>>>,
    side: u8,
    /// The rule matters only while a removal is due.
    opening: Option<Opening>,
}

/// The store has the opposite result.
#[derive(Debug)]
pub struct Conflict;

pub struct FactStore {
    canonicalizer: Canonicalizer,
    /// By their number of stones. Work on one ply then touches only a few of them, which stay in the cache.
    facts: Vec<RwLock<FxHashMap<Key, Fact>>>,
    /// No fact has fewer stones.
    fewest_stones: AtomicU32,
    /// For each position where a large proof has chosen a move, the position after the latest choice.
    attempts: Mutex<FxHashMap<Key, Key>>,
    relied_on: Mutex<Source>,
}

impl FactStore {
    pub fn new(size: Size) -> FactStore {
        FactStore {
            canonicalizer: Canonicalizer::new(size),
            facts: (0..=size.area()).map(|_| RwLock::default()).collect(),
            fewest_stones: u32::MAX.into(),
            attempts: Mutex::default(),
            relied_on: Mutex::default(),
        }
    }

    #[inline]
    fn key<const N: usize>(&self, grid: &Grid<N>, state: State<N>) -> Key {
        let State { stones, side } = self.canonicalizer.least_image(state);
        let removal_due = grid.in_opening(state.stones) && grid.moves(state).iter().any(|mv| mv.hops() == 0);
        Key {
            first_word: stones.0[0],
            stones: (N > 1).then(|| stones.resize().into()),
            side: side as u8,
            opening: removal_due.then_some(grid.opening),
        }
    }

    #[inline]
    pub fn fewest_stones(&self) -> u32 {
        self.fewest_stones.load(Relaxed)
    }

    pub fn get<const N: usize>(&self, grid: &Grid<N>, state: State<N>) -> Option<Fact> {
        let facts = self.facts[state.stones.count() as usize].read().unwrap_or_else(PoisonError::into_inner);
        (!facts.is_empty()).then(|| facts.get(&self.key(grid, state)).copied())?
    }

    /// Says whether the fact is news. One of our own replaces one that was taken on trust.
    pub fn insert<const N: usize>(
        &self,
        grid: &Grid<N>,
        state: State<N>,
        fact: Fact,
    ) -> Result<bool, Conflict> {
        let (key, stones) = (self.key(grid, state), state.stones.count());
        self.fewest_stones.fetch_min(stones, Relaxed);
        match self.facts[stones as usize].write().unwrap_or_else(PoisonError::into_inner).entry(key) {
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
        let mut relied_on = lock(&self.relied_on);
        *relied_on = relied_on.and(source);
    }

    /// The source of whatever is proven now. The table does not record what its entries rest on, so once a
    /// fact has been used, every later result may rest on it.
    pub fn source(&self) -> Source {
        *lock(&self.relied_on)
    }

    /// Returns what the source was. If that is not our own, the table must be emptied.
    pub fn reset_source(&self) -> Source {
        std::mem::take(&mut lock(&self.relied_on))
    }
}
