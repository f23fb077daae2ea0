//! The threads, the table memory and the laid-out weights, which are taken on first use and kept between
//! searches.

use std::sync::atomic::AtomicU64;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::size_cache::SizeCache;
use super::tables::{TableOwner, Tables};
use super::{Options, Style};
use crate::eval::spec::Goal;
use crate::parallel::table::{EntryKind, Table};
use crate::rules::bitboard::with_words;
use crate::rules::{Colour, Position, Size};
use crate::solve::{Proofs, book, retrograde};

/// Enough for a proof as long as the longest game. Only the part that is used takes memory.
const STACK_BYTES: usize = 64 << 20;

/// The system refused something that a search needs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// The tables could not be had. Holds the MiB that were asked for.
    #[error("this machine cannot give {0} MiB for Hash")]
    Memory(usize),
    /// The threads could not be started. Holds their number.
    #[error("this machine cannot start {0} threads")]
    Threads(usize),
}

#[derive(Default)]
pub struct Resources {
    pool: Option<ThreadPool>,
    tables: Option<Tables>,
    board: Option<SizeCache>,
    /// Counts searches, so that the tables can tell old entries.
    age: u8,
}

/// How much of the table memory a loan must have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    Whole,
    /// A corner will do, for a proof that keeps to the loan's allowance.
    Any,
}

/// All that one search uses.
pub struct Loan<'a> {
    pub pool: &'a ThreadPool,
    pub board: &'a SizeCache,
    /// The nodes after which a proof should be charged, and started again on a new loan.
    pub allowance: u64,
    words: &'a [AtomicU64],
    age: u8,
    /// The board whose stored results may be used.
    book: Option<Size>,
}

impl<'a> Loan<'a> {
    pub fn table<const N: usize>(&self) -> Table<'a, N> {
        Table::new(self.words, self.age, EntryKind::Search)
    }

    pub fn proofs<const N: usize>(&self) -> Proofs<'a, N> {
        let kind = |words| Table::new(words, self.age, EntryKind::Proof);
        Proofs {
            table: kind(self.words),
            book: self.book.and_then(book::table).map(kind),
            canonicalizer: &self.board.canonicalizer,
        }
    }

    /// Keeps a result for a position of this board ahead of all that the solver finds by itself.
    pub fn remember(&self, position: &Position, winner: Colour) {
        with_words!(position.size(), N => {
            let (grid, state) = position.unpack::<N>();
            if !grid.in_opening(state.stones) {
                retrograde::remember(&grid, self.proofs(), state, winner == position.turn());
            }
        });
    }
}

impl Resources {
    /// Makes the next search start from empty tables. The work is left until then.
    pub fn forget(&mut self) {
        self.tables.iter_mut().for_each(Tables::forget);
        self.age = 0;
    }

    /// Does ahead of time all that `lend` would, and brings in every page too.
    pub fn prepare(&mut self, options: &Options, size: Size) -> Result<(), ResourceError> {
        pool(&mut self.pool, options.threads)?;
        let board = board(&mut self.board, options, size);
        if options.style == Style::Strong {
            board.model(Goal::Play);
            board.model(Goal::Proof);
            options.own_book.then(|| book::table(size));
        }
        tables(&mut self.tables, options.hash)?.prepare(TableOwner::new(options, size), self.age);
        Ok(())
    }

    /// Makes what the tables hold one search older.
    pub fn age(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    pub fn lend(&mut self, options: &Options, size: Size, room: Room) -> Result<Loan<'_>, ResourceError> {
        // Fresh pages cost only what a search touches, where clearing would cost all of `Hash` at once.
        let (purpose, age) = (TableOwner::new(options, size), self.age);
        self.tables.take_if(|tables| !tables.suit(purpose));
        let tables = tables(&mut self.tables, options.hash)?;
        if room == Room::Whole {
            tables.spread(age);
        }
        let (pool, board) = (pool(&mut self.pool, options.threads)?, board(&mut self.board, options, size));
        let (allowance, book) = (tables.allowance(), options.own_book.then_some(size));
        Ok(Loan { pool, board, allowance, words: tables.words(purpose), age, book })
    }

    /// Counts the nodes of a proof against its loan's allowance.
    pub fn charge(&mut self, nodes: u64) {
        self.tables.iter_mut().for_each(|tables| tables.charge(nodes, self.age));
    }
}

fn tables(kept: &mut Option<Tables>, mebibytes: usize) -> Result<&mut Tables, ResourceError> {
    let current = kept.take().filter(|tables| tables.mebibytes == mebibytes);
    Ok(kept.insert(
        current.map_or_else(|| Tables::new(mebibytes), Ok).map_err(|_| ResourceError::Memory(mebibytes))?,
    ))
}

fn pool(kept: &mut Option<ThreadPool>, threads: usize) -> Result<&ThreadPool, ResourceError> {
    let current = kept.take().filter(|pool| pool.current_num_threads() == threads);
    let fresh = || ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    Ok(kept.insert(current.map_or_else(fresh, Ok).map_err(|_| ResourceError::Threads(threads))?))
}

fn board<'a>(kept: &'a mut Option<SizeCache>, options: &Options, size: Size) -> &'a SizeCache {
    kept.take_if(|board| !board.suits(options, size));
    kept.get_or_insert_with(|| SizeCache::new(options, size))
}
