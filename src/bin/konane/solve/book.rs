//! `konane book`.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::job::Job;
use super::results;
use super::target::Target;
use crate::flags::EngineFlags;
use crate::input::{self, PositionReader};
use crate::say;
use konane::solve::{Book, BookBuilder, Extent, KnownResults, ResultLine, Source};

const EXAMPLES: &str = "\
Example:
  konane solve 7 --checkpoint 7x7.txt
  konane book src/solve/books/7x7.book 7x7.txt --root 7";

/// Turn a proof into a book that can be built into the program
///
/// The book gets the winning moves and the lost positions of the results, until it has 3 MB. They are taken as
/// they are, so check a proof first.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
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

/// The book so far. Its first line decides the board.
#[derive(Default)]
struct Draft {
    book: Option<BookBuilder>,
    is_full: bool,
    has_trusted: bool,
}

impl Draft {
    fn add(&mut self, line: &ResultLine) -> anyhow::Result<()> {
        let size = line.position.size();
        self.book = self.book.take().or_else(|| BookBuilder::new(size));
        let book = self.book.as_mut().with_context(|| format!("{size} has more than 64 squares"))?;
        ensure!(book.size() == size, "a book is for one board, and earlier lines are for {}", book.size());
        self.has_trusted |= line.source == Source::Trusted;
        for (lost, _) in line.results().filter(|&(_, mover_wins)| !mover_wins) {
            self.is_full |= !book.add_lost(&lost);
        }
        Ok(())
    }
}

impl MakeBook {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let target = Target::claim(self.book.clone(), |file| {
            let mut bytes = Vec::new();
            file.take(Book::MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Book::read(&bytes).map(drop).context("it is neither empty nor a book")
        })?;
        let draft = match &self.root {
            Some(root) => self.of_strategy(root, flags)?,
            None => self.of_all_results()?,
        };
        let book = draft.book.filter(|book| book.positions() > 0);
        let book = book.context("the results have no lost position past the opening")?;
        let bytes = book.bytes();
        target.save(|file| file.write_all(&bytes))?;
        say(&format!("{}: {} positions in {} bytes", input::name(&self.book), book.positions(), bytes.len()));
        if draft.is_full {
            say("the book is full, so the last results are left out");
        }
        if draft.has_trusted {
            say("some of the results were taken on trust, and the engine will treat them as proven");
        }
        Ok(())
    }

    fn of_all_results(&self) -> anyhow::Result<Draft> {
        let mut draft = Draft::default();
        self.read(|line| draft.add(line))?.check()?;
        Ok(draft)
    }

    fn of_strategy(&self, root: &str, flags: &EngineFlags) -> anyhow::Result<Draft> {
        let [root] = PositionReader::new(flags, Default::default())?.argument(root)?[..] else {
            bail!("a book has one root")
        };
        let (mut draft, options) = (Draft::default(), flags.options()?);
        draft.add(&ResultLine::new(root, Source::Own))?;
        let stores = self.read(|_| Ok(()))?.into_stores(options.own_book)?;
        let mut job = Job::new(options, stores, None, None);
        let answer = job.answer(root, false)?;
        let strategy = job.strategy(&answer, Extent::Book(Book::MOST_POSITIONS))?;
        let (strategy, source) = strategy.context("the root has no proof")?;
        strategy.lines(source).try_for_each(|line| draft.add(&line))?;
        Ok(draft)
    }

    fn read(&self, mut take: impl FnMut(&ResultLine) -> anyhow::Result<()>) -> anyhow::Result<KnownResults> {
        let mut known = KnownResults::default();
        for path in &self.results {
            results::each_result(results::open(path)?, |line| {
                take(&line).and_then(|()| Ok(known.add(&line)?))
            })
            .with_context(|| input::name(path))?;
        }
        Ok(known)
    }
}
