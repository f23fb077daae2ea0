//! What subcommands read: positions, lists of them and game records. `-` is standard input, and an error names
//! the file, the line and the cause.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::flags::EngineFlags;
use crate::engine::Options;
use crate::notation::{BAD_BYTES, LineError, Lines, Record, Records, read_setup};
use crate::protocol::setup;
use crate::rules::Position;

/// Lists are read whole, so that a typing error does not wait behind hours of work.
const MAX_LISTED: usize = 1_000_000;

/// An argument that is a position, or a size that stands for its full board.
pub fn position(text: &str, options: &Options) -> anyhow::Result<Position> {
    let is_size =
        text.trim().starts_with(|c: char| c.is_ascii_digit()) && !text.contains(['/', '.', 'o', 'O']);
    match set_up(text, options) {
        Err(_) if is_size => Ok(Position::start(text.parse()?, options.dark_corner, options.opening)),
        other => other,
    }
}

/// A FEN or `startpos`, with any moves after it.
fn set_up(text: &str, options: &Options) -> anyhow::Result<Position> {
    let (start, moves) = read_setup(text)?;
    Ok(*setup::game(start, moves, options).map_err(anyhow::Error::msg)?.position())
}

/// One position a line. `check` may refuse each.
pub fn positions(
    path: &Path,
    options: &Options,
    check: impl Fn(&Position) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<Position>> {
    let mut positions = Vec::new();
    let read = |text: &str| {
        ensure!(positions.len() < MAX_LISTED, "the limit is {MAX_LISTED} positions");
        let position = set_up(text, options)?;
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
        let (number, line) = match line {
            Err(LineError::NotText { number, text }) if !uncommented(&text).contains(BAD_BYTES) => {
                (number, text)
            }
            other => other?,
        };
        let text = uncommented(&line);
        if !text.is_empty() {
            read(text).with_context(|| format!("line {number}"))?;
        }
    }
    Ok(())
}

fn uncommented(line: &str) -> &str {
    line.split(['#', ';']).next().unwrap_or_default().trim()
}

/// Checks the path of a file that is written and later read back.
pub fn resumable_file() -> impl TypedValueParser<Value = PathBuf> {
    let check = |path: PathBuf| {
        Some(path).filter(|path| path != Path::new("-")).ok_or("it is read back, so it must be a file")
    };
    PathBufValueParser::new().try_map(check)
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
