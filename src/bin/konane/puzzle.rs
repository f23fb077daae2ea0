//! `konane puzzle`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::flags::EngineFlags;
use super::input;
use konane::coach::{Coach, Effort, Grade, Puzzle};
use konane::engine::Stop;

const EXAMPLES: &str = "\
Examples:
  konane puzzle --size 8 --grade 2 --count 20 --seed 100
  konane puzzle games.pgn --json";

/// Find positions in which exactly one move wins
///
/// Each line has a position, its solution and its grade. A seed gives the same puzzle on any machine.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Puzzles {
    /// Take the puzzles from the wins that were missed in these games; - is standard input
    #[arg(conflicts_with = "count")]
    files: Vec<PathBuf>,
    /// How many, from one seed each, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Only puzzles of this grade, from 1, the easiest, to 5
    #[arg(long, value_name = "N")]
    grade: Option<Grade>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Puzzles {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let (mut options, stop) = (flags.options()?, &Stop::new());
        for file in &self.files {
            for record in input::records(file, flags)? {
                let record = record?;
                let effort = Effort::usual(record.game().start().size());
                let review = Coach::new(options.clone(), effort, stop).review(&record, || {})?;
                let mut missed = review.moves.iter().filter_map(|mv| mv.puzzle);
                missed.try_for_each(|puzzle| self.write(&puzzle))?;
            }
        }
        for _ in 0..if self.files.is_empty() { self.count } else { 0 } {
            self.write(&Puzzle::from_seed(&options, self.grade, stop)?)?;
            options.seed = options.seed.wrapping_add(1);
        }
        Ok(())
    }

    fn write(&self, puzzle: &Puzzle) -> anyhow::Result<()> {
        let (Puzzle { position, solution, grade }, mut out) = (puzzle, io::stdout());
        match self.json {
            _ if self.grade.is_some_and(|wanted| wanted != *grade) => {}
            true => writeln!(out, "{}", puzzle.to_json())?,
            false => writeln!(out, "{position} solution {solution} grade {grade}")?,
        }
        Ok(())
    }
}
