//! The end of a game whose loser still had a move.

use crate::notation::Record;
use crate::rules::Colour;

/// For each `Termination`, its letter in a GTP or SGF score, and what the loser did.
const CAUSES: [(&str, &str, &str); 9] = [
    ("resignation", "R", "resigned"),
    ("time", "T", "ran out of time"),
    ("time forfeit", "T", "ran out of time"),
    ("forfeit", "F", "forfeited"),
    ("illegal", "F", "forfeited by an illegal move"),
    ("hang", "F", "forfeited by giving no answer"),
    ("crash", "F", "forfeited by a crash"),
    ("memory", "F", "forfeited by using too much memory"),
    ("flood", "F", "forfeited by too long an answer"),
];

/// A resignation or a forfeit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Concession {
    /// The side that did not concede.
    pub winner: Colour,
    /// Its letter in a score. Empty if the record names no cause that we know.
    pub letter: &'static str,
    /// What the loser did, to follow its name.
    pub deed: &'static str,
}

impl Concession {
    /// `None` if the game was played out, or has no winner.
    pub fn of(record: &Record) -> Option<Concession> {
        let winner = record.winner().filter(|_| record.game().position().winner().is_none())?;
        let named = record.tag("Termination").unwrap_or_default().trim();
        let known = CAUSES.into_iter().find(|cause| cause.0.eq_ignore_ascii_case(named));
        let (_, letter, deed) = known.unwrap_or(("", "", "resigned or forfeited"));
        Some(Concession { winner, letter, deed })
    }
}
