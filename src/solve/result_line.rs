//! The line that states a result. Output, checkpoints, `--known` and proof files all use it:
//!
//! ```text
//! oxo/x../oxo x winner dark move a2-c2 nodes 9 time 0 opening standard format 1
//! ```

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use rustc_hash::FxHashSet;

use super::Source;
use crate::notation::{ParseError, excerpt};
use crate::rules::{Colour, IllegalMove, Move, Position};

pub const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum ResultLineError {
    #[error("results are read as text, so write them without --json")]
    Json,
    #[error("'{0}' names no winner")]
    NoWinner(String),
    /// Two lines that have lost the break between them would have one of these two faults.
    #[error("it has the key '{0}' twice: give each result a line of its own")]
    KeyTwice(String),
    #[error("'{0}' is not a key: give each result a line of its own")]
    BadKey(String),
    #[error("'{0}' is not a format")]
    BadFormat(String),
    #[error("format {0} needs a newer konane")]
    Newer(u32),
    #[error("'{0}' has no value")]
    NoValue(String),
    /// The start of a chain is another legal move, so a move counts only on a line that is known to be whole.
    #[error("it has moves and no format, so it may have been cut off")]
    CutOff,
    #[error(transparent)]
    Syntax(#[from] ParseError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

/// What sets a line of a proof file apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum ProofMark {
    /// The position that the file is about.
    Root,
    /// The file does not say how the winner goes on from here.
    Open,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResultLine {
    pub position: Position,
    pub winner: Option<Colour>,
    pub winning: Vec<Move>,
    pub losing: Vec<Move>,
    /// The move that an unfinished proof was trying.
    pub trying: Option<Move>,
    pub proof: Option<ProofMark>,
    pub source: Source,
}

impl ResultLine {
    /// A line that says nothing yet.
    fn new(position: Position, source: Source) -> ResultLine {
        ResultLine {
            position,
            winner: None,
            winning: vec![],
            losing: vec![],
            trying: None,
            proof: None,
            source,
        }
    }

    pub fn trying(position: Position, tried: Move) -> ResultLine {
        ResultLine { trying: Some(tried), ..ResultLine::new(position, Source::OWN) }
    }

    pub fn solved(
        position: Position,
        winner: Colour,
        winning_move: Option<Move>,
        source: Source,
    ) -> ResultLine {
        let winning = Vec::from_iter(winning_move);
        ResultLine { winner: Some(winner), winning, ..ResultLine::new(position, source) }
    }

    pub fn is_open(&self) -> bool {
        self.proof == Some(ProofMark::Open)
    }

    /// Each position that the line judges, and whether its mover wins.
    pub fn results(&self) -> impl Iterator<Item = (Position, bool)> {
        let own = self.winner.map(|winner| (self.position, winner == self.position.turn()));
        let lost = self.winning.iter().map(|&winning| (self.position.after(winning), false));
        own.into_iter()
            .chain(lost)
            .chain(self.losing.iter().map(|&losing| (self.position.after(losing), true)))
    }
}

/// The short form, for checkpoints and proofs. Of the judged moves it has only the first that wins.
impl Display for ResultLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{} winner {winner}", self.position)?,
            None => write!(f, "{} winner unknown", self.position)?,
        }
        self.winning.first().map_or(Ok(()), |winning| write!(f, " move {winning}"))?;
        self.trying.map_or(Ok(()), |trying| write!(f, " trying {trying}"))?;
        self.proof.map_or(Ok(()), |mark| write!(f, " proof {mark}"))?;
        // Once there are two gaps, the rule no longer matters.
        if self.position.stone_count() + 2 > self.position.size().area() {
            write!(f, " opening {}", self.position.opening())?;
        }
        write!(f, "{}", Ending(self.source))
    }
}

/// The last keys of every line. The format comes last, so that it shows the line to be whole.
pub struct Ending(pub Source);

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mark = |is_so, text| if is_so { text } else { "" };
        write!(
            f,
            "{}{} format {FORMAT}",
            mark(self.0.book, " book yes"),
            mark(self.0.trusted, " trusted yes")
        )
    }
}

impl FromStr for ResultLine {
    type Err = ResultLineError;

    fn from_str(line: &str) -> Result<ResultLine, ResultLineError> {
        let text = line.to_lowercase();
        if text.starts_with('{') {
            return Err(ResultLineError::Json);
        }
        let mut starts = text.match_indices("winner").map(|(at, _)| at);
        let start = starts.find(|&at| text[at..].split_whitespace().next() == Some("winner"));
        let (fen, verdict) = text.split_at(start.ok_or_else(|| ResultLineError::NoWinner(excerpt(line)))?);
        let words: Vec<_> = verdict.split_whitespace().collect();
        let (pairs, rest) = words.as_chunks();
        let value_of = |wanted| pairs.iter().find(|[key, _]| *key == wanted).map(|&[_, value]| value);

        let version = |text: &str| text.parse().map_err(|_| ResultLineError::BadFormat(excerpt(text)));
        let format = value_of("format").map(version).transpose()?;
        if let Some(newer) = format.filter(|&format| format > FORMAT) {
            return Err(ResultLineError::Newer(newer));
        }
        if let [key] = rest {
            return Err(ResultLineError::NoValue(excerpt(key)));
        }
        let mut keys = FxHashSet::default();
        for &[key, _] in pairs {
            if !key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
                return Err(ResultLineError::BadKey(excerpt(key)));
            }
            keys.insert(key).then_some(()).ok_or_else(|| ResultLineError::KeyTwice(excerpt(key)))?;
        }
        let mut position: Position = fen.trim().parse()?;
        if let Some(opening) = value_of("opening") {
            position = position.with_opening(opening.parse()?);
        }
        let legal = |text: &str| -> Result<Move, ResultLineError> {
            format.ok_or(ResultLineError::CutOff)?;
            Ok(position.check(&text.parse()?)?)
        };
        let list = |text: &str| text.split(',').map(legal).collect::<Result<Vec<_>, _>>();
        let mut read = ResultLine::new(position, Source::OWN);
        for &[key, value] in pairs {
            match key {
                "winner" if value != "unknown" => read.winner = Some(value.parse()?),
                "move" | "winning" => read.winning.extend(list(value)?),
                "losing" => read.losing.extend(list(value)?),
                "trying" => read.trying = Some(legal(value)?),
                "proof" => read.proof = value.parse().ok(),
                "trusted" => read.source.trusted = value != "no",
                "book" => read.source.book = value != "no",
                // Later versions of this format may add keys.
                _ => {}
            }
        }
        Ok(read)
    }
}
