//! What subcommands read: positions, lists of them and game records. `-` is standard input, and an error names
//! the file, the line and the cause.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, ensure};
use konane::engine::Options;
use konane::notation::{Lines, ParseError, Record, Records, read_setup};
use konane::rules::Position;

use super::flags::EngineFlags;
use crate::protocol::setup;

/// Lists are read whole, so that a typing error does not wait behind hours of work.
const MAX_LISTED: usize = 1_000_000;

/// An argument that is a FEN, or a size that stands for its full board.
pub fn position(text: &str, options: &Options) -> Result<Position, ParseError> {
    let is_size =
        text.trim().starts_with(|c: char| c.is_ascii_digit()) && !text.contains(['/', '.', 'o', 'O']);
    match text.parse::<Position>() {
        Ok(position) => Ok(position.with_opening(options.opening)),
        Err(_) if is_size => Ok(Position::start(text.parse()?, options.dark_corner, options.opening)),
        Err(error) => Err(error),
    }
}

/// One position a line, as a FEN or `startpos` with any moves after it. `check` may refuse each.
pub fn positions(
    path: &Path,
    options: &Options,
    check: impl Fn(&Position) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<Position>> {
    let mut positions = Vec::new();
    let read = |text: &str| {
        ensure!(positions.len() < MAX_LISTED, "the limit is {MAX_LISTED} positions");
        let (start, moves) = read_setup(text)?;
        let position = *setup::game(start, moves, options).map_err(anyhow::Error::msg)?.position();
        check(&position).map(|()| positions.push(position))
    };
    each_line(open(path)?, read).with_context(|| name(path))?;
    Ok(positions)
}

/// Gives `read` each line that has more than blanks and a comment, which runs from `#` or `;`.
pub fn each_line(
    source: impl BufRead,
    mut read: impl FnMut(&str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    for line in Lines::new(source) {
        let (number, line) = line?;
        let text = line.split(['#', ';']).next().unwrap_or_default().trim();
        if !text.is_empty() {
            read(text).with_context(|| format!("line {number}"))?;
        }
    }
    Ok(())
}

/// The games of a file. The flags give the board and the rules of those that name none.
pub fn records(
    path: &Path,
    flags: &EngineFlags,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Record>> + use<>> {
    let (options, name) = (flags.options()?, name(path));
    let mut records = Records::new(open(path)?).with_rules(options.dark_corner, options.opening);
    if flags.given().any(|(option, _)| option == "Size") {
        records = records.with_size(options.size);
    }
    Ok(records.map(move |record| record.with_context(|| name.clone())))
}

/// A file as messages name it, with no terminal escapes.
pub fn name(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text == "-" => "standard input".to_owned(),
        text if text.contains(char::is_control) => format!("{text:?}"),
        text => text.into_owned(),
    }
}

pub fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", name(path)))?;
    Ok(Box::new(BufReader::new(file)))
}
