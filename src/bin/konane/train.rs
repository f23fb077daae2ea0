//! `konane train`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::EngineFlags;
use super::signals::{exit_interrupted, stop_on_signals};
use konane::files::expand_home;
use konane::rules::Size;
use konane::train::{Design, Training};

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
        training.boards[1] = self.up_to.unwrap_or(options.size);
        training.proof = self.proof;
        training.teaching.depth = self.depth;
        training.teaching.proof_nodes = self.solve;
        training.teaching.spare_moves = self.spare_moves.unwrap_or(0);
        training.start = self.from.map(expand_home);
        (training.seed, training.threads) = (options.seed, options.threads);
        if self.network {
            training.design = Design::Network;
        } else if !self.windows.is_empty() {
            training.design = Design::Patterns(self.windows);
        }

        let (file, bar) = (expand_home(&self.file), progress_bar(training.positions, "positions")?);
        let is_finished = training.run(&file, &stop_on_signals()?, |progress| {
            bar.set_position(progress.positions);
            if let Some(loss) = progress.held_out_loss {
                // A reader that has gone away is no reason to throw a long run away.
                bar.suspend(|| {
                    writeln!(io::stdout(), "positions {} held-out loss {loss:.4}", progress.positions).ok()
                });
            }
        });
        bar.finish_and_clear();
        if !is_finished? {
            let checkpoint = Training::checkpoint(&file);
            exit_interrupted(&format!(
                "{checkpoint:?} holds the run so far, and the same command goes on from it"
            ));
        }
        Ok(())
    }
}

pub fn progress_bar(length: u64, unit: &str) -> anyhow::Result<ProgressBar> {
    let template = ["{wide_bar} {human_pos}/{human_len} ", unit, ", {eta} left"].concat();
    Ok(ProgressBar::new(length).with_style(ProgressStyle::with_template(&template)?))
}
