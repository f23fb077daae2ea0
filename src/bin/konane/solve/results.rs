//! `konane book` and `konane compact`, which turn files of results into others.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::Args;
use konane::engine::long_run::{self, BookFile, KnownResults, LongRun, Trust};

use super::progress;
use crate::flags::EngineFlags;
use crate::input::{self, PositionReader};
use crate::say;

pub fn read(paths: &[PathBuf], trust: Trust) -> anyhow::Result<KnownResults> {
    let mut known = KnownResults::default();
    for path in paths {
        known.read(input::open(path)?, trust).with_context(|| input::name(path))?;
    }
    Ok(known)
}

const BOOK_EXAMPLES: &str = "\
Example:
  konane solve 7 --checkpoint 7x7.txt
  konane book src/solve/books/7x7.book 7x7.txt --root 7";

/// Turn a proof into a book that can be built into the program
///
/// The book gets the winning moves and the lost positions of the results, until it has 3 MB. They are taken as
/// they are, so check a proof first.
#[derive(Args)]
#[command(after_help = BOOK_EXAMPLES, next_help_heading = None::<&str>)]
pub struct MakeBook {
    /// The file to write
    #[arg(value_parser = input::resumable_file())]
    book: PathBuf,
    /// Checkpoints, proofs or other results, all for one board of up to 64 squares; - is standard input
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Take the winner's strategy from this position or size, costliest first, and prove what the results lack
    /// [default: take all results, in the order of the files]
    #[arg(long, value_name = "POSITION")]
    root: Option<String>,
}

impl MakeBook {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        konane::files::keep_apart(&self.results, [&self.book])?;
        let (file, mut results) = (BookFile::claim(self.book.clone())?, read(&self.results, Trust::Marked)?);
        if let Some(root) = &self.root {
            let [root] = PositionReader::new(flags, Default::default())?.argument(root)?[..] else {
                bail!("a book has one root")
            };
            let mut run = LongRun::new(flags.options()?, results, None)?;
            results = progress::shown("book", |watcher| run.book_moves(root, watcher))?;
        }
        say(&format!("{}: {}", input::name(&self.book), file.save(results)?));
        Ok(())
    }
}

const COMPACT_EXAMPLES: &str = "\
Examples:
  konane compact 8x8.txt | xz > 8x8.txt.xz
  konane compact monday.txt tuesday.txt --keep 100000 > both.txt";

/// Print checkpoints as one, with nothing in it twice
///
/// The lines are sorted, so that they compress well. A win is left out if it has a move to a lost position.
#[derive(Args)]
#[command(after_help = COMPACT_EXAMPLES, next_help_heading = None::<&str>)]
pub struct Compact {
    /// Checkpoints, or other results to take on trust; they stay as they are, and - is standard input
    #[arg(required = true, value_name = "FILE")]
    results: Vec<PathBuf>,
    /// Keep only this many results: those that are expected to cost most to prove again
    #[arg(long, value_name = "N")]
    keep: Option<usize>,
}

impl Compact {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        long_run::compact(
            read(&self.results, Trust::Output)?,
            self.keep,
            flags.options()?,
            io::stdout().lock(),
        )
    }
}
