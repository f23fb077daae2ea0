//! Positions: the one-line FEN, and a diagram for people.

use std::fmt::{self, Display, Formatter, Write};
use std::str::FromStr;

use nom::branch::alt;
use nom::character::complete::{self as number, char, one_of};
use nom::combinator::{iterator, value, verify};
use nom::{IResult, Parser};

use super::ParseError;
use crate::rules::{Colour, Position, Size, Square};

#[derive(Clone, Copy)]
enum Run {
    Stone(Colour),
    Empty(u8),
}

fn run(input: &str) -> IResult<&str, Run> {
    alt((
        value(Run::Stone(Colour::Dark), one_of("xX")),
        value(Run::Stone(Colour::Light), one_of("oO")),
        value(Run::Empty(1), char('.')),
        // Word processors turn three dots into one character.
        value(Run::Empty(3), char('…')),
        verify(number::u8, |&count| count > 0).map(Run::Empty),
    ))
    .parse(input)
}

/// Adds the stones of one rank to `stones`, and returns the rank's length.
fn read_rank(text: &str, rank: u8, stones: &mut Vec<(Square, Colour)>) -> Result<usize, ParseError> {
    let (mut runs, mut length) = (iterator(text, run), 0);
    for run in runs.by_ref() {
        match run {
            Run::Empty(count) => length += usize::from(count),
            Run::Stone(colour) => {
                // A rank that is too long is refused once its length is known.
                stones.extend(u8::try_from(length).map(|file| (Square::new(file, rank), colour)));
                length += 1;
            }
        }
    }
    match runs.finish() {
        Ok(("", ())) => Ok(length),
        _ => Err(ParseError::unexpected(text, "a rank of x, o, dots and counts of empty squares")),
    }
}

/// Any text that follows a side to move, such as the move counters of chess.
fn after_side(text: &str) -> Option<&str> {
    let last_rank = text.rsplit('/').next()?.trim_start();
    let (side, extra) =
        last_rank.split_once(char::is_whitespace)?.1.trim_start().split_once(char::is_whitespace)?;
    side.parse::<Colour>().is_ok().then(|| extra.trim_start())
}

impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Position, ParseError> {
        // A FEN has a space, so people quote it as they would for a shell.
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'“”".contains(c));
        if let Some(extra) = after_side(text) {
            return Err(ParseError::unexpected(extra, "part of a FEN, which ends with the side to move"));
        }
        let (board, side) = text.rsplit_once(char::is_whitespace).unwrap_or((text, ""));
        let (height, mut size, mut stones) = (board.split('/').count(), None, Vec::new());
        for (row, rank) in board.split('/').zip((0..height).rev()) {
            let found = read_rank(row.trim(), rank as u8, &mut stones)?;
            let wanted = usize::from(size.get_or_insert(Size::new(found.max(1), height)?).width());
            match found {
                0 => return Err(ParseError::unexpected(text, "a position such as oxox/xo../oxox x")),
                _ if found != wanted => return Err(ParseError::Ragged { rank: rank + 1, found, wanted }),
                _ => {}
            }
        }
        match size {
            Some(size) if !side.is_empty() => Ok(Position::new(size, &stones, side.parse()?)?),
            _ => Err(ParseError::NoSide),
        }
    }
}

fn letter(stone: Option<Colour>) -> char {
    match stone {
        Some(Colour::Dark) => 'x',
        Some(Colour::Light) => 'o',
        None => '.',
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for rank in (0..self.size().height()).rev() {
            for file in 0..self.size().width() {
                f.write_char(letter(self.stone(Square::new(file, rank))))?;
            }
            f.write_char(if rank > 0 { '/' } else { ' ' })?;
        }
        f.write_char(letter(Some(self.turn())))
    }
}

/// Prints a position as a board with coordinates, and a last line that says whose turn it is.
///
/// ```
/// let position = "ox../xoxo o".parse()?;
/// let lines = [" 2 o x . .", " 1 x o x o", "   a b c d", "light (o) to move"];
/// assert_eq!(konane::notation::Diagram(&position).to_string(), lines.join("\n"));
/// # Ok::<(), konane::notation::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Diagram<'a>(pub &'a Position);

impl Display for Diagram<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (position, size) = (self.0, self.0.size());
        for rank in (0..size.height()).rev() {
            write!(f, "{:2}", rank + 1)?;
            for file in 0..size.width() {
                write!(f, " {}", letter(position.stone(Square::new(file, rank))))?;
            }
            f.write_char('\n')?;
        }
        f.write_str("  ")?;
        ('a'..).take(size.width().into()).try_for_each(|file| write!(f, " {file}"))?;
        match position.winner() {
            Some(winner) => write!(f, "\n{winner} ({}) has won", letter(Some(winner))),
            None => write!(f, "\n{} ({}) to move", position.turn(), letter(Some(position.turn()))),
        }
    }
}
