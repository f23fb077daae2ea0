//! The parsers of arguments that only native commands take.

use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, map_opt, not, opt, recognize, value, verify};
use nom::multi::many1_count;
use nom::sequence::{preceded, terminated};

use crate::coach::Opponent;
use crate::protocol::words::{self, Parsed, Syntax, bad, keyword, number, phrase, phrase_as, word, word_as};
use crate::rules::{Colour, Position, Size};
use crate::search::Level;

/// The colour before a move, if there is one. Every square has a digit, and no colour has.
pub fn mover(input: &str) -> Parsed<'_, Option<Colour>> {
    match word(input)? {
        (_, first) if first.contains(|c: char| c.is_ascii_digit()) => Ok((input, None)),
        (rest, first) if word(rest).is_err() && first.parse::<Colour>().is_err() => Ok((input, None)),
        _ => word_as.map(Some).parse(input),
    }
}

/// How many moves an analysis scores.
pub fn lines(input: &str) -> Parsed<'_, Option<usize>> {
    opt(alt((value(usize::MAX, keyword("all")), number(1..=2000)))).parse(input)
}

pub fn opponent(input: &str) -> Parsed<'_, Opponent> {
    // The ladder has no top, and a search has.
    let depth =
        number(1..=u32::MAX.into()).map(|depth: u32| Opponent::Depth(depth.try_into().unwrap_or(u8::MAX)));
    let level = number(0..=Level::HIGHEST.into()).map(Opponent::Level);
    alt((preceded(keyword("depth"), depth), preceded(keyword("level"), level))).parse(input)
}

/// The optional `argument` of a search, and then the position that it is for, unless that is the game's.
pub fn with_position<'a, T>(
    argument: impl Parser<&'a str, Output = Option<T>, Error = Syntax>,
) -> impl Parser<&'a str, Output = (Option<T>, Option<Position>), Error = Syntax> {
    let position = || preceded(keyword("fen"), cut(phrase_as));
    alt((position().map(|position| (None, Some(position))), (argument, opt(position()))))
}

/// A JSON string, which can carry line breaks, or else the rest of the line.
pub fn text(input: &str) -> Parsed<'_, String> {
    if !input.trim_start().starts_with('"') {
        return phrase.map(str::to_owned).parse(input);
    }
    let mut values = serde_json::Deserializer::from_str(input.trim_start()).into_iter::<String>();
    let text =
        values.next().transpose().map_err(|error| bad(format!("the text is no JSON string: {error}")))?;
    Ok((&input.trim_start()[values.byte_offset()..], text.unwrap_or_default()))
}

/// A file's text, or its bytes in hexadecimal, which leaves the encoding to the reader.
pub fn content(input: &str) -> Parsed<'_, Vec<u8>> {
    let bytes = |digits: &str| -> Option<Vec<u8>> {
        (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok()).collect()
    };
    alt((preceded(keyword("hex"), map_opt(word, bytes)), text.map(String::into_bytes))).parse(input)
}

/// A game of a file, and what it has where the file is silent.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    /// How many games come before it.
    pub index: usize,
    pub size: Option<Size>,
    pub turn: Option<Colour>,
}

pub fn wanted(input: &str) -> Parsed<'_, Wanted> {
    let named = alt((keyword("size"), keyword("turn")));
    let index =
        opt(preceded(not(named), number(1..=u32::MAX.into()))).map(|number| number.unwrap_or(1_usize) - 1);
    (index, opt(preceded(keyword("size"), word_as)), opt(preceded(keyword("turn"), word_as)))
        .map(|(index, size, turn)| Wanted { index, size, turn })
        .parse(input)
}

pub fn moves(input: &str) -> Parsed<'_, u32> {
    number(0..=u32::MAX.into())(input)
}

/// Zero is no limit.
pub fn time_limit(input: &str) -> Parsed<'_, Option<Duration>> {
    words::milliseconds.map(|time| (!time.is_zero()).then_some(time)).parse(input)
}

pub fn setting(input: &str) -> Parsed<'_, (&str, &str)> {
    // People who know UGI bring its keywords along.
    let (input, name) =
        alt((preceded(keyword("name"), terminated(word, keyword("value"))), word)).parse(input)?;
    let (input, value) = match words::takes_path(name) {
        true => alt((words::quoted, spaced_path)).parse(input)?,
        false => alt((words::quoted, phrase)).parse(input)?,
    };
    Ok((input, (name, value)))
}

/// A path that is the last argument needs no quotes. It runs up to a `#` that stands alone.
fn spaced_path(input: &str) -> Parsed<'_, &str> {
    recognize(many1_count(words::path)).map(str::trim_start).parse(input)
}

pub fn file(input: &str) -> Parsed<'_, &str> {
    let (input, path) = verify(words::path, |path: &str| !path.is_empty()).parse(input)?;
    match word(input) {
        Ok((_, next))
            if !next.bytes().all(|byte| byte.is_ascii_digit()) && !["size", "turn"].contains(&next) =>
        {
            Err(bad("a path with spaces goes in double quotes"))
        }
        _ => Ok((input, path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_keeps_its_hash_signs() {
        for (line, wanted) in [
            (r"weights C:\my nets\#2.bin # why", r"C:\my nets\#2.bin"),
            ("Weights \"a # b\"# why", "a # b"),
            ("Seed 2#why", "2"),
        ] {
            assert!(matches!(setting(line), Ok((_, (_, value))) if value == wanted), "{line}");
        }
    }
}
