//! `konane compact`.

use std::cmp::Reverse;
use std::io::{self, BufRead, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;

use super::checkpoint::{HEADER, is_checkpoint};
use super::results;
use crate::flags::EngineFlags;
use crate::input;
use konane::engine::{Engine, Options};
use konane::solve::{KnownResults, ResultLine, Source};

const EXAMPLES: &str = "\
Examples:
  konane compact 8x8.txt | xz > 8x8.txt.xz
  konane compact monday.txt tuesday.txt --keep 100000 > both.txt";

/// Print checkpoints as one, with nothing in it twice
///
/// The lines are sorted, so that they compress well. A win is left out if it has a move to a lost position.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Compact {
    /// Checkpoints, or other results to take on trust; they stay as they are, and - is standard input
    #[arg(required = true, value_name = "FILE")]
    results: Vec<PathBuf>,
    /// Keep only this many results: those that are expected to cost most to prove again
    #[arg(long, value_name = "N")]
    keep: Option<usize>,
}

impl Compact {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let (options, mut known) = (flags.options()?, KnownResults::default());
        for path in &self.results {
            let mut text = results::open(path)?;
            let source = if is_checkpoint(text.fill_buf()?) { Source::Own } else { Source::Trusted };
            results::read(text, source, &mut known).with_context(|| input::name(path))?;
        }
        let (mut results, attempts): (Vec<_>, Vec<_>) =
            known.into_lines()?.into_iter().partition(|line| line.winner.is_some());
        if let Some(count) = self.keep {
            results = costliest(results, count, options)?;
        }
        let mut lines: Vec<_> = results.into_iter().chain(attempts).map(|line| line.to_string()).collect();
        lines.sort_unstable();
        let mut out = BufWriter::new(io::stdout().lock());
        writeln!(out, "{HEADER}")?;
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        Ok(out.flush()?)
    }
}

fn costliest(results: Vec<ResultLine>, count: usize, options: Options) -> anyhow::Result<Vec<ResultLine>> {
    // The book would make the costliest positions look free.
    let mut options = options;
    (options.own_book, options.threads) = (false, 1);
    let mut engine = Engine::new(options);
    let mut priced = Vec::new();
    for line in results {
        engine.set_position(line.position);
        priced.push((engine.expected_nodes(0)?, line));
    }
    priced.sort_by_key(|&(nodes, _)| Reverse(nodes));
    Ok(priced.into_iter().take(count).map(|(_, line)| line).collect())
}
