//! Reads the line that states a result. Output, checkpoints, `--known` and the book all use it:
//!
//! ```text
//! oxo/x../oxo x winner dark move a2-c2 nodes 9 time 0 opening standard format 1
//! ```

use super::Fact;
use crate::notation::{ParseError, excerpt};
use crate::rules::{IllegalMove, Position};

pub const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum ResultLineError {
    #[error("results are read as text, so write them without --json")]
    Json,
    #[error("'{0}' names no winner")]
    NoWinner(String),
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

/// All that a line says: of its position, and then of the position after each move that it judges.
pub fn read(line: &str) -> Result<Vec<Fact>, ResultLineError> {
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
    let mut position: Position = fen.trim().parse()?;
    if let Some(opening) = value_of("opening") {
        position = position.with_opening(opening.parse()?);
    }
    let mut facts = Vec::new();
    for &[key, value] in pairs {
        match key {
            "winner" if value != "unknown" => facts.push(Fact { position, winner: value.parse()? }),
            "move" | "winning" | "losing" => {
                format.ok_or(ResultLineError::CutOff)?;
                for text in value.split(',') {
                    let after = position.after(position.check(&text.parse()?)?);
                    facts.push(Fact::for_mover(after, key == "losing"));
                }
            }
            // Later versions of this format may add keys.
            _ => {}
        }
    }
    Ok(facts)
}
