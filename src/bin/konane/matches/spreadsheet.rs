//! The standings as CSV.

use std::fs::File;
use std::io::{self, Read, Write};

use anyhow::{Context, bail, ensure};
use csv::{QuoteStyle, StringRecord, WriterBuilder};
use serde::{Deserialize, Serialize};

use crate::arena::{Standing, Summary};
use konane::notation::{excerpt, printable};

/// A column for each reference follows these.
const HEADS: [&str; 18] = [
    "engine",
    "rank",
    "games",
    "wins",
    "losses",
    "score",
    "rating",
    "rating_low",
    "rating_high",
    "mean_ms",
    "median_ms",
    "longest_ms",
    "overruns",
    "forfeits",
    "cpu_ms",
    "peak_mib",
    "pool",
    "status",
];
/// How many of them earlier releases wrote.
const EARLIER_HEADS: usize = 14;
const EDITED: &str = "it was edited, and the edits would be lost";
/// More than the standings of the most players take.
const MOST_BYTES: u64 = 4 << 20;

/// The cells under [`HEADS`].
#[derive(Default, Serialize, Deserialize)]
struct Row {
    name: String,
    rank: Option<usize>,
    games: u64,
    wins: u64,
    losses: u64,
    score: f64,
    rating: [Option<f64>; 3],
    times: [Option<f64>; 3],
    faults: [u64; 2],
    usage: [Option<f64>; 2],
    pool: Option<usize>,
    status: Option<Status>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Reference,
    Broken,
}

pub fn write(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let has_standing = |name: &str| summary.engines.iter().any(|engine| engine.name == name);
    let broken = || summary.broken.iter().map(|entrant| entrant.name.as_str());
    // Without a byte-order mark, Excel reads a file in the system's own code page.
    if !summary.engines.iter().map(|engine| &*engine.name).chain(broken()).all(str::is_ascii) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut table = WriterBuilder::new()
        .has_headers(false)
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    let references = summary.references.iter().map(|reference| as_text(&reference.name));
    table.write_record(HEADS.map(String::from).into_iter().chain(references))?;
    for (rank, engine) in summary.by_rating() {
        let status = broken().any(|name| name == engine.name).then_some(Status::Broken);
        let status = status.or(engine.is_reference.then_some(Status::Reference));
        let wins = |index| engine.against.get(&index).map_or(0, |score| score.wins);
        let wins: Vec<_> =
            summary.references.iter().map(|reference| reference.index.map_or(0, wins)).collect();
        table.serialize((Row { status, ..Row::of(engine, rank) }, wins))?;
    }
    for name in broken().filter(|name| !has_standing(name)) {
        let row = Row { name: as_text(name), status: Some(Status::Broken), ..Row::default() };
        table.serialize((row, vec![0; summary.references.len()]))?;
    }
    table.flush()
}

impl Row {
    fn of(engine: &Standing, rank: usize) -> Row {
        let (score, rounded) = (engine.score, |number: f64| (number * 1e3).round() / 1e3);
        let rating = engine.rating.map(|elo| [elo.value, elo.low, elo.high]);
        Row {
            name: as_text(&engine.name),
            rank: Some(rank),
            games: score.wins + score.losses,
            wins: score.wins,
            losses: score.losses,
            score: rounded(score.share()),
            rating: [0, 1, 2].map(|part| rating.map(|parts| rounded(parts[part]))),
            times: [engine.mean_ms, engine.median_ms, engine.longest_ms].map(|ms| ms.map(rounded)),
            faults: [engine.overruns, engine.forfeits.values().sum()],
            usage: [engine.cpu_ms, engine.peak_mib].map(|amount| amount.map(rounded)),
            pool: engine.pool,
            status: None,
        }
    }

    fn read(record: &StringRecord) -> csv::Result<Row> {
        let cells = record.iter().chain(std::iter::repeat("")).take(HEADS.len());
        cells.collect::<StringRecord>().deserialize(None)
    }
}

/// Refuses all but standings that show no sign of a person's work. `engines` are those of the new ones.
pub fn check(old: File, engines: &[String]) -> anyhow::Result<()> {
    const FOREIGN: &str = "it holds something else, which would be lost";
    let mut table = csv::Reader::from_reader(old.take(MOST_BYTES));
    let heads = table.headers().ok().context(FOREIGN)?.clone();
    let known = if heads.len() == EARLIER_HEADS { &HEADS[..EARLIER_HEADS] } else { &HEADS };
    ensure!(heads.iter().take(HEADS.len()).eq(known.iter().copied()), FOREIGN);
    let records: Vec<_> = table.records().collect::<Result<_, _>>().ok().context(EDITED)?;
    let rows: Vec<_> = records.iter().map(Row::read).collect::<Result<_, _>>().ok().context(EDITED)?;
    for (column, head) in heads.iter().enumerate().skip(HEADS.len()) {
        let reference = rows.iter().find(|row| row.name == head && row.status.is_some()).context(FOREIGN)?;
        let wins = records.iter().map(|record| record[column].parse::<u64>().ok().map(u128::from));
        ensure!(wins.sum::<Option<u128>>() == Some(reference.losses.into()), EDITED);
    }
    let names: Vec<_> = engines.iter().map(|name| as_text(name)).collect();
    let is_same_event = names.iter().all(|name| rows.iter().any(|row| row.name == *name));
    let mut balance = 0;
    for (index, Row { name, games, wins, losses, score, .. }) in rows.iter().enumerate() {
        let is_stranger = !names.contains(name) && (is_same_event || *games == 0);
        if is_stranger || rows[..index].iter().any(|earlier| earlier.name == *name) {
            bail!("it has a row for '{}', which would be lost", excerpt(name));
        }
        let is_share = *games == 0 || (score - *wins as f64 / *games as f64).abs() < 1e-3;
        ensure!(wins.checked_add(*losses) == Some(*games) && is_share, EDITED);
        balance += i128::from(*wins) - i128::from(*losses);
    }
    ensure!(balance == 0, EDITED);
    Ok(())
}

/// A spreadsheet takes a cell for a formula, a number or a date, quoted or not, unless an apostrophe leads it.
fn as_text(name: &str) -> String {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let plain = name.trim().to_lowercase();
    let may_be_date =
        MONTHS.iter().any(|month| plain.starts_with(month)) && plain.ends_with(|c: char| c.is_ascii_digit());
    // `NaN` and `inf` are numbers.
    let is_value = plain.parse::<f64>().is_ok() || plain.parse::<bool>().is_ok();
    let is_safe = name.starts_with(char::is_alphabetic) && !may_be_date && !is_value;
    format!("{}{}", if is_safe { "" } else { "'" }, printable(name))
}
