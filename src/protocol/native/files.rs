//! Records in and out, as files and as text.

use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::failure::Failure;
use crate::engine::Options;
use crate::files::{self, expand_home, save_atomically};
use crate::notation::{Record, Records};
use crate::protocol::text::path_excerpt;
use crate::rules::Game;

pub fn save(path: &str, record: &Record, options: &Options) -> Result<(), Failure> {
    let write = |file: &Path| -> anyhow::Result<()> {
        let text = record.to_string();
        check_replaceable(file, record.game(), &text, options)?;
        Ok(save_atomically(file, |file| file.write_all(text.as_bytes()))?)
    };
    write(&expand_home(path))
        .map_err(|cause| Failure::Save { path: path_excerpt(path), cause: format!("{cause:#}") })
}

/// Only an empty file may be replaced, or one that reads whole as a single game record whose notes `text` keeps.
fn check_replaceable(path: &Path, game: &Game, text: &str, options: &Options) -> anyhow::Result<()> {
    const FOREIGN: &str = "it is neither empty nor one game record, and would be lost";
    let file = match files::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => bail!("{FOREIGN}: {error}"),
        opened => opened?,
    };
    // The game may have come from this file, under options that have changed since.
    let mut records = Records::new(BufReader::new(file))
        .with_likely_size(game.start().size())
        .with_rules(options.dark_corner, game.start().opening())
        .keeping_notes();
    match records.next().transpose().context(FOREIGN)? {
        None => ensure!(is_blank(path)?, FOREIGN),
        Some(mut first) => {
            let is_alone = records.add_closing_notes(&mut first).context(FOREIGN)?;
            ensure!(is_alone, "it holds several games, which would be lost");
            ensure!(first.is_pgn(), FOREIGN);
            if let Some(line) = records.first_damaged_line() {
                bail!("line {line} is not valid UTF-8 or UTF-16, and some of its letters would be lost");
            }
            ensure!(first.has_notes_in(text), "it has comments or variations, which would be lost");
        }
    }
    Ok(())
}

/// Whether a file has nothing, or only the byte-order mark and the line breaks that editors give a new one.
fn is_blank(path: &Path) -> std::io::Result<bool> {
    const MOST_BYTES: u64 = 1024;
    if path.metadata()?.len() > MOST_BYTES {
        return Ok(false);
    }
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.trim().is_empty())
}

/// Reads the game with this number, counted from 1.
pub fn load(path: &str, number: usize, options: &Options) -> Result<Record, Failure> {
    let opened = files::open(expand_home(path)).map(BufReader::new).map_err(anyhow::Error::from);
    opened
        .and_then(|file| read(file, number, options))
        .map_err(|cause| Failure::Load { path: path_excerpt(path), cause: cause.to_string() })
}

/// As [`load`], from the text of a file.
pub fn parse(text: &str, number: usize, options: &Options) -> Result<Record, Failure> {
    read(text.as_bytes(), number, options).map_err(|cause| Failure::Record(cause.to_string()))
}

fn read(source: impl BufRead, number: usize, options: &Options) -> anyhow::Result<Record> {
    let mut records = Records::new(source)
        .with_likely_size(options.size)
        .with_rules(options.dark_corner, options.opening)
        .keeping_notes();
    let mut count = 0;
    while let Some(mut record) = records.next().transpose()? {
        count += 1;
        if count == number {
            // A fault in a later game does no harm to this one.
            records.add_closing_notes(&mut record).ok();
            return Ok(record);
        }
    }
    Err(if count == 0 { anyhow!("it holds no game") } else { anyhow!("its last game is number {count}") })
}
