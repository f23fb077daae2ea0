//! The threads, the table memory and the size cache, which are made on first use and kept between searches.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::size_cache::SizeCache;
use super::tables::{TableOwner, Tables, Workload};
use super::{Options, Style};
use crate::eval::scope::Goal;
use crate::eval::weights::Weights;
use crate::parallel::table::{EntryKind, Table};
use crate::platform::{Asset, Threads};
use crate::rules::Size;
use crate::rules::cpu::Cpu;
use crate::rules::grid::Grid;
use crate::search::{Forecasts, StrongGuide};
use crate::solve::{Book, Estimator, FactStore, Facts, ProofTable};

/// The system refused something that a search needs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// The tables could not be allocated. Holds the MiB that were asked for.
    #[error("this machine cannot give {0} MiB for Hash")]
    Memory(usize),
    /// The threads could not be started. Holds their number.
    #[error("this machine cannot start {0} threads")]
    Threads(usize),
    /// Only in a browser, which downloads weights and books when they are first needed.
    #[error("the weights or the book of this board have not been downloaded")]
    Download,
}

/// The built-in files that a search reads. It gets no resources without naming them, as a browser may lack them.
#[derive(Clone, Copy)]
pub enum Files {
    None,
    /// The weights for play.
    Play,
    /// The solver's weights and book too.
    All,
}

impl Files {
    pub fn of(style: Style, use_solver: bool) -> Files {
        match style {
            Style::Random | Style::Classic => Files::None,
            Style::Strong if use_solver => Files::All,
            Style::Strong => Files::Play,
        }
    }

    pub fn require(self, size: Size) -> Result<(), ResourceError> {
        let has_weights = |goal| Weights::asset(size, goal).is_at_hand();
        let has_book = || Book::asset(size).is_none_or(Asset::is_at_hand);
        let are_at_hand = match self {
            Files::None => true,
            Files::Play => has_weights(Goal::Play),
            Files::All => has_weights(Goal::Proof) && has_book() && has_weights(Goal::Play),
        };
        are_at_hand.then_some(()).ok_or(ResourceError::Download)
    }
}

#[derive(Default)]
pub struct Resources {
    threads: Option<Threads>,
    tables: Option<Tables>,
    cache: Option<SizeCache>,
    /// Counts searches, so that the tables can tell old entries.
    age: u8,
}

/// The resources as one search uses them.
pub struct SearchResources<'a> {
    pub threads: &'a Threads,
    pub cache: &'a SizeCache,
    pub forecasts: &'a Forecasts,
    words: &'a [AtomicU64],
    age: u8,
    own_book: bool,
}

impl<'a> SearchResources<'a> {
    pub fn table<const N: usize>(&self) -> Table<'a, N> {
        Table::new(self.words, self.age, EntryKind::Search)
    }

    /// Samples the first slots, of which each is a header that is 0 until it is used, and a bitboard.
    pub fn permille_full<const N: usize>(&self) -> u16 {
        const SAMPLE: usize = 250;
        let headers = self.words.iter().step_by(N + 1).take(SAMPLE);
        (headers.filter(|header| header.load(Relaxed) != 0).count() * 1000 / SAMPLE) as u16
    }

    /// Lends `work` the solver's view of a board.
    pub fn with_estimator<const N: usize, C: Cpu, R>(
        &self,
        cpu: C,
        grid: &Grid<N>,
        store: Option<&FactStore>,
        work: impl FnOnce(Estimator<N, C>) -> R,
    ) -> R {
        let [evaluator, play] =
            &[Goal::Proof, Goal::Play].map(|goal| self.cache.evaluator(goal, cpu, grid.clone()));
        let canonicalizer = &self.cache.canonicalizer;
        let book = Book::built_in(self.cache.size).filter(|_| self.own_book);
        let proofs = ProofTable {
            table: Table::new(self.words, self.age, EntryKind::Proof),
            canonicalizer,
            facts: Facts { canonicalizer, book, store },
        };
        let guide = &StrongGuide { evaluator: play, table: self.table(), forecasts: self.forecasts };
        work(Estimator { evaluator, guide, proofs })
    }
}

impl Resources {
    /// Makes the next search start from empty tables. The work is left until then.
    pub fn forget(&mut self) {
        self.tables.iter_mut().for_each(Tables::forget);
        self.age = 0;
    }

    /// Does ahead of time all that [`Resources::acquire`] would, and touches the tables' pages too.
    pub fn prepare(&mut self, options: &Options, size: Size) -> Result<(), ResourceError> {
        threads(&mut self.threads, options.threads)?;
        if options.style == Style::Strong
            && let Ok(cache) = cache(&mut self.cache, options, size, Files::All)
        {
            cache.model(Goal::Play);
            cache.model(Goal::Proof);
        }
        tables(&mut self.tables, options.hash)?.prepare(TableOwner::new(options, size));
        Ok(())
    }

    /// A `workload` makes it a search, by which all that the tables hold grows older. An estimate has none.
    pub fn acquire(
        &mut self,
        options: &Options,
        size: Size,
        files: Files,
        workload: Option<Workload>,
    ) -> Result<SearchResources<'_>, ResourceError> {
        // First, so that a search that lacks a file changes nothing, and can be asked for again.
        let cache = cache(&mut self.cache, options, size, files)?;
        self.age = self.age.wrapping_add(workload.is_some().into());
        // Fresh pages cost only what a search touches, where clearing would cost all of `Hash` at once.
        let owner = TableOwner::new(options, size);
        self.tables.take_if(|tables| !tables.suits(owner));
        let (words, forecasts) =
            tables(&mut self.tables, options.hash)?.lend(owner, workload.unwrap_or(Workload::NONE));
        Ok(SearchResources {
            words,
            forecasts,
            threads: threads(&mut self.threads, options.threads)?,
            cache,
            age: self.age,
            own_book: options.own_book,
        })
    }

    /// Resources with these threads and these tables in place of the kept ones, and with no book.
    pub fn apart<'a>(
        &'a mut self,
        options: &Options,
        size: Size,
        files: Files,
        threads: &'a Threads,
        (words, forecasts): &'a (Vec<AtomicU64>, Forecasts),
    ) -> Result<SearchResources<'a>, ResourceError> {
        let cache = cache(&mut self.cache, options, size, files)?;
        Ok(SearchResources { words, forecasts, threads, cache, age: 0, own_book: false })
    }
}

fn tables(kept: &mut Option<Tables>, mebibytes: usize) -> Result<&mut Tables, ResourceError> {
    let current = kept.take().filter(|tables| tables.mebibytes == mebibytes);
    let tables = current.map_or_else(|| Tables::new(mebibytes), Ok);
    Ok(kept.insert(tables.map_err(|_| ResourceError::Memory(mebibytes))?))
}

fn threads(kept: &mut Option<Threads>, count: usize) -> Result<&Threads, ResourceError> {
    let current = kept.take().filter(|threads| threads.count() == count);
    let threads = current.map_or_else(|| Threads::start(count), Ok);
    Ok(kept.insert(threads.map_err(|_| ResourceError::Threads(count))?))
}

/// The one way to a board's weights and book.
fn cache<'a>(
    kept: &'a mut Option<SizeCache>,
    options: &Options,
    size: Size,
    files: Files,
) -> Result<&'a SizeCache, ResourceError> {
    files.require(size)?;
    kept.take_if(|cache| !cache.suits(options, size));
    Ok(kept.get_or_insert_with(|| SizeCache::new(options, size)))
}
