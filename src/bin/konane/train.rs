//! `konane train`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::EngineFlags;
use super::signals::{exit_interrupted, stop_on_signals};
use konane::eval::scope::Goal;
use konane::eval::weights::Weights;
use konane::files::{self, expand_home};
use konane::rules::Size;
use konane::train::{Design, Teaching, Training, TrainingProgress};

/// Learn weights from self-play, for the board of --size
///
/// The same settings and --seed give the same file on any number of threads. A run that is interrupted goes on
/// from FILE.checkpoint when it is started again. A finished one goes on too, if it is given more positions.
#[derive(Args)]
#[command(after_help = "Examples:
  konane train first.weights --size 10 --network --spare-moves 2 --million 50
  konane train mine.weights --size 10 --network --spare-moves 2 --million 20 --from first.weights --depth 3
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
    /// Train a network, which plays better than pattern tables
    #[arg(long, conflicts_with = "windows")]
    network: bool,
    /// The shapes of the pattern tables' windows, of up to 18 squares each [default: 3x5,1x11]
    #[arg(long, value_name = "SHAPES", value_delimiter = ',')]
    windows: Vec<Size>,
    /// Start from the weights of an earlier run
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Label each position by a search of this many plies
    #[arg(long, value_name = "PLIES", default_value_t = 1, conflicts_with = "proof")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=30))]
    depth: u8,
    /// Label a position by a proof, if that should take at most this many nodes
    #[arg(long, value_name = "NODES", default_value_t = 0, conflicts_with = "proof")]
    solve: u64,
    /// Count games by the winner's spare moves, of which this many are worth 1 in log-odds
    #[arg(long, value_name = "MOVES", conflicts_with = "proof")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=20))]
    spare_moves: Option<u8>,
    /// Learn which moves give the solver small proofs, and not which moves win
    #[arg(long)]
    proof: bool,
}

impl Train {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let options = flags.options()?;
        if flags.has("Weights") {
            writeln!(io::stderr(), "warning: --weights has no effect on training; --from starts from a file")
                .ok();
        }
        let mut training = Training::new(options.size, u64::from(self.million) * 1_000_000);
        training.scope.boards[1] = self.up_to.unwrap_or(options.size);
        training.scope.goal = if self.proof { Goal::Proof } else { Goal::Play };
        training.seed = options.seed;
        training.teaching = Teaching {
            depth: self.depth,
            proof_nodes: self.solve,
            spare_moves: self.spare_moves.map(f32::from),
        };
        if self.network {
            training.design = Design::Network;
        } else if !self.windows.is_empty() {
            training.design = Design::Patterns(self.windows);
        }
        if let Some(from) = self.from.as_deref().map(expand_home) {
            let start = Weights::load(&from).with_context(|| format!("cannot start from {from:?}"))?;
            training.start = Some(Arc::new(start));
        }
        let file = expand_home(&self.file);
        training.check().with_context(|| format!("cannot train {file:?}"))?;
        check_replaceable(&file, &training)?;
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
        let Some(mut weights) = weights.with_context(|| format!("cannot train {file:?}"))? else {
            exit_interrupted(&format!(
                "{checkpoint:?} holds the run so far, and the same command goes on from it"
            ));
        };
        // Hours may have passed, and the checkpoint holds all the work.
        let old = check_replaceable(&file, &training)?;
        // A checkpoint knows nothing of what `konane tune` has found since.
        if let (Some(Weights::Network(old)), Weights::Network(new)) = (old, &mut weights)
            && old.scale == new.scale
        {
            new.margins = old.margins;
        }
        weights.save(&file).with_context(|| format!("cannot write {file:?}"))
    }
}

/// Only an empty file may be replaced, or whole weights of the design that is being trained, which are returned.
fn check_replaceable(file: &Path, training: &Training) -> anyhow::Result<Option<Weights>> {
    let old = files::has_contents(file).then(|| Weights::load(file)).transpose();
    let old = old.with_context(|| format!("will not replace {file:?}"))?;
    if let Some(old) = &old {
        ensure!(
            old.scope() == training.scope,
            "will not replace {file:?}: it has weights for other boards or another goal"
        );
        let design = Design::of(old);
        ensure!(design == training.design, "will not replace {file:?}: it has weights with --{design}");
    }
    files::check_savable(file).with_context(|| format!("cannot write {file:?}"))?;
    Ok(old)
}
