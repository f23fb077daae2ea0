//! The file that `--proof` writes.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::target::Target;
use crate::{input, say};
use konane::notation::Lines;
use konane::solve::{ProofMark, ResultLine, Source, Strategy};

pub struct ProofFile(Target);

impl ProofFile {
    pub fn claim(path: PathBuf) -> anyhow::Result<ProofFile> {
        let check = |file| check_is_proof(BufReader::new(file)).context("it is neither empty nor a proof");
        Target::claim(path, check).map(ProofFile)
    }

    pub fn save(&self, strategy: &Strategy, source: Source) -> anyhow::Result<()> {
        self.0.save(|file| {
            let mut file = BufWriter::new(file);
            strategy.lines(source).try_for_each(|line| writeln!(file, "{line}"))?;
            file.flush()
        })?;
        let (name, lines, open) = (input::name(self.0.path()), strategy.line_count(), strategy.open_count());
        if open > 0 {
            say(&format!("{name} has only the upper plies: {open} of its {lines} lines are open"));
        }
        Ok(())
    }
}

/// Comments would be somebody's notes, so a file with any is not ours to replace.
fn check_is_proof(text: impl BufRead) -> anyhow::Result<()> {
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
