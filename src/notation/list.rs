//! Lists of moves, as UGI's `position`, opening files and the `FEN` tag have them.

use nom::combinator::{not, peek};
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::ParseError;
use super::fen::read_fen;
use super::moves::{end_of_word, joiner, not_a_move, square};
use crate::rules::{Colour, Path, Position};

/// In a list a blank parts two moves, so here it may stand only beside a joiner.
pub(super) fn listed_move(input: &str) -> IResult<&str, Path> {
    let landings = many0(preceded(joiner, square).or(square));
    // `a3 -` is half a jump, and no removal.
    let dangling = peek((joiner, end_of_word));
    (square, landings, end_of_word, not(dangling))
        .map(|(start, landings, ..)| Path::new(start, landings))
        .parse(input)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// The moves of a list, which blanks or commas part. The word `moves` is passed over, as cutegames adds its
/// own list to an opening's.
pub fn read_moves(mut list: &str) -> impl Iterator<Item = Result<Path, ParseError>> {
    std::iter::from_fn(move || {
        loop {
            list = list.trim_start_matches(is_separator);
            if let Ok((rest, path)) = listed_move(list)
                && rest.chars().next().is_none_or(is_separator)
            {
                list = rest;
                return Some(Ok(path));
            }
            let (text, word) = (list, list.split(is_separator).next().unwrap_or_default());
            list = &list[word.len()..];
            if !word.eq_ignore_ascii_case("moves") {
                return (!word.is_empty()).then(|| Err(not_a_move(word, text)));
            }
        }
    })
}

/// Reads a FEN or `startpos`, which gives `None`. Any list that follows the word `moves` comes back as text,
/// for [`read_moves`].
pub fn read_setup(text: &str) -> Result<(Option<Position>, &str), ParseError> {
    read_setup_for(text, None)
}

/// As [`read_setup`], with the side to move for a FEN that names none.
pub(super) fn read_setup_for(
    text: &str,
    turn: Option<Colour>,
) -> Result<(Option<Position>, &str), ParseError> {
    // The word may also stand in the text of an EPD operation, or after one.
    let lower = text.split(';').next().unwrap_or_default().to_ascii_lowercase();
    let start = lower.find("moves").filter(|&at| lower[..at].matches('"').count().is_multiple_of(2));
    let (end, moves) = start.map_or((text.len(), ""), |at| (at, &text[at + "moves".len()..]));
    match lower[..end.min(lower.len())].trim().strip_prefix("startpos") {
        None => Ok((Some(read_fen(&text[..end], turn)?), moves)),
        Some("") => Ok((None, moves)),
        Some(rest) => Err(ParseError::unexpected(rest.trim(), "a list that starts with the word moves")),
    }
}
