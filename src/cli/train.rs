//! `konane train`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::EngineFlags;
use super::signals::{exit_interrupted, stop_on_signals};
use crate::eval::spec::{Goal, PatternSpec};
use crate::eval::weights::Weights;
use crate::files::{self, expand_home};
use crate::rules::Size;
use crate::train::{Training, TrainingProgress};

/// Learn weights from self-play, for the board of --size
///
/// The same settings and --seed give the same file on any number of threads. A run that is interrupted goes on
/// from FILE.checkpoint when it is started again. A finished one goes on too, if it is given more positions.
#[derive(Args)]
#[command(after_help = "Examples:
  konane train mine.weights --size 10 --million 200
  konane train wide.weights --size 9 --up-to 25 --windows 3x5,2x7
  konane --size 10 --weights mine.weights")]
pub struct Train {
    /// Where to write the weights
    file: PathBuf,
    /// Serve every board from --size up to this one, either way round
    #[arg(long, value_name = "SIZE")]
    up_to: Option<Size>,
    /// Millions of positions to learn from
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    million: u32,
    /// The shapes of the windows, of up to 18 squares each [default: 3x5,1x11]
    #[arg(long, value_name = "SHAPES", value_delimiter = ',')]
    windows: Vec<Size>,
    /// Learn which moves give the solver small proofs, and not which moves win
    #[arg(long)]
    proof: bool,
}

impl Train {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let options = flags.options()?;
        let mut training = Training::new(options.size, u64::from(self.million) * 1_000_000);
        training.boards[1] = self.up_to.unwrap_or(options.size);
        training.seed = options.seed;
        training.goal = if self.proof { Goal::Proof } else { Goal::Play };
        if !self.windows.is_empty() {
            training.windows = self.windows;
        }
        let file = expand_home(&self.file);
        let spec = training.spec().with_context(|| format!("cannot train {file:?}"))?;
        check_replaceable(&file, &spec)?;
        let mut checkpoint = file.clone().into_os_string();
        checkpoint.push(".checkpoint");

        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} positions, {eta} left")?;
        let bar = ProgressBar::new(training.positions).with_style(style);
        let mut progress = |progress: TrainingProgress| {
            bar.set_position(progress.positions);
            if let Some(loss) = progress.held_out_loss {
                // A reader that has gone away is no reason to throw a long run away.
                bar.suspend(|| {
                    writeln!(io::stdout(), "positions {} held-out loss {loss:.4}", progress.positions).ok()
                });
            }
        };
        let stop = stop_on_signals()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build()?;
        let weights = pool.install(|| training.run(checkpoint.as_ref(), &stop, &mut progress));
        bar.finish_and_clear();
        let Some(weights) = weights.with_context(|| format!("cannot train {file:?}"))? else {
            exit_interrupted(&format!(
                "{checkpoint:?} holds the run so far, and the same command goes on from it"
            ));
        };
        // Hours may have passed, and the checkpoint holds all the work.
        check_replaceable(&file, &spec)?;
        weights.save(&file).with_context(|| format!("cannot write {file:?}"))
    }
}

/// Only an empty file may be replaced, or whole weights of the design that is being trained.
fn check_replaceable(file: &Path, spec: &PatternSpec) -> anyhow::Result<()> {
    if files::has_contents(file) {
        let old = Weights::load(file).with_context(|| format!("will not replace {file:?}"))?.spec;
        ensure!(
            (old.goal, old.boards) == (spec.goal, spec.boards),
            "will not replace {file:?}: it has weights for other boards or another goal"
        );
        let windows: Vec<_> = old.shapes.iter().map(ToString::to_string).collect();
        ensure!(
            old == *spec,
            "will not replace {file:?}: it has weights with --windows {}",
            windows.join(",")
        );
    }
    files::check_savable(file).with_context(|| format!("cannot write {file:?}"))
}
