//! Games in SGF, as GoGui and gogui-twogtp save them: each move of the file is a click.

use std::io::BufRead;

use sgf_parse::go::{self, Point, Prop};
use sgf_parse::{Color, SgfNode};

use super::draft::{Assumed, Draft};
use super::error::{Cause, RecordError};
use super::scanner::Scanner;
use crate::notation::{ParseError, excerpt};
use crate::rules::{Colour, DarkCorner, Game, IllegalMove, Path, Position, Size, Square};

/// The parser nests each node in the one before it, so their number is the depth of the stack. The longest game has
/// under 2,000.
const MAX_NODES: usize = 10_000;
const MAX_BYTES: usize = 1 << 20;

pub fn starts_sgf(line: &str) -> bool {
    line.strip_prefix('(').is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with(';'))
}

/// Reads the rest of the text, which may hold several games.
pub fn read<R: BufRead>(scanner: &mut Scanner<R>, assumed: Assumed) -> Result<Vec<Draft>, RecordError> {
    let (line, mut text) = (scanner.number, String::new());
    while text.len() <= MAX_BYTES && scanner.fill()? {
        text = text + scanner.rest() + "\n";
        scanner.skip_line();
    }
    if text.len() > MAX_BYTES || text.matches(';').count() > MAX_NODES {
        return Err(Cause::LongSgf(MAX_NODES).at(line));
    }
    let games = go::parse(&text).map_err(|fault| Cause::Sgf(fault).at(line))?;
    let checked = |root| match likely_rectangle(root, assumed) {
        Some(size) => Err(Cause::Rectangle(size)),
        None => draft(root, assumed, line),
    };
    games.iter().map(|root| checked(root).map_err(|cause| cause.at(line))).collect()
}

/// A rectangle that suits a game of no given size better than the file's square does: the game is legal only there,
/// or is played to its end only there.
fn likely_rectangle(root: &SgfNode<Prop>, assumed: Assumed) -> Option<Size> {
    /// A shorter game may end on some strip by chance.
    const LEAST_PLIES: usize = 8;
    let Board { grid, size } = Board::of(root, assumed).ok()?;
    if size != grid || assumed.size == Some(grid) {
        return None;
    }
    let is_whole = |size| {
        let game = draft(root, Assumed { size: Some(size), ..assumed }, 0).ok()?.finish().ok()?.into_game();
        Some(game.position().winner().is_some() && game.moves().len() >= LEAST_PLIES)
    };
    let (side, on_square) = (usize::from(grid.width()), is_whole(grid));
    let rectangles = (2..side).rev().flat_map(|short| [Size::new(side, short), Size::new(short, side)]);
    rectangles.flatten().take_while(|_| on_square != Some(true)).find(|&size| is_whole(size) > on_square)
}

fn draft(root: &SgfNode<Prop>, assumed: Assumed, line: usize) -> Result<Draft, Cause> {
    let (mut draft, board) = (Draft::new(assumed, line), Board::of(root, assumed)?);
    let (mut stones, mut turn, mut clicks, mut winner) = (Vec::new(), Colour::Dark, Vec::new(), None);
    for property in root.main_variation().flat_map(SgfNode::properties) {
        let side = if matches!(property, Prop::B(_) | Prop::AB(_)) { Colour::Dark } else { Colour::Light };
        match property {
            Prop::B(go::Move::Move(point)) | Prop::W(go::Move::Move(point)) if !board.is_pass(*point) => {
                clicks.push((side, board.square(*point)?));
            }
            Prop::AB(_) | Prop::AW(_) | Prop::AE(_) if !clicks.is_empty() => return Err(Cause::LateSetup),
            Prop::AB(points) | Prop::AW(points) => {
                for &point in points {
                    stones.push((board.square(point)?, side));
                }
            }
            Prop::AE(_) => return Err(Cause::LateSetup),
            Prop::PL(Color::White) if clicks.is_empty() => turn = Colour::Light,
            Prop::PB(name) => draft.add_tag("Dark", &name.to_string(), line)?,
            Prop::PW(name) => draft.add_tag("Light", &name.to_string(), line)?,
            Prop::EV(name) => draft.add_tag("Event", &name.to_string(), line)?,
            Prop::DT(date) => draft.add_tag("Date", &date.to_string(), line)?,
            Prop::RE(result) => winner = result.text.split_once('+').and_then(|(side, _)| side.parse().ok()),
            Prop::Invalid(name, _) if ["B", "W", "AB", "AW", "AE", "SZ", "PL"].contains(&name.as_str()) => {
                return Err(ParseError::unexpected(&property.to_string(), "a valid property of SGF").into());
            }
            _ => {}
        }
    }
    let full = |corner| Position::start(board.size, corner, assumed.opening);
    let start = match clicks.first() {
        _ if !stones.is_empty() => {
            stones.sort_by_key(|&(square, _)| square);
            let turn = clicks.first().map_or(turn, |&(side, _)| side);
            Position::new(board.size, &stones, turn).map_err(ParseError::from)?.with_opening(assumed.opening)
        }
        Some(&(_, square)) if full(DarkCorner::BottomLeft).stone(square) == Some(Colour::Dark) => {
            full(DarkCorner::BottomLeft)
        }
        Some(_) => full(DarkCorner::TopLeft),
        None => full(assumed.corner),
    };
    draft.set_start(Some(start));
    replay(start, &clicks)?.moves().iter().try_for_each(|&played| draft.add_move(played.into(), line))?;
    draft.close(winner, line).map(|()| draft)
}

/// A click removes a stone, selects one, or lands the selected one. A jump that is half made at the end is left out.
fn replay(start: Position, clicks: &[(Colour, Square)]) -> Result<Game, Cause> {
    let (mut game, mut selected) = (Game::new(start), None);
    for &(side, square) in clicks {
        let path = match selected.take() {
            Some(stone) if game.position().stone(square).is_none() => Path::new(stone, [square]),
            _ => Path::new(square, []),
        };
        match game.expect_turn(side).and_then(|()| game.play(&path)) {
            Ok(_) => {}
            Err(IllegalMove::JumpDue(_)) => selected = Some(square),
            Err(reason) => {
                let (ply, written) = (game.moves().len() + 1, excerpt(&path.to_string()));
                return Err(Cause::Illegal { ply, written, size: start.size(), reason });
            }
        }
    }
    Ok(game)
}

/// The board, within the grid whose points the file counts from the top left.
struct Board {
    grid: Size,
    size: Size,
}

impl Board {
    fn of(root: &SgfNode<Prop>, assumed: Assumed) -> Result<Board, ParseError> {
        let (width, height) = match root.get_property("SZ") {
            Some(&Prop::SZ(sides)) => sides,
            _ => (19, 19),
        };
        let grid = Size::new(width.into(), height.into())?;
        // GoGui draws a rectangle at the bottom left of a square, and saves only the square.
        let is_drawn = |size: &Size| width == height && size.width().max(size.height()) == width;
        Ok(Board { grid, size: assumed.size.or(assumed.likely_size).filter(is_drawn).unwrap_or(grid) })
    }

    /// Old programs write a pass as `tt`.
    fn is_pass(&self, point: Point) -> bool {
        (point.x, point.y) == (19, 19) && self.grid.width().max(self.grid.height()) <= 19
    }

    fn square(&self, Point { x, y }: Point) -> Result<Square, Cause> {
        let rank = (self.grid.height() - 1).checked_sub(y).filter(|_| x < self.grid.width());
        rank.map(|rank| Square::new(x, rank)).ok_or(Cause::OffGrid(self.grid))
    }
}
