//! `konane book`.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;

use super::results;
use super::target::Target;
use crate::cli::{input, say};
use crate::solve::{Book, BookBuilder, KnownResults, Source};

const EXAMPLES: &str = "\
Example:
  konane solve 7 --proof 7x7.txt --proof-lines 100000
  konane book src/solve/books/7x7.book 7x7.txt";

/// Turn a proof into a book that can be built into the program
///
/// The book gets the winning moves and the lost positions of the results, in the order of the files, until it
/// has 2 MB. They are taken as they are, so check a proof first.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct MakeBook {
    /// The file to write
    #[arg(value_parser = input::resumable_file())]
    book: PathBuf,
    /// Proofs or other results, all for one board of up to 64 squares; - is standard input
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Also take the move of each `trying` line in this file, which the engine plays without calling it proven
    #[arg(long, value_name = "FILE")]
    attempts: Option<PathBuf>,
}

impl MakeBook {
    pub fn run(self) -> anyhow::Result<()> {
        let target = Target::claim(self.book, |file| {
            let mut bytes = Vec::new();
            file.take(Book::MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Book::read(&bytes).map(drop).context("it is neither empty nor a book")
        })?;
        let (mut book, mut known, mut is_full, mut source) =
            (None, KnownResults::default(), false, Source::Own);
        let attempts = self.attempts.iter().map(|path| (path, true));
        for (path, takes_attempts) in attempts.chain(self.results.iter().map(|path| (path, false))) {
            let read = results::each_result(results::open(path)?, |line| {
                let size = line.position.size();
                book = book.take().or_else(|| BookBuilder::new(size));
                let book = book.as_mut().with_context(|| format!("{size} has more than 64 squares"))?;
                ensure!(
                    book.size() == size,
                    "a book is for one board, and earlier lines are for {}",
                    book.size()
                );
                known.add(&line)?;
                source = source.max(line.source);
                for (lost, _) in line.results().filter(|&(_, mover_wins)| !mover_wins) {
                    is_full |= !book.add_lost(&lost);
                }
                if let Some(tried) = line.trying.filter(|_| takes_attempts) {
                    is_full |= !book.add_attempt(&line.position.after(tried));
                }
                Ok(())
            });
            read.with_context(|| input::name(path))?;
        }
        known.check()?;
        let book = book
            .filter(|book| book.positions() > 0)
            .context("the results have no lost position past the opening")?;
        let bytes = book.bytes();
        target.save(|file| file.write_all(&bytes))?;
        say(&format!(
            "{}: {} positions in {} bytes",
            input::name(target.path()),
            book.positions(),
            bytes.len()
        ));
        if is_full {
            say("the book is full, so the last results are left out");
        }
        if source == Source::Trusted {
            say("some of the results were taken on trust, and the engine will treat them as proven");
        }
        Ok(())
    }
}
