//! The tags that a match adds to its game records.

use std::time::Duration;

use konane::notation::Record;
use konane::rules::Colour;

pub const MATCH: &str = "Match";
/// Only in older games, which have neither [`VERSION`] nor [`OPENING_SET`].
pub const FILES: &str = "Files";
pub const OPENING_SET: &str = "OpeningSet";
pub const OPENING_PLIES: &str = "OpeningPlies";
pub const ROUND: &str = "Round";
pub const LEG: &str = "Leg";
pub const TERMINATION: &str = "Termination";
pub const REASON: &str = "Reason";
/// The milliseconds that the loser was given for a move that never came.
pub const WAITED: &str = "Waited";

/// A tag that each side has, as dark's and light's names for it.
pub type SideTag = [&'static str; 2];
pub const NAME: SideTag = ["Dark", "Light"];
pub const VERSION: SideTag = ["DarkVersion", "LightVersion"];
pub const LIMIT: SideTag = ["DarkLimit", "LightLimit"];
pub const TIMES: SideTag = ["DarkTimes", "LightTimes"];
/// Milliseconds of processor time in the game.
pub const CPU: SideTag = ["DarkCpu", "LightCpu"];
/// The most resident MiB.
pub const MEMORY: SideTag = ["DarkMemory", "LightMemory"];
/// A reference's fixed rating.
pub const REFERENCE: SideTag = ["DarkReference", "LightReference"];

pub fn of(record: &Record, side: Colour, tag: SideTag) -> Option<&str> {
    record.tag(tag[side as usize])
}

/// Other programs may use a tag for something else, which is passed over.
pub fn amount(record: &Record, side: Colour, tag: SideTag) -> Option<f64> {
    of(record, side, tag)?.trim().parse().ok().filter(|amount| (0.0..1e12).contains(amount))
}

/// How many of the moves were given to the players.
pub fn opening_plies(record: &Record) -> usize {
    record.tag(OPENING_PLIES).and_then(|text| text.parse().ok()).unwrap_or(0)
}

/// Milliseconds, to the microsecond, parted by spaces.
pub fn time_list(times: &[Duration]) -> String {
    times.iter().map(|time| format!("{:.3}", time.as_secs_f64() * 1e3)).collect::<Vec<_>>().join(" ")
}

/// The times of a [`time_list`]. Other programs may use its tag for something else, which is passed over.
pub fn read_times(text: Option<&str>) -> Vec<Duration> {
    let numbers = text.unwrap_or_default().split_whitespace().filter_map(|word| word.parse::<f64>().ok());
    let sane = numbers.filter(|ms| (0.0..1e12).contains(ms));
    sane.map(|ms| Duration::from_nanos((ms * 1e6).round() as u64)).collect()
}
