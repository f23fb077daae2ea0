//! Reads files of result lines.

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use super::checkpoint::{is_checkpoint, undamage};
use crate::input;
use konane::files::SIZE_LIMIT;
use konane::solve::{KnownResults, ResultLine, Source};

/// For one file. That many finished parts are years of work.
const MAX_RESULTS: usize = 10_000_000;

/// Adds a text's results to `known`. They count as no better than `source`.
pub fn read(text: impl BufRead, source: Source, known: &mut KnownResults) -> anyhow::Result<()> {
    each_result(text, |line| Ok(known.add(&ResultLine { source: source.max(line.source), ..line })?))
}

/// The text of another run's output, proof or checkpoint, which that run may still be adding to.
pub fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    let mut text = input::open(path)?;
    if !is_checkpoint(text.fill_buf().with_context(|| input::name(path))?) {
        return Ok(text);
    }
    let mut bytes = Vec::new();
    let read = text.take(SIZE_LIMIT.bytes + 1).read_to_end(&mut bytes);
    read.and_then(|count| SIZE_LIMIT.check(count as u64)).with_context(|| input::name(path))?;
    undamage(&mut bytes);
    Ok(Box::new(std::io::Cursor::new(bytes)))
}

pub fn each_result(
    text: impl BufRead,
    mut take: impl FnMut(ResultLine) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut count = 0;
    input::each_line(text, |line| {
        let line: ResultLine = line.parse()?;
        count += (line.winning.len() + line.losing.len()).max(1);
        ensure!(count <= MAX_RESULTS, "the limit is {MAX_RESULTS} results");
        take(line)
    })
}
