//! GoGui's rules extension: its questions about the board, and its names for squares.

use std::collections::BTreeSet;

use super::failure::Failure;
use crate::coach::Concession;
use crate::protocol::text::joined;
use crate::rules::{Colour, Move, Position, Size, Square};

/// GoGui's files.
const FILES: &[u8; 25] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";
const LANDING_COLOUR: &str = "#40c040";
/// The entries of GoGui's analysis window, as `kind/label/command`.
pub const ANALYZE_COMMANDS: &str = "string/Hint/hint
string/Score every move/analyze all
string/Solve, for up to 10 s/solve 10000
string/Last search/lastsearch
string/Position as FEN/getboard";

/// The selected stone and its landings.
pub fn marks(position: &Position, selected: Option<Square>) -> String {
    let Some(stone) = selected else { return "CLEAR".into() };
    let jumps = position.legal_moves().into_iter().filter(|jump| jump.from() == stone);
    let landings = joined(jumps.map(|jump| vertex(jump.to())), " ");
    format!("COLOR {LANDING_COLOUR} {landings}\nSQUARE {}", vertex(stone))
}

pub fn clickable(position: &Position, selected: Option<Square>) -> String {
    let click = |legal: Move| if Some(legal.from()) == selected { legal.to() } else { legal.from() };
    let squares: BTreeSet<_> = position.legal_moves().into_iter().map(click).collect();
    joined(squares.into_iter().map(vertex), " ")
}

pub fn result(position: &Position, concession: Option<Concession>) -> String {
    let ending = |(winner, deed)| format!("{} wins: {} {deed}.", name(winner), name(!winner));
    let on_board = position.winner().map(|winner| (winner, "has no move"));
    let conceded = concession.map(|Concession { winner, deed, .. }| (winner, deed));
    on_board.or(conceded).map_or("The game is not over.".into(), ending)
}

/// The side of the square board that GoGui draws.
pub fn longer_side(size: Size) -> u8 {
    size.width().max(size.height())
}

/// GoGui's name for a square on the board.
pub fn vertex(square: Square) -> String {
    format!("{}{}", char::from(FILES[usize::from(square.file())]), square.rank() + 1)
}

/// The square that GoGui means by a name that was read in native notation.
pub fn square(written: Square) -> Result<Square, Failure> {
    let file = FILES.iter().position(|&letter| letter - b'A' == written.file()).ok_or(Failure::FileI)?;
    Ok(Square::new(file as u8, written.rank()))
}

/// A board with just these stones, and dark to move.
pub fn position(size: Size, stones: &[(Colour, Square)]) -> Result<Position, Failure> {
    let stones = stones.iter().map(|&(side, written)| Ok((square(written)?, side)));
    let stones = stones.collect::<Result<Vec<_>, Failure>>()?;
    Position::new(size, &stones, Colour::Dark).map_err(|cause| Failure::Syntax(cause.to_string()))
}

pub fn name(side: Colour) -> &'static str {
    match side {
        Colour::Dark => "Black",
        Colour::Light => "White",
    }
}

pub fn board(position: &Position) -> String {
    let side = longer_side(position.size());
    let point = |square| match position.stone(square) {
        Some(Colour::Dark) => 'X',
        Some(Colour::Light) => 'O',
        None if position.size().contains(square) => '.',
        None => '?',
    };
    joined(
        (0..side).rev().map(|rank| joined((0..side).map(|file| point(Square::new(file, rank))), " ")),
        "\n",
    )
}
