//! The words of a game record.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of};
use nom::combinator::{eof, map_opt, not, recognize, rest, value};
use nom::multi::{fold_many0, many1_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::error::Cause;
use crate::notation::ParseError;
use crate::notation::list::listed_move;
use crate::notation::moves::{blanks, end_of_word, is_number_pair, joiner, not_a_move};
use crate::notation::record::is_name_character;
use crate::rules::{Colour, Path};

#[derive(Clone, Debug)]
pub enum Token {
    Tag(String, String),
    Move(Path),
    /// The winner, or `None` for a game that is not finished.
    Result(Option<Colour>),
    OpenComment,
    OpenVariation,
    CloseVariation,
    /// A comment that runs to the end of the line.
    LineComment,
    /// A judgement of a move, as `?!` or `$2`.
    Mark,
    /// A move number or a separator.
    Nothing,
}

/// The first token of a text that is not empty, and the text after it.
pub fn next(input: &str) -> Result<(&str, Token), Cause> {
    if is_number_pair(input) {
        return Err(ParseError::NumberPair.into());
    }
    let separators = take_while1(|c: char| c.is_whitespace() || c == ',');
    let nothing = alt((
        separators,
        recognize((digit1, blanks, take_while1(|c| ".…".contains(c)))),
        recognize((digit1, one_of("):"))),
        take_while1(|c| ".…".contains(c)),
    ));
    let mut token = alt((
        listed_move.map(Token::Move),
        value(Token::Nothing, nothing),
        value(Token::Mark, take_while1(|c| "!?".contains(c)).or(preceded(char('$'), digit1))),
        value(Token::LineComment, preceded(one_of("#;%"), rest)),
        result.map(Token::Result),
        tag_pair,
        value(Token::OpenComment, char('{')),
        value(Token::OpenVariation, char('(')),
        value(Token::CloseVariation, char(')')),
    ));
    let refusal = |_| match input.split_whitespace().next().unwrap_or(input) {
        _ if input.starts_with('[') => ParseError::unexpected(input, "a tag such as [Size \"8x8\"]"),
        word if word.starts_with("1/2") => ParseError::unexpected(word, RESULTS),
        word => not_a_move(word, input),
    };
    match token.parse(input).map_err(refusal)? {
        (rest, Token::Move(_)) if is_comment_of_moves(rest) => Err(Cause::Semicolon),
        found => Ok(found),
    }
}

/// Whether the text is a `;` comment that has nothing but moves.
fn is_comment_of_moves(input: &str) -> bool {
    let filler = || take_while(|c: char| c.is_whitespace() || c.is_ascii_digit() || ";,.*-".contains(c));
    let moves = many1_count(preceded(filler(), listed_move));
    (blanks, char(';'), moves, filler(), eof).parse(input).is_ok()
}

const RESULTS: &str = "a result: 1-0 if dark won, 0-1 if light won, or *";

/// Reads the value of a `Result` tag.
pub fn whole_result(text: &str) -> Result<Option<Colour>, ParseError> {
    match result(text.trim()) {
        Ok(("", winner)) => Ok(winner),
        // PGN's mark for a tag that is not known.
        _ if text.trim() == "?" => Ok(None),
        _ => Err(ParseError::unexpected(text, RESULTS)),
    }
}

fn result(input: &str) -> IResult<&str, Option<Colour>> {
    let results = alt((
        value(Some(Colour::Dark), (char('1'), joiner, char('0'))),
        value(Some(Colour::Light), (char('0'), joiner, char('1'))),
        value(None, char('*')),
    ));
    terminated(results, end_of_word).parse(input)
}

/// A value ends only at a quote that the bracket follows, as some programs do not escape their quotes.
fn tag_pair(input: &str) -> IResult<&str, Token> {
    let (input, name) = preceded((char('['), blanks), take_while1(is_name_character)).parse(input)?;
    let (input, opening) = preceded(blanks, one_of("\"“")).parse(input)?;
    let close = || (one_of(if opening == '"' { "\"" } else { "”\"" }), blanks, char(']'));
    let text = fold_many0(preceded(not(close()), escape.or(anychar)), String::new, |mut text, c| {
        text.push(c);
        text
    });
    terminated(text, close()).map(|text| Token::Tag(name.to_owned(), text)).parse(input)
}

/// Any other backslash stands for itself.
fn escape(input: &str) -> IResult<&str, char> {
    let code = delimited(tag("u{"), take_while_m_n(1, 6, |c: char| c.is_ascii_hexdigit()), char('}'));
    let coded = map_opt(code, |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
    preceded(char('\\'), alt((one_of("\"\\"), value('\n', char('n')), coded))).parse(input)
}
