//! A board that stands by itself in a file: on one line, or drawn with a rank a line.

use std::io::BufRead;

use super::draft::Assumed;
use super::error::{Cause, RecordError};
use super::scanner::Scanner;
use super::token::{self, Token};
use crate::notation::ParseError;
use crate::notation::grid::{self, GridLine, Row};
use crate::notation::list::read_setup_for;
use crate::rules::{Colour, Position, Size};

/// What the reader is told about boards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expected {
    /// The side to move where none is named.
    pub turn: Option<Colour>,
    /// The text is one board, so an empty line does not end it.
    pub is_alone: bool,
    /// A line that is nothing known is more likely a faulty board than a faulty move.
    pub is_likely: bool,
}

impl Expected {
    /// The size, right or wrong, that a line of a list names. A row of empty squares may start with a 0.
    fn size(self, line: &str) -> Option<Result<Size, ParseError>> {
        let is_listed = self.is_likely && !self.is_alone && !line.starts_with('0');
        is_listed.then(|| line.parse()).filter(|size| matches!(size, Ok(_) | Err(ParseError::Size(_))))
    }

    /// In a lone board no blank can part two ranks, so the squares may be spaced in any way.
    fn grid_line(self, line: &str) -> Option<GridLine> {
        let squeezed = || Row::parse(&line.replace(char::is_whitespace, "")).filter(|_| self.is_alone);
        GridLine::parse(line).or_else(|| squeezed().map(GridLine::Row))
    }
}

/// A position, or `None` for `startpos`, and the text of any moves after it.
pub type Setup = (Option<Position>, String);

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim_end()
}

/// Whether a line that starts a game starts a board, right or wrong.
pub fn starts_board(line: &str, expected: Expected) -> bool {
    let line = uncommented(line);
    let first = line.split_whitespace().next().unwrap_or_default();
    let has_ranks = first.contains(['/', '|']) && !first.contains(['[', '{', '(', ';', '%']);
    let is_unknown = || match first_token(line) {
        Err(Cause::Parse(ParseError::Unexpected { .. })) => {
            !first.contains(|c: char| c == '[' || c.is_numeric())
        }
        _ => false,
    };
    !line.is_empty()
        && (has_ranks && !first.starts_with("1/2-")
            || first.eq_ignore_ascii_case("startpos")
            || is_setup(line)
            || expected.size(line).is_some()
            || expected.grid_line(line).is_some()
            || expected.is_likely && is_unknown())
}

/// The first token past any move number, dots and blanks.
pub fn first_token(mut line: &str) -> Result<Token, Cause> {
    loop {
        match token::next(line)? {
            (rest, Token::Nothing) if !rest.is_empty() => line = rest,
            (_, token) => return Ok(token),
        }
    }
}

/// Whether a line is a FEN, or fails as one only by its width or its colouring. `b26 x b24` is a move.
fn is_setup(line: &str) -> bool {
    let names_side =
        || line.split([' ', '"', '\'']).filter(|word| !word.is_empty()).nth(1)?.parse::<Colour>().ok();
    match read_setup_for(line, None) {
        Err(ParseError::Size(_) | ParseError::Position(_)) => {
            names_side().is_some() && first_token(line).is_err()
        }
        other => other.is_ok(),
    }
}

/// Whether a line may only part other lines.
pub fn is_rule(line: &str) -> bool {
    match GridLine::parse(uncommented(line)) {
        Some(GridLine::Row(row)) => row.rule_mark().is_some(),
        _ => false,
    }
}

/// Reads the board that starts on the current line.
pub fn read<R: BufRead>(
    scanner: &mut Scanner<R>,
    expected: Expected,
    assumed: Assumed,
) -> Result<Setup, RecordError> {
    let line = uncommented(scanner.rest());
    if let Some(size) = expected.size(line) {
        scanner.skip_line();
        let size = size.map_err(|fault| scanner.fault(fault.into()))?;
        return Ok((Some(Position::start(size, assumed.corner, assumed.opening)), String::new()));
    }
    if drawn(line, expected).is_some() {
        return Ok((Some(read_grid(scanner, expected)?), String::new()));
    }
    let setup = read_setup_for(line, None).or_else(|_| read_setup_for(line, expected.turn));
    let (start, moves) = setup.map_err(|fault| match fault {
        ParseError::NoSide => scanner.fault(Cause::NoSide),
        other => scanner.fault(other.into()),
    })?;
    let moves = moves.split(';').next().unwrap_or_default().to_owned();
    scanner.skip_line();
    Ok((start, moves))
}

/// The line as part of a drawn board, unless it is a whole position.
fn drawn(line: &str, expected: Expected) -> Option<GridLine> {
    // `x o` is a whole FEN, unless the side is known to come from elsewhere.
    let may_be_row = expected.turn.is_some() && line.split_whitespace().all(|word| word.len() == 1);
    expected.grid_line(line).filter(|_| may_be_row || read_setup_for(line, None).is_err())
}

/// Passes over line `number`, and the rest of any drawn board that it is in, which would read as a smaller one.
pub fn skip_faulty<R: BufRead>(
    scanner: &mut Scanner<R>,
    number: usize,
    expected: Expected,
) -> Result<(), RecordError> {
    if scanner.number != number {
        // The fault showed only once its entry had been read to the end.
        return Ok(());
    }
    let mut goes_on = !scanner.rest().is_empty() && !scanner.rest().contains('/');
    scanner.skip_line();
    while goes_on && scanner.fill_within(0)? {
        let Some(line) = drawn(uncommented(scanner.rest()), expected) else { break };
        goes_on = !matches!(line, GridLine::Side(_));
        scanner.skip_line();
    }
    Ok(())
}

/// Reads a last rank that the side to move follows, as in a FEN whose slashes are line breaks.
fn split_side(line: &str) -> Option<(Row, Colour)> {
    let (rank, side) = line.split(';').next()?.trim_end().split_once(char::is_whitespace)?;
    Some((Row::parse(rank).filter(|row| row.width() > 1)?, side.parse().ok()?))
}

fn read_grid<R: BufRead>(scanner: &mut Scanner<R>, expected: Expected) -> Result<Position, RecordError> {
    let (first_line, mut rows, mut side) = (scanner.number, Vec::<Row>::new(), None);
    // The empty lines between the first two rows. More than that end the board.
    let mut spacing = usize::MAX;
    loop {
        // The line that names the side may stand apart.
        let may_end = side.is_some() && !expected.is_alone;
        if !scanner.fill_within(if may_end { spacing } else { usize::MAX })? {
            break;
        }
        let (line, width) = (uncommented(scanner.rest()), rows.last().map(Row::width));
        let last_row = split_side(line).filter(|(row, _)| Some(row.width()) == width);
        let named = match (last_row, expected.grid_line(line)) {
            (Some((row, named)), _) => {
                rows.push(row);
                Some(named)
            }
            (_, Some(GridLine::Side(named))) => Some(named),
            (_, Some(GridLine::Row(row))) if width > Some(1) && row.as_side().is_some() => row.as_side(),
            (_, Some(GridLine::Row(_))) if scanner.blanks_before > spacing && !expected.is_alone => break,
            (_, Some(GridLine::Row(row))) => {
                if let [first] = &rows[..] {
                    match first.as_side().filter(|_| row.width() > 1) {
                        Some(named) => (side, rows) = (Some(named), Vec::new()),
                        None => spacing = scanner.blanks_before,
                    }
                }
                rows.push(row);
                Size::new(1, rows.len()).map_err(|_| Cause::TooManyRows.at(scanner.number))?;
                None
            }
            (_, Some(GridLine::Border)) => None,
            (_, None) if line.is_empty() || line.starts_with(';') => None,
            // A row with a typing error must not leave a smaller board behind.
            (_, None) if scanner.blanks_before == 0 && !starts_entry(line) || expected.is_alone => {
                return Err(scanner.fault(ParseError::unexpected(line, WANTED_ROW).into()));
            }
            (_, None) => break,
        };
        // A side that was named above this board is followed by that of the next.
        if named.is_some() && side.is_some() {
            break;
        }
        scanner.skip_line();
        side = side.or(named);
        if named.is_some() && !rows.is_empty() {
            break;
        }
    }
    if rows.is_empty() {
        return Err(Cause::NoBoard.at(first_line));
    }
    // A fault in the squares is told before a missing side.
    let turn = side.or(expected.turn);
    let position = grid::position(rows, turn.unwrap_or(Colour::Dark));
    let position = position.map_err(|fault| Cause::from(fault).at(first_line))?;
    turn.map(|_| position).ok_or(Cause::NoSide.at(first_line))
}

const WANTED_ROW: &str = "a rank of x, o and dots, or of B, W and O";

/// Whether a line can follow a drawn board at once.
fn starts_entry(line: &str) -> bool {
    starts_board(line, Expected::default()) || !line.starts_with('.') && token::next(line).is_ok()
}
