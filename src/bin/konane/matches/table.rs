//! The report of a match, for people.

use std::io::{self, Write};

use crate::arena::{Elo, Hypothesis, Score, SprtState, Standing, Summary};
use crate::columns;
use konane::notation::excerpt;

/// With more engines, a table for everything and a line for each pairing would not fit a screen.
const MOST_IN_FULL: usize = 4;
/// With more, the cross table would not fit under the standings.
const MOST_IN_CROSS_TABLE: usize = 9;

pub fn write(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    // The releases that timed moves and measured no memory gave every figure, and their files still do.
    let is_earlier = is_timed(summary) && summary.engines.iter().all(|engine| engine.peak_mib.is_none());
    if summary.engines.len() <= MOST_IN_FULL || is_earlier && summary.references.is_empty() {
        write_in_full(out, summary)
    } else {
        write_in_brief(out, summary)
    }?;
    if let Some(state) = &summary.sprt {
        writeln!(out, "{}", sprt_sentence(state))?;
    }
    writeln!(out, "Games: {}, of which dark won {}", summary.games, summary.dark_wins)?;
    notes(summary).try_for_each(|note| writeln!(out, "{note}"))
}

/// What the tables leave out.
pub fn notes(summary: &Summary) -> impl Iterator<Item = String> {
    let pools = if summary.pools() > 1 { summary.pools() as u64 } else { 0 };
    let counts = [
        (pools, "Each pool is rated apart, as no game links it to another. Pools"),
        (summary.unpaired_games, "Games left out of Elo for want of their return game"),
        (summary.skipped_games, "Games skipped for want of a winner or of two names"),
        (summary.repeated_pairs, "Pairs that repeat an opening, which makes the intervals too narrow"),
        (summary.replaced_games, "Games left out because an engine has been replaced since"),
    ];
    let broken: Vec<_> = summary.broken.iter().map(|entrant| excerpt(&entrant.name)).collect();
    let counts =
        counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, note)| format!("{note}: {count}"));
    counts.chain((!broken.is_empty()).then(|| format!("Engines that could not play: {}", broken.join(", "))))
}

pub fn forfeits_text(engine: &Standing) -> String {
    let kinds: Vec<_> = engine.forfeits.iter().map(|(offence, count)| format!("{count} {offence}")).collect();
    if kinds.is_empty() { "0".into() } else { kinds.join(", ") }
}

pub fn sprt_sentence(state: &SprtState) -> String {
    let bounds = state.test.hypotheses;
    let verdict = match state.accepted {
        Some(Hypothesis::H0) => format!("H0 accepted, the lead is not {:+} or more", bounds.elo1),
        Some(Hypothesis::H1) => format!("H1 accepted, the lead is more than {:+}", bounds.elo0),
        None => "undecided".to_owned(),
    };
    format!("SPRT of {:+} against {:+} Elo: {}, {verdict}", bounds.elo0, bounds.elo1, sprt_text(state))
}

pub fn elo_text(elo: Option<Elo>) -> String {
    elo.map_or("-".into(), |Elo { value, low, high }| format!("{value:+.1} ({low:+.1} to {high:+.1})"))
}

pub fn sprt_text(state: &SprtState) -> String {
    format!("LLR {:.2} ({:.2} to {:.2})", state.llr, state.lower, state.upper)
}

fn write_in_full(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    Table::ranked(summary)
        .column("Won", |engine| engine.score.wins.to_string())
        .column("Lost", |engine| engine.score.losses.to_string())
        .column("Score", score_text)
        .column("Elo (95%)", |engine| elo_text(engine.elo))
        .column("Mean ms", |engine| amount_text(engine.mean_ms))
        .column("Median ms", |engine| amount_text(engine.median_ms))
        .text("Forfeits", forfeits_text)
        .write(out)?;
    write_cross_table(out, summary)?;
    let is_timed = is_timed(summary);
    let details = Table::new(summary)
        .text("Engine", |engine| excerpt(&engine.name))
        .if_known("Rating (95%)", |engine| rating_text(engine, |elo| elo_text(Some(elo))))
        .if_known("Longest ms", |engine| is_timed.then(|| amount_text(engine.longest_ms)))
        .if_known("Overruns", |engine| is_timed.then(|| engine.overruns.to_string()))
        .usage();
    if details.rows[0].len() > 1 {
        details.write(out)?;
    }
    for pairing in &summary.pairings {
        let (first, second, [lost, split, won]) =
            (excerpt(&pairing.first), excerpt(&pairing.second), pairing.pairs.0);
        let elo = elo_text(pairing.elo);
        writeln!(out, "{first} against {second}: Elo {elo}, pairs {won} won, {split} split, {lost} lost")?;
    }
    Ok(())
}

fn write_in_brief(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let brief = |Elo { value, high, .. }| format!("{:+} ±{:.0}", value.round() + 0.0, high - value);
    let mut table = Table::ranked(summary).if_known("Rating (95%)", |engine| rating_text(engine, brief));
    for name in &summary.references {
        table = table.column(&excerpt(name), |engine| meeting_text(summary.meeting(engine, name)));
    }
    if summary.references.is_empty() {
        table = table.column("Won-lost", |engine| meeting_text(Some(engine.score)));
    }
    let table = table.column("Score", score_text).column("Mean ms", |engine| amount_text(engine.mean_ms));
    table.usage().text("Forfeits", forfeits_text).write(out)?;
    let is_shown = summary.engines.len() <= MOST_IN_CROSS_TABLE && !summary.is_against_references();
    if is_shown { write_cross_table(out, summary) } else { Ok(()) }
}

/// Each row has an engine's wins and losses against the engine of each column.
fn write_cross_table(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let mut table = Table::ranked(summary);
    for other in summary.by_rating() {
        let head = summary.rank(other).to_string();
        table = table.column(&head, |engine| meeting_text(engine.against.get(&other.index).copied()));
    }
    table.write(out)
}

fn is_timed(summary: &Summary) -> bool {
    summary.engines.iter().any(|engine| engine.moves + engine.overruns > 0)
}

fn rating_text(engine: &Standing, fitted: impl Fn(Elo) -> String) -> Option<String> {
    engine.rating.map(|elo| if engine.is_reference { format!("{:+} fixed", elo.value) } else { fitted(elo) })
}

fn meeting_text(score: Option<Score>) -> String {
    score.map_or(".".into(), |score| format!("{}-{}", score.wins, score.losses))
}

fn score_text(engine: &Standing) -> String {
    format!("{:.1}%", 100.0 * engine.score.share())
}

fn amount_text(amount: Option<f64>) -> String {
    amount.map_or("-".into(), |amount| format!("{amount:.2}"))
}

/// A row of heads and one for each engine, best first, to which columns are added.
struct Table<'a> {
    engines: Vec<&'a Standing>,
    rows: Vec<Vec<String>>,
    /// The columns that align to the left.
    left: Vec<usize>,
}

impl<'a> Table<'a> {
    fn new(summary: &'a Summary) -> Table<'a> {
        let engines = summary.by_rating();
        Table { rows: vec![Vec::new(); engines.len() + 1], engines, left: Vec::new() }
    }

    /// With the pools if there are several, the ranks and the names.
    fn ranked(summary: &'a Summary) -> Table<'a> {
        let has_pools = summary.pools() > 1;
        Table::new(summary)
            .if_known("Pool", |engine| engine.pool.filter(|_| has_pools).map(|pool| pool.to_string()))
            .column("#", |engine| summary.rank(engine).to_string())
            .text("Engine", |engine| excerpt(&engine.name))
    }

    fn column(mut self, head: &str, cell: impl Fn(&Standing) -> String) -> Self {
        let cells = [head.into()].into_iter().chain(self.engines.iter().map(|engine| cell(engine)));
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        self
    }

    fn text(mut self, head: &str, cell: impl Fn(&Standing) -> String) -> Self {
        self.left.push(self.rows[0].len());
        self.column(head, cell)
    }

    /// Leaves out a column of which the games tell nothing.
    fn if_known(self, head: &str, cell: impl Fn(&Standing) -> Option<String>) -> Self {
        let is_known = self.engines.iter().any(|engine| cell(engine).is_some());
        if is_known { self.column(head, |engine| cell(engine).unwrap_or("-".into())) } else { self }
    }

    fn usage(self) -> Self {
        self.if_known("CPU ms", |engine| engine.cpu_ms.map(|ms| amount_text(Some(ms))))
            .if_known("Peak MiB", |engine| engine.peak_mib.map(|mib| format!("{mib:.0}")))
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        columns::write(out, &self.rows, &self.left).and_then(|()| writeln!(out))
    }
}
