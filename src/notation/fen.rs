//! Positions: the one-line FEN, and a diagram for people.

use std::fmt::{self, Display, Formatter, Write};
use std::str::FromStr;

use nom::character::complete::{self as number, anychar};
use nom::combinator::{iterator, map_opt, verify};
use nom::{IResult, Parser};

use super::ParseError;
use crate::rules::{Colour, Position, Size, Square};

#[derive(Clone, Copy)]
enum Run {
    Stone(Colour),
    Empty(u8),
}

/// The two ways to write stones. They differ on `o`, so one board keeps to one of them.
#[derive(Clone, Copy)]
struct Letters {
    dark: char,
    light: char,
    /// Beside dots and dashes.
    empty: &'static str,
    wanted: &'static str,
}

const XO: Letters =
    Letters { dark: 'x', light: 'o', empty: "", wanted: "a rank of x, o, dots and counts of empty squares" };
const BW: Letters = Letters {
    dark: 'b',
    light: 'w',
    empty: "o0",
    wanted: "a rank of B, W and O for empty, as the rest of this board is",
};

impl Letters {
    #[inline(always)]
    fn run(self, input: &str) -> IResult<&str, Run> {
        let letter = |c: char| match c.to_ascii_lowercase() {
            c if c == self.dark => Some(Run::Stone(Colour::Dark)),
            c if c == self.light => Some(Run::Stone(Colour::Light)),
            '.' | '_' | '-' | '·' => Some(Run::Empty(1)),
            // Word processors turn three dots into one character.
            '…' => Some(Run::Empty(3)),
            c => self.empty.contains(c).then_some(Run::Empty(1)),
        };
        map_opt(anychar, letter).or(verify(number::u8, |&count| count > 0).map(Run::Empty)).parse(input)
    }

    /// Adds the stones of one rank to `stones`, and returns the rank's length.
    fn read_rank(self, text: &str, rank: u8, stones: &mut Stones) -> Result<usize, ParseError> {
        let (mut runs, mut length) = (iterator(text, |input| self.run(input)), 0);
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
            _ => Err(ParseError::unexpected(text, self.wanted)),
        }
    }
}

type Stones = Vec<(Square, Colour)>;

/// The board that has these ranks, the top one first.
pub(super) fn read_ranks(ranks: &[&str]) -> Result<(Size, Stones), ParseError> {
    // A word that merely has a b in it does not make a board of B and W.
    let is_bw =
        |rank: &&str| rank.contains(['b', 'B', 'w', 'W']) && BW.read_rank(rank, 0, &mut Vec::new()).is_ok();
    let letters = if ranks.iter().any(is_bw) { BW } else { XO };
    let (mut width, mut stones) = (None, Vec::with_capacity(64));
    for (row, rank) in ranks.iter().zip((0..ranks.len()).rev()) {
        let found = letters.read_rank(row, rank as u8, &mut stones)?;
        let wanted = *width.get_or_insert(found);
        if found != wanted {
            return Err(ParseError::Ragged { rank: rank + 1, found, wanted });
        }
    }
    Ok((Size::new(width.unwrap_or(0), ranks.len())?, stones))
}

/// Parts a FEN at the first blank that stands beside no `/` or `|`.
fn split_board(text: &str) -> (&str, &str) {
    let ends_board = |&(at, _): &(usize, &str)| {
        let (before, after) = (&text[..at], text[at..].trim_start());
        let is_last_word = || after.parse::<Colour>().is_ok();
        !after.starts_with(RANK_ENDS) && (!before.ends_with(RANK_ENDS) || is_last_word())
    };
    let follows_word = |&(at, _): &(usize, &str)| !text[..at].ends_with(char::is_whitespace);
    let end = text.match_indices(char::is_whitespace).filter(follows_word).find(ends_board);
    let (board, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    (board, rest.trim_start())
}

const RANK_ENDS: [char; 2] = ['/', '|'];

/// Whether the text after the side to move says nothing of the stones: move counters, and then EPD operations or the
/// rest of a result line. Moves must not pass unseen.
fn is_remark(text: &str) -> bool {
    let is_counter = |word: &&str| *word == "-" || word.parse::<u32>().is_ok();
    let mut words = text.split(';').next().unwrap_or_default().split_whitespace().skip_while(is_counter);
    let Some(name) = words.next() else { return true };
    let operand = words.next().unwrap_or_default();
    let has_text = operand.starts_with(['"', '“']);
    // `D1 2` and `c0 text` are operations, but `d1 d2` are moves.
    let has_index = matches!(name.as_bytes(), [_, b'0']) || operand.parse::<u64>().is_ok();
    let is_letter = |c: char| c.is_ascii_alphabetic() || c == '_' || has_index && c.is_ascii_digit();
    let is_name = name.len() > 1 && name.chars().all(is_letter);
    let is_rank = name.chars().all(|c| "xobw_".contains(c.to_ascii_lowercase()));
    let is_operation = is_name && !is_rank && !name.eq_ignore_ascii_case("moves") && text.contains(';');
    has_text || is_operation || name.eq_ignore_ascii_case("winner")
}

/// Reads a FEN. `turn` is the side to move if it names none.
pub(super) fn read_fen(text: &str, turn: Option<Colour>) -> Result<Position, ParseError> {
    // A FEN has a space, so people quote it as they would for a shell.
    let is_wrapping = |c: char| c.is_whitespace() || "\"'“”".contains(c);
    let text = text.trim_matches(is_wrapping);
    let fields = text.split(';').next().unwrap_or_default();
    let (board, rest) = split_board(fields.trim_end());
    let side = rest.split(is_wrapping).next().unwrap_or_default();
    let ranks: Vec<_> = board.split(RANK_ENDS).map(str::trim).collect();
    if ranks.contains(&"") {
        return Err(ParseError::unexpected(text, "a position such as oxox/xo../oxox x"));
    }
    let (size, stones) = read_ranks(&ranks)?;
    let turn = if rest.is_empty() { turn.ok_or(ParseError::NoSide)? } else { side.parse()? };
    let extra = text[fields.trim_end().len() - rest.len() + side.len()..].trim_start_matches(is_wrapping);
    if !is_remark(extra) {
        return Err(ParseError::unexpected(extra, "a move counter or an EPD operation, which may end a FEN"));
    }
    Ok(Position::new(size, &stones, turn)?)
}

impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Position, ParseError> {
        read_fen(text, None)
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
