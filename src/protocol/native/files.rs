//! `save` and `load`.

use std::io::{BufReader, ErrorKind};

use anyhow::{anyhow, ensure};

use super::failure::Failure;
use crate::engine::Options;
use crate::files::{self, save_atomically};
use crate::notation::{LineError, Lines, Record, Records};
use crate::protocol::text::path_excerpt;
use crate::rules::Game;

/// The tags that stay true when a loaded game goes on.
const LASTING_TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "Dark", "Light"];

/// Writes `game`, with the tags of the record that it was loaded from.
pub fn save(path: &str, game: &Game, loaded: Option<&Record>, options: &Options) -> Result<(), Failure> {
    let write = || -> anyhow::Result<()> {
        ensure!(!holds_several_games(path, options), "it holds several games, which would be lost");
        let mut record = Record::new(game.clone());
        match loaded {
            Some(loaded) if loaded.game() == game => record = loaded.clone(),
            Some(loaded) => {
                for (name, value) in LASTING_TAGS.iter().filter_map(|name| Some((name, loaded.tag(name)?))) {
                    record.set_tag(name, value)?;
                }
            }
            None => {}
        }
        Ok(save_atomically(path, |file| file.write_all(record.to_string().as_bytes()))?)
    };
    write().map_err(|cause| Failure::Save { path: path_excerpt(path), cause: cause.to_string() })
}

/// The results are counted too, as a fault in one game hides those after it from the reader.
fn holds_several_games(path: &str, options: &Options) -> bool {
    let is_result = |word: &&str| ["1-0", "0-1", "1/2-1/2", "*"].contains(word);
    let results = |line| match line {
        Ok((_, text)) | Err(LineError::NotText { text, .. } | LineError::TooLong { start: text, .. }) => {
            text.split_whitespace().filter(is_result).count()
        }
        Err(LineError::Io(_)) => 0,
    };
    let file = files::open(path);
    // It cannot be looked into, and no one game is that long.
    let is_huge = file.as_ref().is_err_and(|error| error.kind() == ErrorKind::FileTooLarge);
    let lines = file.into_iter().flat_map(|file| Lines::new(BufReader::new(file)));
    let mut ends = lines.flat_map(|line| 0..results(line));
    is_huge || ends.nth(1).is_some() || read(path, 2, options).is_ok()
}

/// Reads the game with this number, counted from 1.
pub fn load(path: &str, number: usize, options: &Options) -> Result<Record, Failure> {
    read(path, number, options)
        .map_err(|cause| Failure::Load { path: path_excerpt(path), cause: cause.to_string() })
}

fn read(path: &str, number: usize, options: &Options) -> anyhow::Result<Record> {
    let records = Records::new(BufReader::new(files::open(path)?))
        .with_likely_size(options.size)
        .with_rules(options.dark_corner, options.opening);
    let mut count = 0;
    for record in records {
        let record = record?;
        count += 1;
        if count == number {
            return Ok(record);
        }
    }
    Err(if count == 0 { anyhow!("it holds no game") } else { anyhow!("its last game is number {count}") })
}
