//! `konane solve`.

mod progress;
mod results;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::Args;
use indicatif::HumanDuration;
use konane::engine::long_run::{Breadth, LongRun, ProofFile, Trust};
use konane::files::{expand_home, keep_apart};
use konane::rules::Position;

pub use self::results::{Compact, MakeBook};
use super::flags::EngineFlags;
use super::input::{self, PositionReader, create_numbered};
use super::say;

/// The most sequences of moves in a split, times the squares of the board: 10 million on 8×8.
const MAX_SPLIT_SQUARES: u64 = 640_000_000;

/// A proof that is expected to take longer says so, and keeps a checkpoint.
const LONG: Duration = Duration::from_secs(600);
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

const EXAMPLES: &str = "\
Examples:
  konane solve 6 --moves
  konane solve 'oxox/x..o/oxox/xoxo x' --json
  konane solve 7 --hash 1024 --checkpoint 7x7.txt
  konane solve 6 --proof 6x6.txt
  konane solve 7 --split 4 | parallel konane solve --threads 1 {} > parts.txt
  konane solve 7 --known parts.txt";

/// Prove who wins with best play
///
/// Each position gets one line: its FEN, then keys and values.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Solve {
    /// A FEN, 'startpos moves ...', a size for its full board, a file of positions or games, or - for
    /// standard input [default: the full board of --size]
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    #[command(flatten)]
    turn: input::Turn,
    /// Give the verdict of every legal move
    #[arg(long)]
    moves: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Give up on a proof after this many milliseconds, with the winner unknown; 0 means never
    #[arg(long, value_name = "MS", value_parser = crate::arena::milliseconds)]
    time: Option<Duration>,
    /// Add the finished parts of a proof to this file, and go on from those that it has [default: a new
    /// solve.txt, for a proof that is expected to take over ten minutes]
    #[arg(long, value_name = "FILE", value_parser = input::resumable_file())]
    checkpoint: Option<PathBuf>,
    /// Take the results in these files on trust: the output or the checkpoints of other runs
    #[arg(long, value_name = "FILE", num_args = 1..)]
    known: Vec<PathBuf>,
    /// Write the winner's strategy to this file, for scripts/check-proof
    #[arg(long, value_name = "FILE", value_parser = input::resumable_file(), conflicts_with = "split")]
    proof: Option<PathBuf>,
    /// With --proof, write at most this many lines: the costliest positions, with the rest marked as open
    #[arg(long, value_name = "N", requires = "proof")]
    proof_lines: Option<NonZeroUsize>,
    /// Solve nothing, and list the positions this many plies ahead that the proof is expected to need
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..=12))]
    #[arg(conflicts_with_all = ["moves", "json", "time"])]
    split: Option<u32>,
    /// With --split, list the positions after every sequence of moves
    #[arg(long, requires = "split")]
    every_move: bool,
}

/// What one argument stands for.
enum Input {
    Listed(Vec<Position>),
    /// Standard input, where each position is answered as it comes.
    Pipe,
}

impl Input {
    fn count(&self) -> Option<usize> {
        match self {
            Input::Listed(positions) => Some(positions.len()),
            Input::Pipe => None,
        }
    }
}

impl Solve {
    pub fn run(mut self, flags: &EngineFlags) -> anyhow::Result<()> {
        let inputs = self
            .positions
            .iter()
            .map(Path::new)
            .filter(|path| *path == Path::new("-") || expand_home(path).exists());
        keep_apart(
            inputs.chain(self.known.iter().map(Path::new)),
            self.checkpoint.iter().chain(&self.proof),
        )?;
        let options = flags.options()?;
        if self.positions.is_empty() {
            self.positions.push(options.size.to_string());
        }
        let reader = PositionReader::new(flags, self.turn)?;
        let check = |position: &Position| self.split.map_or(Ok(()), |plies| check_split(position, plies));
        // All but a pipe is read first, so that a typing error does not wait behind hours of work.
        let read = |argument: &String| {
            if argument == "-" && self.proof.is_none() {
                return Ok(Input::Pipe);
            }
            let positions = reader.argument(argument)?;
            positions.iter().try_for_each(check).map(|()| Input::Listed(positions))
        };
        let inputs = self.positions.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;
        let total: Option<usize> = inputs.iter().map(Input::count).sum();
        if let Some(total) = total.filter(|_| self.proof.is_some()) {
            ensure!(total == 1, "a proof is of one position, not {total}");
        }
        let known = results::read(&self.known, Trust::All)?;
        let mut run = LongRun::new(options, known, self.checkpoint.as_deref())?;
        run.time = self.time.filter(|time| !time.is_zero());
        let proof = self.proof.clone().map(ProofFile::claim).transpose()?;

        let (mut number, mut faults, mut checkpoint) = (0, 0, self.checkpoint.clone());
        let mut serve = |position: &Position| {
            number += 1;
            let label = total.map_or(number.to_string(), |total| format!("{number}/{total}"));
            if self.split.is_none() && run.time.is_none_or(|time| self.moves || time > LONG) {
                prepare(run.expected_time(*position, self.moves)?, &mut run, &mut checkpoint)?;
            }
            self.serve(&mut run, *position, proof.as_ref(), &label)?;
            // A pipe's next line may be long in coming.
            if total.is_none() { run.sync() } else { Ok(()) }
        };
        for input in inputs {
            match input {
                Input::Listed(positions) => positions.iter().try_for_each(&mut serve)?,
                Input::Pipe => {
                    for position in
                        reader.stream(Path::new("-"), |position, _| check(&position).map(|()| position))?
                    {
                        match position {
                            Ok(position) => serve(&position)?,
                            Err(error) => {
                                say(&format!("error: {error:#}"));
                                faults += 1;
                            }
                        }
                    }
                }
            }
        }
        run.sync()?;
        ensure!(faults == 0, "{faults} of the {} positions got no answer", number + faults);
        Ok(())
    }

    fn serve(
        &self,
        run: &mut LongRun,
        position: Position,
        proof: Option<&ProofFile>,
        label: &str,
    ) -> anyhow::Result<()> {
        let mut out = io::stdout().lock();
        if let Some(plies) = self.split {
            let breadth = if self.every_move { Breadth::EveryMove } else { Breadth::Needed };
            return Ok(run
                .split(position, plies, breadth)?
                .iter()
                .try_for_each(|job| writeln!(out, "{job}"))?);
        }
        let answer = progress::shown(label, |watcher| run.answer(position, self.moves, watcher))?;
        let printed = writeln!(out, "{}", if self.json { answer.json() } else { answer.to_string() });
        // The proof is wanted even if nobody reads the answer.
        if let Some((file, path)) = proof.zip(self.proof.as_ref()) {
            let most = self.proof_lines.map(NonZeroUsize::get);
            let (lines, open) =
                progress::shown(label, |watcher| run.write_proof(&answer, file, most, watcher))?;
            if open > 0 {
                say(&format!(
                    "{} has only the upper plies: {open} of its {lines} lines are open",
                    input::name(path)
                ));
            }
        }
        Ok(printed?)
    }
}

/// Says that a proof will be long, and starts a checkpoint if there is none.
fn prepare(expected: Duration, run: &mut LongRun, checkpoint: &mut Option<PathBuf>) -> anyhow::Result<()> {
    if expected <= LONG {
        return Ok(());
    }
    let time =
        if expected < CENTURY { format!("about {}", HumanDuration(expected)) } else { "centuries".into() };
    say(&format!("by a rough guess, this proof will take {time}"));
    if checkpoint.is_none() {
        let path = create_numbered("solve", "txt")
            .context("cannot keep a checkpoint here: give --checkpoint FILE")?;
        run.start_checkpoint(&path)?;
        say(&format!("its finished parts are kept, and --checkpoint {} goes on from them", path.display()));
        *checkpoint = Some(path);
    }
    Ok(())
}

/// A split looks at every sequence of moves up to its ply.
fn check_split(position: &Position, plies: u32) -> anyhow::Result<()> {
    let most = MAX_SPLIT_SQUARES / position.size().area() as u64;
    match (1..=plies).find(|&depth| position.perft(depth) > most) {
        Some(depth) => bail!(
            "a split of {plies} plies has more than {most} sequences of moves: give at most {}",
            depth - 1
        ),
        None => Ok(()),
    }
}
