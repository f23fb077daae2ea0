//! The threads and the table memory, which are taken on first use and kept between searches.

use std::sync::atomic::AtomicU64;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Options, Style};
use crate::parallel::Memory;
use crate::rules::Size;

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

/// What the tables hold. Entries made for one use mean nothing to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Search(Size, Style),
}

struct Tables {
    memory: Memory,
    mebibytes: usize,
    contents: Contents,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Untouched,
    Cleared,
    Entries(Use),
    Stale,
}

#[derive(Default)]
pub struct Resources {
    pool: Option<ThreadPool>,
    tables: Option<Tables>,
}

impl Resources {
    /// Makes the next search start from empty tables. The work is left until then.
    pub fn forget(&mut self) {
        if let Some(Tables { contents: contents @ Contents::Entries(_), .. }) = &mut self.tables {
            *contents = Contents::Stale;
        }
    }

    /// Does ahead of time all that `lend` would, and brings in every page too.
    pub fn prepare(&mut self, options: &Options, purpose: Use) -> Result<(), ResourceError> {
        pool(&mut self.pool, options.threads)?;
        let tables = tables(&mut self.tables, options.hash)?;
        if ![Contents::Cleared, Contents::Entries(purpose)].contains(&tables.contents) {
            tables.memory.clear();
            tables.contents = Contents::Cleared;
        }
        Ok(())
    }

    pub fn lend(
        &mut self,
        options: &Options,
        purpose: Use,
    ) -> Result<(&ThreadPool, &[AtomicU64]), ResourceError> {
        // Fresh pages cost only what a search touches, where clearing would cost all of `Hash` at once.
        let usable = [Contents::Untouched, Contents::Cleared, Contents::Entries(purpose)];
        self.tables.take_if(|tables| !usable.contains(&tables.contents));
        let tables = tables(&mut self.tables, options.hash)?;
        tables.contents = Contents::Entries(purpose);
        Ok((pool(&mut self.pool, options.threads)?, tables.memory.words()))
    }
}

fn tables(kept: &mut Option<Tables>, mebibytes: usize) -> Result<&mut Tables, ResourceError> {
    let current = kept.take().filter(|tables| tables.mebibytes == mebibytes);
    let fresh =
        || Memory::new(mebibytes).map(|memory| Tables { memory, mebibytes, contents: Contents::Untouched });
    Ok(kept.insert(current.map_or_else(fresh, Ok).map_err(|_| ResourceError::Memory(mebibytes))?))
}

fn pool(kept: &mut Option<ThreadPool>, threads: usize) -> Result<&ThreadPool, ResourceError> {
    let current = kept.take().filter(|pool| pool.current_num_threads() == threads);
    let fresh = || ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    Ok(kept.insert(current.map_or_else(fresh, Ok).map_err(|_| ResourceError::Threads(threads))?))
}
