//! Sizes, squares and moves, and the values that are one word and print as their variants' names.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while, take_while_m_n, take_while1};
use nom::character::complete::{self as number, one_of, satisfy};
use nom::combinator::{all_consuming, map_opt, not, opt, recognize};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::ParseError;
use crate::rules::{Colour, DarkCorner, Move, Opening, Path, Size, Square};

/// Hyphens, dashes and the minus sign, as word processors substitute them, the capture marks and arrows.
const JOINERS: &str = "-‐‑‒–—−xX×>→⟶⇒➔➜";
const WANTED_MOVE: &str = "a move such as d4 or a3-a5";

pub(super) fn blanks(input: &str) -> IResult<&str, &str> {
    take_while(char::is_whitespace)(input)
}

pub(super) fn joiner(input: &str) -> IResult<&str, &str> {
    let arrow = recognize((take_while1(|c| "-–—−=".contains(c)), one_of(">")));
    delimited(blanks, alt((arrow, tag_no_case("to"), recognize(one_of(JOINERS)))), blanks).parse(input)
}

/// Whether the text starts as `(2,3)`, `[2, 3]` or `2 3` does.
pub(super) fn is_number_pair(text: &str) -> bool {
    // Each token is tried as one, so a long run of brackets must not be read to its end every time.
    let brackets = take_while_m_n(0, 20, |c: char| c.is_whitespace() || "([<".contains(c));
    let gap = take_while1(|c: char| c.is_whitespace() || c == ',');
    let pair: IResult<&str, _> = (brackets, number::u8, gap, number::u8, not(one_of("."))).parse(text);
    pair.is_ok()
}

/// Why `word`, with which `text` starts, is not a move.
pub(super) fn not_a_move(word: &str, text: &str) -> ParseError {
    if is_number_pair(text) { ParseError::NumberPair } else { ParseError::unexpected(word, WANTED_MOVE) }
}

pub(super) fn end_of_word(input: &str) -> IResult<&str, ()> {
    not(satisfy(|c| c.is_alphanumeric() || JOINERS.contains(c))).parse(input)
}

/// Runs `parser` on the whole of `text`, less the blanks around it.
fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
    text: &'a str,
    wanted: &'static str,
) -> Result<T, ParseError> {
    let parsed = all_consuming(delimited(blanks, parser, blanks)).parse(text);
    parsed.map(|(_, value)| value).map_err(|_| ParseError::unexpected(text.trim(), wanted))
}

pub(super) fn square(input: &str) -> IResult<&str, Square> {
    let file = satisfy(|c| c.is_ascii_alphabetic()).map(|c| c.to_ascii_lowercase() as u8 - b'a');
    map_opt((file, number::u8), |(file, rank)| Some(Square::new(file, rank.checked_sub(1)?))).parse(input)
}

fn path(input: &str) -> IResult<&str, Path> {
    // `x` is a file as well as a joiner: `a3x5` has no joiner, as no square follows the `x`.
    let landing = preceded(joiner, square).or(square);
    (square, many0(preceded(blanks, landing)))
        .map(|(start, landings)| Path::new(start, landings))
        .parse(input)
}

impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Size, ParseError> {
        let sides = (number::usize, opt(preceded((blanks, one_of("xX×"), blanks), number::usize)));
        let (width, height) = whole(sides, text, "a size such as 8 or 13x20")?;
        Ok(Size::new(width, height.unwrap_or(width))?)
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width(), self.height())
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Square, ParseError> {
        whole(square, text, "a square such as d4")
    }
}

impl Display for Square {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let file = ('a'..='z').nth(self.file().into()).unwrap_or('?');
        write!(f, "{file}{}", u32::from(self.rank()) + 1)
    }
}

impl FromStr for Path {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Path, ParseError> {
        whole(path, text, WANTED_MOVE).map_err(|_| not_a_move(text.trim(), text))
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.start())?;
        self.landings().iter().try_for_each(|landing| write!(f, "-{landing}"))
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Path::from(*self).fmt(f)
    }
}

impl FromStr for Colour {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Colour, ParseError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "dark" | "black" | "b" | "x" => Ok(Colour::Dark),
            "light" | "white" | "w" | "o" => Ok(Colour::Light),
            _ => Err(ParseError::unexpected(text, "a colour: dark (black, b, x) or light (white, w, o)")),
        }
    }
}

impl FromStr for Opening {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Opening, ParseError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "standard" => Ok(Opening::Standard),
            "centre" | "center" => Ok(Opening::Centre),
            "any" => Ok(Opening::Any),
            "none" => Ok(Opening::None),
            _ => Err(ParseError::unexpected(text, "an opening rule: standard, centre, any or none")),
        }
    }
}

impl FromStr for DarkCorner {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<DarkCorner, ParseError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "bottom-left" => Ok(DarkCorner::BottomLeft),
            "top-left" => Ok(DarkCorner::TopLeft),
            _ => Err(ParseError::unexpected(text, "a corner: bottom-left or top-left")),
        }
    }
}
