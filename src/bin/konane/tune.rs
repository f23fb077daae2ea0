//! `konane tune`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::flags::EngineFlags;
use super::signals::{exit_interrupted, stop_on_signals};
use super::train::progress_bar;
use konane::engine::Options;
use konane::files::expand_home;
use konane::train::Tuning;

/// Tune the search's margins for a network, by self-play on the board of --size
///
/// The margins are kept in the network's file, and a second run goes on from them. The games are timed, so run
/// nothing else meanwhile.
#[derive(Args)]
#[command(after_help = "Example:
  konane tune mine.weights --size 12 --pairs 2000 --movetime 2")]
pub struct Tune {
    /// A file from `konane train --network`
    file: PathBuf,
    /// Pairs of games to play
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    pairs: u32,
    /// Time for each move
    #[arg(long, value_name = "MS", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    movetime: u16,
}

impl Tune {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let (Options { size, seed, threads, .. }, file) = (flags.options()?, expand_home(&self.file));
        let (pairs, time) = (self.pairs.into(), Duration::from_millis(self.movetime.into()));
        let (bar, stop) = (progress_bar(pairs, "pairs")?, stop_on_signals()?);
        let margins = Tuning { size, pairs, time, seed, threads }.run(&file, &stop, || bar.inc(1));
        bar.finish_and_clear();
        let margins = margins?;
        if stop.is_raised() {
            exit_interrupted(&format!("{file:?} has the margins so far"));
        }
        Ok(writeln!(io::stdout(), "{margins}")?)
    }
}
