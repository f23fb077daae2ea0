//! The tags that a match adds to its game records.

use super::fault::Offence;
use konane::notation::{Record, excerpt};
use konane::rules::Colour;

pub const MATCH: &str = "Match";
/// Only in older games, which have neither [`SideTags::version`] nor [`OPENING_SET`].
pub const FILES: &str = "Files";
pub const OPENING_SET: &str = "OpeningSet";
pub const OPENING_PLIES: &str = "OpeningPlies";
pub const ROUND: &str = "Round";
pub const LEG: &str = "Leg";
pub const TERMINATION: &str = "Termination";
pub const REASON: &str = "Reason";
/// The milliseconds that the loser was given for a move that never came.
pub const WAITED: &str = "Waited";

/// The tags that each side has.
pub struct SideTags {
    pub name: &'static str,
    pub version: &'static str,
    pub limit: &'static str,
    pub times: &'static str,
}

pub fn of(side: Colour) -> SideTags {
    match side {
        Colour::Dark => {
            SideTags { name: "Dark", version: "DarkVersion", limit: "DarkLimit", times: "DarkTimes" }
        }
        Colour::Light => {
            SideTags { name: "Light", version: "LightVersion", limit: "LightLimit", times: "LightTimes" }
        }
    }
}

pub fn player(record: &Record, side: Colour) -> Option<&str> {
    record.tag(of(side).name)
}

/// How many of the moves were given to the players.
pub fn opening_plies(record: &Record) -> usize {
    record.tag(OPENING_PLIES).and_then(|text| text.parse().ok()).unwrap_or(0)
}

/// What the loser did, if the game was forfeited.
pub fn offence(record: &Record) -> Option<Offence> {
    record.tag(TERMINATION)?.trim().parse().ok()
}

/// A line about a game of our own that was forfeited.
pub fn forfeit_notice(record: &Record) -> Option<String> {
    let (reason, round) = (record.tag(REASON)?, record.tag(ROUND)?);
    Some(format!("{} forfeits in round {round}: it {reason}", excerpt(player(record, !record.winner()?)?)))
}
