//! The nom parsers that the dialects build their commands from. All but [`path`] end at a comment.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1, take_while};
use nom::character::complete::{char, one_of};
use nom::combinator::{eof, recognize, rest, verify};
use nom::error::ErrorKind;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::notation::{ParseError, excerpt, is_steering};

/// The longest time that a command may name: over thirty years.
const MOST_SECONDS: i128 = 1_000_000_000;

pub type Parsed<'a, T> = IResult<&'a str, T, Syntax>;

/// What is wrong with a command's arguments.
#[derive(Debug)]
pub enum Syntax {
    /// There are too few or too many.
    Usage,
    /// One is wrong, for this reason.
    Bad(String),
}

impl nom::error::ParseError<&str> for Syntax {
    fn from_error_kind(_: &str, _: ErrorKind) -> Syntax {
        Syntax::Usage
    }

    fn append(_: &str, _: ErrorKind, other: Syntax) -> Syntax {
        other
    }
}

/// An error that no alternative may get round.
pub fn bad(reason: impl ToString) -> nom::Err<Syntax> {
    nom::Err::Failure(Syntax::Bad(reason.to_string()))
}

/// The reason to give for `error` in a command of the shape `usage`.
pub fn explain(error: nom::Err<Syntax>, usage: &str) -> String {
    match error {
        nom::Err::Failure(Syntax::Bad(reason)) => reason,
        _ => format!("the form is '{usage}'"),
    }
}

/// Parses all that follows the name in a command of the shape `usage`.
pub fn parse<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = Syntax>,
    arguments: &'a str,
    usage: &str,
) -> Result<T, String> {
    terminated(parser, end).parse(arguments).map(|(_, parsed)| parsed).map_err(|error| explain(error, usage))
}

/// A command's form, which starts with its name, and the function that takes its arguments.
pub struct Spec<F>(pub &'static str, pub F);

impl<F> Spec<F> {
    pub fn name(&self) -> &'static str {
        self.0.split_once(' ').map_or(self.0, |(name, _)| name)
    }
}

/// The spec of the command `name`, in any case.
pub fn find<'a, F>(specs: &'a [Spec<F>], name: &str) -> Option<&'a Spec<F>> {
    specs.iter().find(|spec| spec.name().eq_ignore_ascii_case(name))
}

fn blanks(input: &str) -> Parsed<'_, &str> {
    take_while(char::is_whitespace)(input)
}

/// The end of the line, or a comment.
pub fn end(input: &str) -> Parsed<'_, &str> {
    preceded(blanks, alt((eof, recognize((char('#'), rest))))).parse(input)
}

pub fn word(input: &str) -> Parsed<'_, &str> {
    preceded(blanks, take_till1(|c: char| c.is_whitespace() || c == '#')).parse(input)
}

/// The word `wanted`, in any case.
pub fn keyword<'a>(wanted: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = Syntax> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(wanted))
}

/// All the remaining words, of which there is at least one.
pub fn phrase(input: &str) -> Parsed<'_, &str> {
    preceded(blanks, take_till1(|c| c == '#')).map(str::trim_end).parse(input)
}

/// The next word as a square, a colour or the like.
pub fn word_as<T: FromStr<Err: ToString>>(input: &str) -> Parsed<'_, T> {
    word(input).and_then(|(input, text)| Ok((input, text.parse().map_err(bad)?)))
}

/// The remaining words as a move, a position or the like.
pub fn phrase_as<T: FromStr<Err = ParseError>>(input: &str) -> Parsed<'_, T> {
    phrase(input).and_then(|(input, text)| Ok((input, text.parse().map_err(bad)?)))
}

pub fn number<'a, T: TryFrom<i128>>(range: RangeInclusive<i128>) -> impl Fn(&'a str) -> Parsed<'a, T> {
    move |input| {
        let (input, text) = word(input)?;
        let found =
            text.parse().ok().filter(|number| range.contains(number)).and_then(|n| T::try_from(n).ok());
        let (least, most) = (range.start(), range.end());
        let refusal = || bad(format!("'{}' is not a whole number from {least} to {most}", excerpt(text)));
        Ok((input, found.ok_or_else(refusal)?))
    }
}

pub fn milliseconds(input: &str) -> Parsed<'_, Duration> {
    number(0..=1000 * MOST_SECONDS).map(Duration::from_millis).parse(input)
}

pub fn seconds(input: &str) -> Parsed<'_, Duration> {
    let (input, text) = word(input)?;
    let found = text.parse().ok().filter(|seconds| (0.0..=MOST_SECONDS as f64).contains(seconds));
    let refusal = || bad(format!("'{}' is not a number of seconds from 0 to {MOST_SECONDS}", excerpt(text)));
    Ok((input, Duration::from_secs_f64(found.ok_or_else(refusal)?)))
}

/// A reading of a clock, which a late player takes below zero. That counts as zero.
pub fn time_left<'a>(time: fn(&str) -> Parsed<'_, Duration>) -> impl Fn(&'a str) -> Parsed<'a, Duration> {
    move |input| match input.trim_start().strip_prefix('-').map(time) {
        Some(Ok((input, _))) => Ok((input, Duration::ZERO)),
        _ => time(input),
    }
}

/// Text in double quotes, straight or typographic. Nothing is escaped, as Windows paths have backslashes.
pub fn quoted(input: &str) -> Parsed<'_, &str> {
    let (input, opening) = preceded(blanks, one_of("\"“")).parse(input)?;
    let closing = if opening == '"' { '"' } else { '”' };
    let mut closed = terminated(take_till(|c| c == closing), char::<_, Syntax>(closing));
    closed.parse(input).map_err(|_| bad("the double quote is never closed"))
}

/// A file path: quoted, or one word, in which a `#` is a letter like any other.
pub fn path(input: &str) -> Parsed<'_, &str> {
    let bare = preceded(blanks, verify(take_till1(char::is_whitespace), |text: &str| text != "#"));
    alt((quoted, bare)).parse(input)
}

/// A value as a command takes it: in quotes, if it would otherwise be cut at a comment or lose its own.
pub fn as_argument(value: &str) -> String {
    // A path from the command line may hold anything.
    let value = value.replace(is_steering, "?");
    match value.split_whitespace().any(|word| word == "#" || word.starts_with(['"', '“'])) {
        true if value.contains('"') => format!("“{value}”"),
        true => format!("\"{value}\""),
        false => value,
    }
}

/// Whether the option `name` takes a file path, in which a `#` starts no comment.
pub fn takes_path(name: &str) -> bool {
    name.eq_ignore_ascii_case("Weights")
}
