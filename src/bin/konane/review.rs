//! `konane review`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish};

use super::flags::EngineFlags;
use super::{columns, input, say};
use konane::coach::{self, Assessment, Coach, Effort, Judgement};
use konane::engine::Stop;
use konane::notation::json::names;
use konane::notation::{Record, excerpt};
use konane::rules::Colour;

const WIDTH: usize = 79;
/// The chart's rows are odd in number, so that an even game has one.
const ROWS: usize = 7;
const MAX_COLUMNS: usize = 64;
const EXAMPLES: &str = "\
Examples:
  konane review game.pgn
  konane review match.pgn --game 7 --time 1000
  echo 'c3 b3 e3-c3' | konane review - --size 6 --json";

/// Go through recorded games, find the move that lost each, and say why
///
/// A verdict is exact where the solver reaches, which on 6x6 is everywhere, and a chance of winning elsewhere.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Review {
    /// Game records or a bare list of moves; - is standard input
    file: PathBuf,
    /// Review only the file's Nth game
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Milliseconds for each position of a board with more than 36 squares [default: a number of nodes, so that
    /// a game always gets the same review]
    #[arg(long, value_name = "MS", value_parser = crate::arena::milliseconds)]
    time: Option<Duration>,
    /// Print one JSON object a line for each game
    #[arg(long)]
    json: bool,
}

impl Review {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let (options, mut number, mut sizes) = (flags.options()?, 0, HashSet::new());
        let (stop, mut out) = (Stop::new(), io::stdout().lock());
        for record in input::records(&self.file, flags)? {
            let record = record?;
            number += 1;
            if self.game.is_some_and(|wanted| wanted != number) {
                continue;
            }
            let size = record.game().start().size();
            options.weights_warning(size).filter(|_| sizes.insert(size)).inspect(|warning| say(warning));
            let bar =
                ProgressBar::new(record.game().moves().len() as u64).with_finish(ProgressFinish::AndClear);
            let effort = self.time.map_or(Effort::usual(size), Effort::of_time);
            let review = Coach::new(options.clone(), effort, &stop).review(&record, move || bar.inc(1))?;
            if self.json {
                writeln!(out, "{}", review.to_json(number, &record, None))?;
            } else {
                out.write_all(if number > self.game.unwrap_or(1) { b"\n" } else { b"" })?;
                write_text(&mut out, number, &record, &review)?;
            }
            if self.game.is_some() {
                return Ok(());
            }
        }
        let name = input::name(&self.file);
        ensure!(number > 0, "{name} has no game in it");
        ensure!(self.game.is_none(), "{name} ends with game {number}");
        Ok(())
    }
}

fn write_text(out: &mut impl Write, number: u64, record: &Record, review: &coach::Review) -> io::Result<()> {
    let player = |tag: &str| {
        let side = tag.to_lowercase();
        record.tag(tag).map_or(side.clone(), |name| format!("{} ({side})", excerpt(name)))
    };
    let (dark, light, size) = (player("Dark"), player("Light"), record.game().start().size());
    writeln!(out, "Game {number}: {dark} against {light} on {size}, {}\n", review.result())?;
    if !review.moves.is_empty() {
        write_moves(out, review)?;
        writeln!(out, "\n{}", chart(review))?;
        write_advice(out, review)?;
    }
    writeln!(out, "{}", review.conclusion())
}

fn write_moves(out: &mut impl Write, review: &coach::Review) -> io::Result<()> {
    let mut rows = vec![["Ply", "Side", "Move", "Before", "After", "Better", ""].map(String::from).to_vec()];
    for (index, mv) in review.moves.iter().enumerate() {
        let remark = match index {
            _ if review.losing == Some(index) => "lost the game",
            _ if mv.judgement == Judgement::Mistake => "mistake",
            _ => "",
        };
        rows.push(vec![
            (index + 1).to_string(),
            mv.side().to_string(),
            mv.played.to_string(),
            mv.before.to_string(),
            mv.after.to_string(),
            mv.better().map(|better| better.to_string()).unwrap_or_default(),
            remark.to_owned(),
        ]);
    }
    columns::write(out, &rows, &[1, 2, 3, 4, 5, 6])
}

fn write_advice(out: &mut impl Write, review: &coach::Review) -> io::Result<()> {
    let indented = textwrap::Options::new(WIDTH).initial_indent("  ").subsequent_indent("  ");
    // A break at a hyphen would cut a move in two.
    let indented = indented.word_splitter(textwrap::WordSplitter::NoHyphenation);
    for index in review.advice(None) {
        let mv = &review.moves[index];
        writeln!(out, "Ply {}, {}:", index + 1, mv.side())?;
        writeln!(out, "{}", textwrap::fill(&review.text(index), &indented))?;
        if mv.refutation.len() > 1 && mv.advice().is_some() {
            let line = format!("The line: {} {}", mv.played, names(&mv.refutation).join(" "));
            writeln!(out, "{}", textwrap::fill(&line, &indented))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Dark's chance after each move, or after every so many in a long game. It is ASCII, so any terminal shows it.
fn chart(review: &coach::Review) -> String {
    let plies = review.moves.len();
    let stride = plies.div_ceil(MAX_COLUMNS).max(1);
    let assessments: Vec<_> =
        review.moves.chunks(stride).filter_map(|moves| Some(moves.last()?.after)).collect();
    let mut chart = String::new();
    for row in 0..ROWS {
        let (label, blank) = match row {
            0 => ("dark", ' '),
            _ if row == ROWS / 2 => ("even", '-'),
            _ if row == ROWS - 1 => ("light", ' '),
            _ => ("", ' '),
        };
        let mark = |assessment: &Assessment| match assessment {
            _ if (assessment.chance(Colour::Light) * (ROWS - 1) as f64).round() as usize != row => blank,
            Assessment::Proven(_) => '#',
            Assessment::Estimated(_) => '*',
        };
        chart += format!("{label:>5} |{}", assessments.iter().map(mark).collect::<String>()).trim_end();
        chart.push('\n');
    }
    if let Some(index) = review.losing {
        chart += &format!("{:indent$}^ ply {}\n", "", index + 1, indent = "light |".len() + index / stride);
    }
    let each = if stride == 1 { "ply".to_owned() } else { format!("{stride} plies") };
    chart + &format!("       # proven, * estimated, after every {each}\n")
}
