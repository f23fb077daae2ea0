//! `save` and `load`.

use std::fs::{self, File};
use std::io::BufReader;

use anyhow::{anyhow, ensure};

use super::failure::Failure;
use crate::engine::Options;
use crate::notation::{LineError, Lines, Record, Records, save_atomically};
use crate::protocol::text::path_excerpt;
use crate::rules::Game;

const MOST_BYTES: u64 = 1 << 30;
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
    let mut ends = open(path).into_iter().flat_map(Lines::new).flat_map(|line| 0..results(line));
    // It cannot be looked into, and no one game is that long.
    let is_huge = fs::metadata(path).is_ok_and(|about| about.len() > MOST_BYTES);
    is_huge || ends.nth(1).is_some() || read(path, 2, options).is_ok()
}

/// Reads the game with this number, counted from 1.
pub fn load(path: &str, number: usize, options: &Options) -> Result<Record, Failure> {
    read(path, number, options)
        .map_err(|cause| Failure::Load { path: path_excerpt(path), cause: cause.to_string() })
}

fn open(path: &str) -> anyhow::Result<BufReader<File>> {
    // Opening a pipe or a terminal could wait for ever.
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= MOST_BYTES, "it is larger than the limit of 1 GiB");
    Ok(BufReader::new(File::open(path)?))
}

fn read(path: &str, number: usize, options: &Options) -> anyhow::Result<Record> {
    let records = Records::new(open(path)?)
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
