//! The files that hold a winner's strategy: a proof for others to check, and a book for the engine to play.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::{Book, BookBuilder, KnownResults, ProofMark, ResultLine, Source, Strategy};
use crate::files::Replacement;
use crate::notation::Lines;

/// Where a proof will go.
pub struct ProofFile(Replacement);

impl ProofFile {
    /// Fails now, and not after the work, unless the file can be written, and is new, empty or a proof.
    pub fn claim(path: PathBuf) -> Result<ProofFile> {
        let check = |file| check_is_proof(BufReader::new(file)).context("it is neither empty nor a proof");
        Replacement::claim(path, check).map(ProofFile)
    }

    pub(crate) fn save(&self, strategy: &Strategy, source: Source) -> Result<()> {
        self.0.save_or_keep(|file| strategy.lines(source).try_for_each(|line| writeln!(file, "{line}")))
    }
}

/// Where a book will go.
pub struct BookFile(Replacement);

impl BookFile {
    /// Fails now, and not after the work, unless the file can be written, and is new, empty or a book.
    pub fn claim(path: PathBuf) -> Result<BookFile> {
        let check = |file: std::fs::File| {
            let mut bytes = Vec::new();
            file.take(Book::MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Book::read(&bytes).map(drop).context("it is neither empty nor a book")
        };
        Replacement::claim(path, check).map(BookFile)
    }

    /// Writes the lost positions of `results`, in their order, until the book is full. Returns what a person
    /// should know of it, a sentence a line.
    pub fn save(&self, results: KnownResults) -> Result<String> {
        const EMPTY: &str = "the results have no lost position past the opening";
        let mut book = match results.sizes()[..] {
            [] => bail!(EMPTY),
            [size] => BookBuilder::new(size)?,
            [one, other, ..] => bail!("a book is for one board, and the results have {one} and {other}"),
        };
        let left_out = results.lost().filter(|(lost, _)| !book.add_lost(lost)).count();
        ensure!(book.positions() > 0, EMPTY);
        let bytes = book.bytes();
        let mut summary = format!("{} positions in {} bytes", book.positions(), bytes.len());
        if left_out > 0 {
            summary += "\nthe book is full, so the last results are left out";
        }
        if results.lost().any(|(_, source)| source.trusted) {
            summary += "\nsome of the results were taken on trust, and the engine will treat them as proven";
        }
        results.check()?;
        self.0.save_or_keep(|file| file.write_all(&bytes)).map(|()| summary)
    }
}

/// Comments would be somebody's notes, so a file with any is not ours to replace.
fn check_is_proof(text: impl BufRead) -> Result<()> {
    let mut has_root = false;
    for line in Lines::new(text) {
        let (number, text) = line?;
        if !text.trim().is_empty() {
            ensure!(!text.contains(['#', ';']), "line {number} has a comment");
            let line: ResultLine = text.parse().with_context(|| format!("line {number}"))?;
            let is_root = line.proof == Some(ProofMark::Root);
            ensure!(is_root || has_root, "line {number} is not the root of one");
            ensure!(!(is_root && has_root), "line {number} starts a second one");
            has_root = true;
        }
    }
    ensure!(has_root, "it has no result");
    Ok(())
}
