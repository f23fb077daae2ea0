//! The files that subcommands read: lists of FENs and game records. Each is read as a stream, `-` is standard
//! input, and an error names the file, the line and the cause.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::Context;
use konane::engine::Options;
use konane::notation::{Lines, Record, Records, excerpt};
use konane::rules::Position;

use super::flags::EngineFlags;

/// One position a line, each with its line's number. Blank lines, and text from `#` or `;` on, are passed over.
/// Stop at the first error.
pub fn positions(
    path: &Path,
    options: &Options,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<(usize, Position)>> + use<>> {
    let start = Position::start(options.size, options.dark_corner, options.opening);
    let read = move |(number, line): (usize, String)| {
        let text = line.split(['#', ';']).next().unwrap_or_default().trim();
        let position = (!text.is_empty()).then(|| position(text, start)).transpose();
        let position = position.with_context(|| format!("line {number}"))?;
        anyhow::Ok(position.map(|position| (number, position)))
    };
    let (lines, name) = (Lines::new(open(path)?), name(path));
    Ok(lines
        .filter_map(move |line| line.map_err(Into::into).and_then(read).context(name.clone()).transpose()))
}

/// A FEN or `startpos`, and then any moves after the word `moves`, as runners keep their openings.
fn position(text: &str, start: Position) -> anyhow::Result<Position> {
    let text = text.to_lowercase();
    let (board, moves) = text.split_once("moves").unwrap_or((&text, ""));
    let mut position = match board.trim() {
        "startpos" => start,
        fen => fen.parse::<Position>()?.with_opening(start.opening()),
    };
    for played in moves.split_whitespace() {
        let legal =
            position.check(&played.parse()?).with_context(|| format!("illegal move {}", excerpt(played)))?;
        position = position.after(legal);
    }
    Ok(position)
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
