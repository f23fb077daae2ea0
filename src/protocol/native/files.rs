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
        check_replaceable(file, record.game(), options)?;
        Ok(save_atomically(file, |file| file.write_all(record.to_string().as_bytes()))?)
    };
    write(&expand_home(path))
        .map_err(|cause| Failure::Save { path: path_excerpt(path), cause: format!("{cause:#}") })
}

/// Only an empty file may be replaced, or one that reads whole as a single game record.
fn check_replaceable(path: &Path, game: &Game, options: &Options) -> anyhow::Result<()> {
    const FOREIGN: &str = "it is neither empty nor one game record, and would be lost";
    let file = match files::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => bail!("{FOREIGN}: {error}"),
        opened => opened?,
    };
    // The game may have come from this file, under options that have changed since.
    let mut records = Records::new(BufReader::new(file))
        .with_likely_size(game.start().size())
        .with_rules(options.dark_corner, game.start().opening());
    match records.next().transpose().context(FOREIGN)? {
        None => ensure!(is_blank(path)?, FOREIGN),
        Some(first) => {
            ensure!(first.is_pgn(), FOREIGN);
            let second = records.next().transpose().context(FOREIGN)?;
            ensure!(second.is_none(), "it holds several games, which would be lost");
        }
    }
    match records.first_damaged_line() {
        Some(line) => {
            bail!("line {line} is not valid UTF-8 or UTF-16, and some of its letters would be lost")
        }
        None => Ok(()),
    }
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
    let opened = files::open(&expand_home(path)).map(BufReader::new).map_err(anyhow::Error::from);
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
            records.add_closing_notes(&mut record);
            return Ok(record);
        }
    }
    Err(if count == 0 { anyhow!("it holds no game") } else { anyhow!("its last game is number {count}") })
}
