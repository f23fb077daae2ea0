//! `konane review`.

mod chart;
mod text;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish};

use super::flags::EngineFlags;
use super::{input, say};
use konane::coach::{Coach, Effort, json};
use konane::engine::Stop;
use konane::notation;

const EXAMPLES: &str = "\
Examples:
  konane review game.pgn
  konane review match.pgn --game 7 --time 1000
  echo 'c3 b3 e3-c3' | konane review - --size 6 --json";

/// Go through recorded games, find the move that lost each, and say why
///
/// A verdict is exact where the solver reaches, which on 6x6 is everywhere, and a chance of winning elsewhere.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Review {
    /// Game records or a bare list of moves; - is standard input
    file: PathBuf,
    /// Review only the file's Nth game
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Milliseconds for each position of a board with more than 36 squares
    #[arg(long, value_name = "MS", default_value = "200", value_parser = crate::arena::milliseconds)]
    time: Duration,
    /// Print one JSON object a line for each game
    #[arg(long)]
    json: bool,
}

impl Review {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let (options, mut number, mut sizes) = (flags.options()?, 0, HashSet::new());
        let (stop, mut out) = (Stop::new(), io::stdout().lock());
        let mut coach = Coach::new(options.clone(), Effort::of_time(self.time), &stop);
        for record in input::records(&self.file, flags)? {
            let record = record?;
            number += 1;
            if self.game.is_some_and(|wanted| wanted != number) {
                continue;
            }
            let size = record.game().start().size();
            options.weights_warning(size).filter(|_| sizes.insert(size)).inspect(|warning| say(warning));
            let bar =
                ProgressBar::new(record.game().moves().len() as u64).with_finish(ProgressFinish::AndClear);
            let review = coach.review(&record, move || bar.inc(1))?;
            if self.json {
                writeln!(out, "{}", notation::json::line(&json::review(number, &record, &review))?)?;
            } else {
                out.write_all(if number > self.game.unwrap_or(1) { b"\n" } else { b"" })?;
                text::write(&mut out, number, &record, &review)?;
            }
            if self.game.is_some() {
                return Ok(());
            }
        }
        let name = input::name(&self.file);
        ensure!(number > 0, "{name} has no game in it");
        ensure!(self.game.is_none(), "{name} ends with game {number}");
        Ok(())
    }
}
