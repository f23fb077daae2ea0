//! The standings as CSV.

use std::fs::File;
use std::io::{self, Read, Write};

use anyhow::{Context, bail, ensure};
use csv::{QuoteStyle, WriterBuilder};

use crate::arena::{Standing, Summary};
use konane::notation::{excerpt, printable};

const HEADS: [&str; 14] = [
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
];
const EDITED: &str = "it was edited, and the edits would be lost";
/// More than the standings of the most players take.
const MOST_BYTES: u64 = 4 << 20;

/// The name; the rank, games, wins and losses; the score; the rating; the times; the overruns and forfeits.
type Row = (String, [u64; 4], f64, [Option<f64>; 3], [Option<f64>; 3], [u64; 2]);

pub fn write(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    // Without a byte-order mark, Excel reads a file in the system's own code page.
    if !summary.engines.iter().all(|engine| engine.name.is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut table = WriterBuilder::new()
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    table.write_record(HEADS)?;
    for (rank, engine @ Standing { score, .. }) in summary.by_rating() {
        let rounded = |number: f64| (number * 1e3).round() / 1e3;
        let rating = engine.rating.map(|elo| [elo.value, elo.low, elo.high]);
        let rating = [0, 1, 2].map(|part| rating.map(|parts| rounded(parts[part])));
        let times = [engine.mean_ms, engine.median_ms, engine.longest_ms].map(|ms| ms.map(rounded));
        let counts = [rank as u64, score.wins + score.losses, score.wins, score.losses];
        let faults = [engine.overruns, engine.forfeits.values().sum()];
        let row: Row = (as_text(&engine.name), counts, rounded(score.share()), rating, times, faults);
        table.serialize(row)?;
    }
    table.flush()
}

/// Refuses all but standings that show no sign of a person's work. `engines` are those of the new ones.
pub fn check(old: File, engines: &[String]) -> anyhow::Result<()> {
    let mut table = csv::Reader::from_reader(old.take(MOST_BYTES));
    let has_heads = table.headers().is_ok_and(|heads| heads.iter().eq(HEADS));
    ensure!(has_heads, "it holds something else, which would be lost");
    let rows: Vec<Row> = table.deserialize().collect::<Result<_, _>>().ok().context(EDITED)?;
    let names: Vec<_> = engines.iter().map(|name| as_text(name)).collect();
    let is_same_event = names.iter().all(|name| rows.iter().any(|row| row.0 == *name));
    let mut balance = 0;
    for (index, (name, [_, games, wins, losses], score, ..)) in rows.iter().enumerate() {
        let is_stranger = !names.contains(name) && (is_same_event || *games == 0);
        if is_stranger || rows[..index].iter().any(|earlier| earlier.0 == *name) {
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
    let is_safe =
        name.starts_with(char::is_alphabetic) && !may_be_date && !["true", "false"].contains(&&*plain);
    format!("{}{}", if is_safe { "" } else { "'" }, printable(name))
}
