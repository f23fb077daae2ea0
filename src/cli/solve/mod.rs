//! `konane solve`.

mod checkpoint;
mod job;

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::Args;

use self::checkpoint::Checkpoint;
use self::job::Job;
use super::flags::EngineFlags;
use super::input::{self, PositionReader};
use crate::rules::Position;
use crate::solve::{Breadth, Fact, KnownOpenings, result_line};

/// The most sequences of moves in a split, times the squares of the board: 10 million on 8×8.
const MAX_SPLIT_SQUARES: u64 = 640_000_000;

/// For one file. That many finished parts are years of work.
const MAX_FACTS: usize = 10_000_000;

const EXAMPLES: &str = "\
Examples:
  konane solve 6 --moves
  konane solve 'oxox/x..o/oxox/xoxo x' --json
  konane solve 7 --hash 1024 --checkpoint 7x7.txt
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
    /// Add the finished parts of a proof to this file, and go on from those that it has
    #[arg(long, value_name = "FILE", value_parser = input::resumable_file())]
    checkpoint: Option<PathBuf>,
    /// Take the results in these files on trust: the output or the checkpoints of other runs
    #[arg(long, value_name = "FILE", num_args = 1..)]
    known: Vec<PathBuf>,
    /// Solve nothing, and list the positions this many plies ahead that the proof is expected to need
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..=12))]
    #[arg(conflicts_with_all = ["moves", "json", "time"])]
    split: Option<u32>,
    /// With --split, list the positions after every sequence of moves
    #[arg(long, requires = "split")]
    every_move: bool,
}

impl Solve {
    pub fn run(mut self, flags: &EngineFlags) -> anyhow::Result<()> {
        let options = flags.options()?;
        if self.positions.is_empty() {
            self.positions.push(options.size.to_string());
        }
        // All input is read first, so that a typing error does not wait behind hours of work.
        let (mut positions, mut known) = (Vec::new(), Vec::new());
        let reader = PositionReader::new(flags, self.turn)?;
        for argument in &self.positions {
            positions.extend(reader.argument(argument)?);
        }
        for path in &self.known {
            known.extend(read_facts(input::open(path)?).with_context(|| input::name(path))?);
        }
        let checkpoint = self.checkpoint.map(|path| Checkpoint::open(&path, &mut known)).transpose()?;
        let openings = KnownOpenings::new(&known)?;

        if let Some(plies) = self.split {
            positions.iter().try_for_each(|position| check_split(position, plies))?;
        }

        let time = self.time.filter(|time| !time.is_zero());
        let (mut job, mut out) = (Job::new(options, known, checkpoint), io::stdout().lock());
        for (position, number) in positions.iter().zip(1..) {
            if let Some(plies) = self.split {
                let breadth = if self.every_move { Breadth::EveryMove } else { Breadth::Needed };
                openings
                    .split(&mut job, position, plies, breadth)?
                    .iter()
                    .try_for_each(|part| writeln!(out, "{part}"))?;
            } else {
                job.label = format!("{number}/{}", positions.len());
                let answer = openings.answer(&mut job, *position, time, self.moves)?;
                writeln!(out, "{}", if self.json { answer.json().to_string() } else { answer.to_string() })?;
            }
        }
        Ok(())
    }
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

/// All that a text of results says.
fn read_facts(text: impl BufRead) -> anyhow::Result<Vec<Fact>> {
    let mut facts = Vec::new();
    input::each_line(text, |line| {
        ensure!(facts.len() < MAX_FACTS, "the limit is {MAX_FACTS} results");
        facts.extend(result_line::read(line)?);
        Ok(())
    })?;
    Ok(facts)
}
