//! The results so far, and the files in which they are published.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use super::{page, spreadsheet};
use crate::arena::{Seat, Tally};
use crate::input;
use konane::files::Replacement;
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
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.html.iter().chain(&self.csv)
    }
}

pub struct Results<'a> {
    pub tally: Tally,
    outputs: &'a Outputs,
    html: Option<Replacement>,
    csv: Option<Replacement>,
    /// For a page, each game as JSON, which is made once however often the page is written.
    games: Vec<([Seat; 2], String)>,
    /// The files lack something.
    is_stale: bool,
    due: Instant,
}

impl<'a> Results<'a> {
    pub fn new(outputs: &'a Outputs) -> Results<'a> {
        let (tally, html, csv, games) = Default::default();
        Results { tally, outputs, html, csv, games, is_stale: true, due: Instant::now() }
    }

    /// Fails now if a file could not be written later, or holds something that the results of `engines` lack.
    pub fn claim(&mut self, engines: &[String]) -> anyhow::Result<()> {
        let Outputs { html, csv, .. } = self.outputs;
        self.html = html.clone().map(|path| Replacement::claim(path, page::check)).transpose()?;
        let check = |old| spreadsheet::check(old, engines);
        self.csv = csv.clone().map(|path| Replacement::claim(path, check)).transpose()?;
        Ok(())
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
        let Results { html, csv, outputs: Outputs { title, .. }, .. } = self;
        if html.is_none() && csv.is_none() {
            return Ok(());
        }
        let summary = self.tally.summary();
        let games =
            self.games.iter().filter(|(seats, _)| self.tally.counts(*seats)).map(|(_, game)| game.as_str());
        let table = csv.iter().try_for_each(|file| file.save(|out| spreadsheet::write(out, &summary)));
        let page = |out: &mut dyn Write| page::write(out, title, state, &summary, games.collect());
        html.as_ref().map_or(Ok(()), |file| file.save(page)).and(table)
    }
}
