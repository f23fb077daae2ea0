//! Why an engine gave no usable answer.

use crate::notation::excerpt;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The engine loses the game. The text has what it did, to follow its name.
    #[error("{1}")]
    Forfeit(Offence, String),
    /// The program cannot be run as it was given, which no result should rest on.
    #[error("{0}")]
    Unusable(String),
    /// The match is ending, through no fault of the engine's.
    #[error("was interrupted")]
    Stopped,
}

impl Fault {
    /// The fault as the end of the match, with the engine that it came from.
    pub fn blame(self, name: &str) -> anyhow::Error {
        anyhow::anyhow!("the engine '{}' {self}", excerpt(name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Offence {
    Crash,
    Flood,
    Hang,
    Illegal,
    Time,
}

impl Offence {
    pub fn because(self, reason: impl Into<String>) -> Fault {
        Fault::Forfeit(self, reason.into())
    }
}
