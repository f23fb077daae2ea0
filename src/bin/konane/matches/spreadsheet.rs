//! The standings as CSV.

use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};

use crate::arena::{Standing, Summary};
use konane::notation::printable;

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
/// The end of the first line. A file with a column that someone has added lacks it.
pub const MARK: &str = "\"longest_ms\",\"overruns\",\"forfeits\"\r\n";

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
        table.serialize((as_text(&engine.name), counts, rounded(score.share()), rating, times, faults))?;
    }
    table.flush()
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
