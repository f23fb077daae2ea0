//! The results so far, and the files in which they are published.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;

use super::{page, spreadsheet};
use crate::arena::{Seat, Tally};
use crate::input;
use konane::files::{self, check_savable, save_atomically};
use konane::notation::Record;

/// The files are written again after this, or after so many times as long as they took, if that is longer.
const MIN_INTERVAL: Duration = Duration::from_secs(2);
const REST_FACTOR: u32 = 20;

#[derive(Args)]
pub struct Outputs {
    /// Keep the standings, the cross table and every game in this web page
    #[arg(long, value_name = "FILE", value_parser = input::resumable_file())]
    html: Option<PathBuf>,
    /// The heading of the page
    #[arg(long, value_name = "TEXT", default_value = "Kōnane tournament", requires = "html")]
    title: String,
    /// Keep the standings in this file, for a spreadsheet
    #[arg(long, value_name = "FILE", value_parser = input::resumable_file())]
    csv: Option<PathBuf>,
}

impl Outputs {
    /// Fails now if a file could not be written later, or holds something else. `games` is the file of the games.
    pub fn check(&self, games: Option<&Path>) -> anyhow::Result<()> {
        let mut taken = Vec::from_iter(games.and_then(place));
        for (path, mark) in [(&self.html, page::MARK), (&self.csv, spreadsheet::MARK)] {
            let Some(path) = path else { continue };
            let checked = check_savable(path).map_err(Into::into).and_then(|()| {
                ensure!(
                    place(path).is_none_or(|place| !taken.contains(&place)),
                    "it is named for something else too"
                );
                ensure!(is_replaceable(path, mark)?, "it holds something else, which would be lost");
                Ok(())
            });
            checked.with_context(|| format!("cannot write {path:?}"))?;
            taken.extend(place(path));
        }
        Ok(())
    }
}

pub struct Results<'a> {
    pub tally: Tally,
    outputs: &'a Outputs,
    /// For a page, each game as JSON, which is made once however often the page is written.
    games: Vec<([Seat; 2], String)>,
    /// The files lack something.
    is_stale: bool,
    due: Instant,
}

impl<'a> Results<'a> {
    pub fn new(outputs: &'a Outputs) -> Results<'a> {
        Results { tally: Tally::default(), outputs, games: Vec::new(), is_stale: true, due: Instant::now() }
    }

    pub fn add(&mut self, record: &Record) -> anyhow::Result<()> {
        let is_for_page = self.outputs.html.is_some() && self.games.len() < page::MAX_GAMES;
        if let Some(seats) = self.tally.add(record)?.filter(|_| is_for_page) {
            self.games.push((seats, page::game(record, seats)?));
        }
        self.is_stale = true;
        Ok(())
    }

    /// Publishes the results of a match that is under way, unless that was done a moment ago.
    pub fn refresh(&mut self, total: Option<u64>) -> anyhow::Result<()> {
        let began = Instant::now();
        if !self.is_stale || began < self.due {
            return Ok(());
        }
        let written = self.publish(page::State::Running { total });
        (self.is_stale, self.due) = (false, Instant::now() + MIN_INTERVAL.max(REST_FACTOR * began.elapsed()));
        written
    }

    pub fn publish(&self, state: page::State) -> anyhow::Result<()> {
        let Outputs { html, title, csv } = self.outputs;
        if html.is_none() && csv.is_none() {
            return Ok(());
        }
        let summary = self.tally.summary();
        let games =
            self.games.iter().filter(|(seats, _)| self.tally.counts(*seats)).map(|(_, game)| game.as_str());
        let table = save(csv, |out| spreadsheet::write(out, &summary));
        save(html, |out| page::write(out, title, state, &summary, games.collect())).and(table)
    }
}

fn save(path: &Option<PathBuf>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    let buffered = |file: &mut dyn Write| {
        let mut out = io::BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())
    };
    save_atomically(path, buffered).with_context(|| format!("cannot write {path:?}"))
}

/// Whether the file is missing or empty, or has the `mark` of our own kind near its start.
fn is_replaceable(path: &Path, mark: &str) -> io::Result<bool> {
    if !files::has_contents(path) {
        return Ok(true);
    }
    let mut head = Vec::new();
    files::open_any_size(path)?.take(1024).read_to_end(&mut head)?;
    Ok(String::from_utf8_lossy(&head).contains(mark))
}

/// The same for all spellings of a path, whether or not the file exists.
fn place(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
