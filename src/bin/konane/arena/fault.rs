//! Why an engine gave no usable answer.

use super::family::Usage;
use konane::notation::{excerpt, printable};

/// The reason for an answer that is empty, where the move is likely to be on a line of its own.
pub const NO_MOVE: &str = "answered with no move";

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{}", .0.reason)]
    Forfeit(Forfeit),
    /// The program cannot be run as it was given, which no result should rest on.
    #[error("{0}")]
    Unusable(String),
    /// The match is ending, through no fault of the engine's.
    #[error("was interrupted")]
    Stopped,
}

/// The engine loses the game.
#[derive(Debug)]
pub struct Forfeit {
    pub offence: Offence,
    /// What it did, to follow its name.
    pub reason: String,
    /// What it should have sent.
    pub expected: Option<String>,
    /// What its process had used when it was ended.
    pub usage: Option<Usage>,
}

/// An entrant that cannot play.
#[derive(Clone, Debug, serde::Serialize, thiserror::Error)]
#[error("the engine '{}' {reason}", excerpt(.name))]
pub struct Broken {
    pub name: String,
    /// What is wrong, to follow its name.
    pub reason: String,
}

impl Fault {
    /// The fault as what keeps the entrant with this name from playing.
    pub fn of(&self, name: &str) -> Broken {
        Broken { name: name.into(), reason: self.to_string() }
    }

    /// Adds `advice` to the reason for a forfeit, if it `applies` to that reason.
    pub fn advising(mut self, advice: &str, applies: impl FnOnce(&str) -> bool) -> Fault {
        if let Fault::Forfeit(forfeit) = &mut self
            && applies(&forfeit.reason)
        {
            forfeit.reason += &format!(" ({advice})");
        }
        self
    }

    /// Adds what was expected, unless that is known more exactly.
    pub fn expecting(mut self, expected: impl Into<String>) -> Fault {
        if let Fault::Forfeit(forfeit) = &mut self {
            forfeit.expected.get_or_insert(expected.into());
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Offence {
    Crash,
    Flood,
    Hang,
    Illegal,
    Memory,
    Time,
}

impl Offence {
    pub fn because(self, reason: impl Into<String>) -> Fault {
        Fault::Forfeit(Forfeit { offence: self, reason: reason.into(), expected: None, usage: None })
    }
}

/// A line of an engine's, for a message. An error's cause often stands too far into it for an `excerpt`.
pub fn quote(line: &str) -> String {
    const LIMIT: usize = 160;
    let line = line.trim();
    match line.char_indices().nth(LIMIT) {
        Some((end, _)) => printable(&line[..end]) + "...",
        None => printable(line),
    }
}
