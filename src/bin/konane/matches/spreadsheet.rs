//! The standings as CSV.

use std::fs::File;
use std::io::{self, Read, Write};

use anyhow::{Context, ensure};
use csv::{QuoteStyle, StringRecord, WriterBuilder};

use crate::arena::{Standing, Summary};
use konane::notation::{excerpt, printable};

/// The head of a column, and how its cell is made.
type Column = (&'static str, fn(&Summary, &Standing) -> String);

/// A column for each reference follows these.
const COLUMNS: [Column; 18] = [
    ("engine", |_, engine| as_text(&engine.name)),
    ("rank", rank),
    ("games", |_, engine| (engine.score.wins + engine.score.losses).to_string()),
    ("wins", |_, engine| engine.score.wins.to_string()),
    ("losses", |_, engine| engine.score.losses.to_string()),
    ("score", |_, engine| decimal(Some(engine.score.share()))),
    ("rating", |_, engine| decimal(engine.rating.map(|elo| elo.value))),
    ("rating_low", |_, engine| decimal(engine.rating.map(|elo| elo.low))),
    ("rating_high", |_, engine| decimal(engine.rating.map(|elo| elo.high))),
    ("mean_ms", |_, engine| decimal(engine.mean_ms)),
    ("median_ms", |_, engine| decimal(engine.median_ms)),
    ("longest_ms", |_, engine| decimal(engine.longest_ms)),
    ("overruns", |_, engine| engine.overruns.to_string()),
    ("forfeits", |_, engine| engine.forfeits.values().sum::<u64>().to_string()),
    ("cpu_ms", |_, engine| decimal(engine.cpu_ms)),
    ("peak_mib", |_, engine| decimal(engine.peak_mib)),
    ("pool", |_, engine| engine.pool.map(|pool| pool.to_string()).unwrap_or_default()),
    ("status", status),
];
const STATUS: usize = COLUMNS.len() - 1;
/// How many of them earlier releases wrote.
const EARLIER_COLUMNS: usize = 14;
const BROKEN: &str = "broken";
const REFERENCE: &str = "reference";
/// More than the standings of the most players take.
const MOST_BYTES: u64 = 4 << 20;

pub fn write(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let names = summary.broken.iter().map(|entrant| &entrant.name);
    let absent = names.filter(|&name| summary.engines.iter().all(|engine| engine.name != *name));
    let absent = Vec::from_iter(absent.map(|name| Standing { name: name.clone(), ..Standing::default() }));
    let engines = Vec::from_iter(summary.by_rating().into_iter().chain(&absent));
    // Without a byte-order mark, Excel reads a file in the system's own code page.
    if !engines.iter().all(|engine| engine.name.is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut table = WriterBuilder::new()
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    let heads = COLUMNS.iter().map(|&(head, _)| head.to_owned());
    table.write_record(heads.chain(summary.references.iter().map(|name| as_text(name))))?;
    for engine in engines {
        let wins = |name: &String| summary.meeting(engine, name).unwrap_or_default().wins.to_string();
        let cells = COLUMNS.iter().map(|(_, cell)| cell(summary, engine));
        table.write_record(cells.chain(summary.references.iter().map(wins)))?;
    }
    table.flush()
}

/// Marks against references have none, as a classmate could move it.
fn rank(summary: &Summary, engine: &Standing) -> String {
    let is_ranked = summary.references.is_empty() && engine.pool.is_some();
    if is_ranked { summary.rank(engine).to_string() } else { String::new() }
}

fn status(summary: &Summary, engine: &Standing) -> String {
    let is_broken = summary.broken.iter().any(|entrant| entrant.name == engine.name);
    is_broken.then_some(BROKEN).or(engine.is_reference.then_some(REFERENCE)).unwrap_or_default().into()
}

fn decimal(number: Option<f64>) -> String {
    number.map(|number| format!("{:?}", (number * 1e3).round() / 1e3)).unwrap_or_default()
}

/// Refuses all but standings that show no sign of a person's work. `engines` are those of the new ones.
pub fn check(old: File, engines: &[String]) -> anyhow::Result<()> {
    const FOREIGN: &str = "it holds something else, which would be lost";
    const EDITED: &str = "it was edited, and the edits would be lost";
    let mut table = csv::Reader::from_reader(old.take(MOST_BYTES));
    let heads = table.headers().ok().context(FOREIGN)?.clone();
    let known = if heads.len() == EARLIER_COLUMNS { &COLUMNS[..EARLIER_COLUMNS] } else { &COLUMNS };
    ensure!(heads.iter().take(COLUMNS.len()).eq(known.iter().map(|&(head, _)| head)), FOREIGN);
    let rows: Vec<_> = table.records().collect::<Result<_, _>>().ok().context(EDITED)?;
    let row_of = |name: &str| rows.iter().position(|row| &row[0] == name);
    let names: Vec<_> = engines.iter().map(|name| as_text(name)).collect();
    let is_same_event = names.iter().all(|name| row_of(name).is_some());
    let mut scores = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let name = excerpt(&row[0]);
        ensure!(row_of(&row[0]) == Some(index), "it has a second row for '{name}', which would be lost");
        let score = wins_and_losses(row).context(EDITED)?;
        // An entrant that never started may have left since.
        let may_be_gone = if score == [0, 0] { row.get(STATUS) == Some(BROKEN) } else { !is_same_event };
        let is_entered = names.iter().any(|known| *known == row[0]);
        ensure!(is_entered || may_be_gone, "it has a row for '{name}', which would be lost");
        scores.push(score);
    }
    let total = |column| rows.iter().map(|row| row[column].parse::<u32>().ok().map(u64::from)).sum();
    for (column, head) in heads.iter().enumerate().skip(COLUMNS.len()) {
        let reference = row_of(head).filter(|&row| !rows[row][STATUS].is_empty()).context(FOREIGN)?;
        ensure!(Some(scores[reference][1]) == total(column), EDITED);
    }
    let [wins, losses] = [0, 1].map(|side| scores.iter().map(|score| score[side]).sum::<u64>());
    ensure!(wins == losses, EDITED);
    Ok(())
}

/// `None` if a cell is not of its column's kind, or the counts do not agree.
fn wins_and_losses(row: &StringRecord) -> Option<[u64; 2]> {
    let (_, _, games, wins, losses, score): (&str, &str, u32, u32, u32, f64) = row.deserialize(None).ok()?;
    let is_number = |cell: &str| cell.is_empty() || cell.parse::<f64>().is_ok();
    let is_as_written = row.iter().take(STATUS).skip(1).all(is_number)
        && row.get(STATUS).is_none_or(|status| ["", BROKEN, REFERENCE].contains(&status))
        && wins.checked_add(losses) == Some(games)
        && (score - f64::from(wins) / f64::from(games.max(1))).abs() < 1e-3;
    is_as_written.then_some([wins.into(), losses.into()])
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
