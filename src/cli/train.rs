//! `konane train`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::EngineFlags;
use crate::engine::Stop;
use crate::eval::file::FileError;
use crate::eval::spec::Goal;
use crate::eval::weights::Weights;
use crate::rules::Size;
use crate::train::{Training, TrainingProgress};

/// Learn weights from self-play, for the board of --size
///
/// The same settings and --seed give the same file on any number of threads. A run that is killed goes on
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
        if self.file.metadata().is_ok_and(|old| old.len() > 0) {
            match Weights::load(&self.file).map(|old| (old.spec.goal, old.spec.boards)) {
                Ok(old) if old != (training.goal, training.boards) => {
                    bail!(
                        "will not replace {:?}: it has weights for other boards or another goal",
                        self.file
                    );
                }
                Ok(_) | Err(FileError::Damaged(_)) => {}
                Err(error) => bail!("will not replace {:?}: {error}", self.file),
            }
        }
        let mut checkpoint = self.file.clone().into_os_string();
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
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build()?;
        let weights = pool.install(|| training.run(checkpoint.as_ref(), &Stop::new(), &mut progress));
        bar.finish_and_clear();
        let weights = weights
            .with_context(|| format!("cannot train {:?}", self.file))?
            .context("training was stopped")?;
        weights.save(&self.file).with_context(|| format!("cannot write {:?}", self.file))
    }
}
