//! Records in and out, as files and as text.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};

use anyhow::{Context, anyhow, bail, ensure};

use super::arguments::Wanted;
use super::failure::Failure;
use crate::engine::Options;
use crate::files::{self, Replacement, SIZE_LIMIT, expand_home};
use crate::notation::{Record, Records};
use crate::protocol::text::path_excerpt;
use crate::rules::Game;

pub fn save(path: &str, record: &Record, options: &Options) -> Result<(), Failure> {
    let text = record.to_string();
    let file =
        Replacement::claim(expand_home(path), |old| check_replaceable(&old, record.game(), &text, options));
    file.and_then(|file| file.save(|out| out.write_all(text.as_bytes()))).map_err(|error| {
        let causes: Vec<_> = error.chain().skip(1).map(ToString::to_string).collect();
        Failure::Save { path: path_excerpt(path), cause: causes.join(": ") }
    })
}

/// Only an empty file may be replaced, or one that reads whole as a single game record whose notes `text` keeps.
fn check_replaceable(file: &File, game: &Game, text: &str, options: &Options) -> anyhow::Result<()> {
    const FOREIGN: &str = "it is neither empty nor one game record, and would be lost";
    SIZE_LIMIT.check(file.metadata()?.len()).context(FOREIGN)?;
    // The game may have come from this file, under options that have changed since.
    let mut records = Records::new(BufReader::new(file))
        .with_likely_size(game.start().size())
        .with_rules(options.dark_corner, game.start().opening())
        .keeping_notes();
    match records.next().transpose().context(FOREIGN)? {
        None => ensure!(is_blank(file)?, FOREIGN),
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
fn is_blank(mut file: &File) -> std::io::Result<bool> {
    const MOST_BYTES: usize = 1024;
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes.len() < MOST_BYTES && encoding_rs::UTF_8.decode(&bytes).0.trim().is_empty())
}

/// Reads one game of a file.
pub fn load(path: &str, wanted: Wanted, options: &Options) -> Result<Record, Failure> {
    let opened = files::open(expand_home(path)).map(BufReader::new).map_err(anyhow::Error::from);
    opened
        .and_then(|file| read(file, wanted, options))
        .map_err(|cause| Failure::Load { path: path_excerpt(path), cause: cause.to_string() })
}

/// As [`load`], from the content of a file.
pub fn parse(content: &[u8], wanted: Wanted, options: &Options) -> Result<Record, Failure> {
    read(content, wanted, options).map_err(|cause| Failure::Record(cause.to_string()))
}

fn read(source: impl BufRead, wanted: Wanted, options: &Options) -> anyhow::Result<Record> {
    let mut records = Records::new(source)
        .with_likely_size(options.size)
        .with_rules(options.dark_corner, options.opening)
        .with_turn(wanted.turn)
        .passing_faults()
        .keeping_notes();
    if let Some(size) = wanted.size {
        records = records.with_size(size);
    }
    let mut why_none = anyhow!("it holds no game");
    for index in 0.. {
        let Some(game) = records.next() else { break };
        if index == wanted.index {
            let mut record = game?;
            return match records.add_closing_notes(&mut record) {
                Err(error) if error.is_long_notes() => Err(error.into()),
                // A fault in a later game does no harm to this one.
                _ => Ok(record),
            };
        }
        // A fault may have hidden the games after it.
        why_none = game.map_or_else(Into::into, |_| anyhow!("its last game is number {}", index + 1));
    }
    Err(why_none)
}
