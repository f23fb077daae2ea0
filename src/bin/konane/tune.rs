//! `konane tune`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::EngineFlags;
use super::signals::{exit_interrupted, stop_on_signals};
use konane::eval::Model;
use konane::eval::scope::Goal;
use konane::eval::weights::Weights;
use konane::files::{self, expand_home};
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
        let (options, file) = (flags.options()?, expand_home(&self.file));
        let weights = Weights::load(&file).with_context(|| format!("cannot tune {file:?}"))?;
        let mut network = match &weights {
            Weights::Network(network) if network.scope.goal == Goal::Play => network.clone(),
            _ => bail!("cannot tune {file:?}: only a network for play has margins of its own"),
        };
        let size = options.size;
        ensure!(network.scope.serves(size), "cannot tune {file:?}: it does not serve {size}, so give --size");
        files::check_savable(&file).with_context(|| format!("cannot write {file:?}"))?;

        let time = Duration::from_millis(self.movetime.into());
        let tuning = Tuning { pairs: self.pairs.into(), time, seed: options.seed };
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} pairs, {eta} left")?;
        let (bar, stop) = (ProgressBar::new(tuning.pairs).with_style(style), stop_on_signals()?);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build()?;
        let model = Model::new(Arc::new(weights), size);
        network.margins = pool.install(|| tuning.run(&model, &stop, &|| bar.inc(1)));
        bar.finish_and_clear();

        let margins = network.margins;
        Weights::Network(network).save(&file).with_context(|| format!("cannot write {file:?}"))?;
        if stop.is_raised() {
            exit_interrupted(&format!("{file:?} has the margins so far"));
        }
        Ok(writeln!(io::stdout(), "{margins:#?}")?)
    }
}
