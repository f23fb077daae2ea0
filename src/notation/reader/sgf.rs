//! Games in SGF, as GoGui and gogui-twogtp save them: each move of the file is a click.

use std::collections::BTreeMap;
use std::io::BufRead;

use super::draft::{Assumed, Draft};
use super::error::{Cause, RecordError};
use super::scanner::Scanner;
use super::sgf_syntax::{self, MAX_NODES, MainLine};
use crate::notation::{ParseError, excerpt};
use crate::rules::{Colour, DarkCorner, Game, IllegalMove, Path, Position, Size, Square};

pub fn starts_sgf(line: &str) -> bool {
    line.strip_prefix('(').is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with(';'))
}

/// Reads the rest of the text, which may hold several games.
pub fn read<R: BufRead>(
    scanner: &mut Scanner<R>,
    assumed: Assumed,
) -> Result<Vec<Result<Draft, RecordError>>, RecordError> {
    let line = scanner.number;
    scanner.skip_line();
    let rest = scanner.lines.take_rest().map_err(|error| Cause::Io(error).at(line))?;
    let (bytes, is_utf8) = rest.ok_or(Cause::LongSgf(MAX_NODES).at(line))?;
    let games = sgf_syntax::main_lines(&bytes, is_utf8).map_err(|cause| cause.at(line))?;
    let checked = |root| match likely_rectangle(root, assumed) {
        Some(size) => Err(Cause::Rectangle(size)),
        None => draft(root, assumed, line),
    };
    Ok(games.iter().map(|root| checked(root).map_err(|cause| cause.at(line))).collect())
}

/// A rectangle that suits a game of no given size better than the file's square does: the game is legal only there,
/// or is played to its end only there.
fn likely_rectangle(root: &MainLine, assumed: Assumed) -> Option<Size> {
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
    let clicks = root.values.iter().filter(|(name, _)| ["B", "W"].contains(name)).count();
    if on_square.is_some() && clicks < LEAST_PLIES {
        return None;
    }
    let rectangles = (2..side).rev().flat_map(|short| [Size::new(side, short), Size::new(short, side)]);
    rectangles.flatten().take_while(|_| on_square != Some(true)).find(|&size| is_whole(size) > on_square)
}

fn draft(root: &MainLine, assumed: Assumed, line: usize) -> Result<Draft, Cause> {
    let (mut draft, board) = (Draft::new(assumed, line), Board::of(root, assumed)?);
    let (mut setup, mut turn, mut clicks, mut result) =
        (Setup::default(), Colour::Dark, Vec::new(), String::new());
    for &(name, value) in &root.values {
        let text = root.text(value)?;
        let (side, word) = (if name.ends_with('B') { Colour::Dark } else { Colour::Light }, text.trim());
        match name {
            "B" | "W" if board.is_pass(word) => {}
            "B" | "W" => clicks.push((side, board.square(word).ok_or_else(|| invalid(name, word))??)),
            "AB" | "AW" | "AE" if word.is_empty() => {}
            "AB" | "AW" | "AE" if !clicks.is_empty() => return Err(Cause::LateSetup),
            "AB" | "AW" | "AE" => {
                let (first, last) = word.split_once(':').unwrap_or((word, word));
                let corner = |point| board.square(point).ok_or_else(|| invalid(name, word))?;
                setup.fill(corner(first)?, corner(last)?, (name != "AE").then_some(side));
            }
            "PL" if clicks.is_empty() => turn = word.parse().map_err(|_| invalid(name, word))?,
            "GM" if word != "1" => return Err(Cause::Sgf(format!("GM[{}] is another game", excerpt(word)))),
            "PB" => draft.add_tag("Dark", &text, line)?,
            "PW" => draft.add_tag("Light", &text, line)?,
            "EV" => draft.add_tag("Event", &text, line)?,
            "DT" => draft.add_tag("Date", &text, line)?,
            "RE" => result = word.to_ascii_lowercase(),
            _ => {}
        }
    }
    let start = setup.position(board.size, assumed, turn, clicks.first().copied())?;
    let game = replay(start, &clicks)?;
    draft.set_start(Some(start));
    game.moves().iter().try_for_each(|&played| draft.add_move(played.into(), line))?;
    // `0`, `Draw`, `Void` and `?` name no winner, and a score gives no reason.
    let (winner, reason) = result.split_once('+').unwrap_or_default();
    let termination = match reason.trim() {
        "r" | "resign" => Some("resignation"),
        "t" | "time" => Some("time"),
        "f" | "forfeit" => Some("forfeit"),
        _ => None,
    };
    let winner = winner.trim().parse().ok();
    // GTP has an engine resign once it has no move.
    if let Some(termination) = termination.filter(|_| winner.is_some() && game.position().winner().is_none())
    {
        draft.add_tag("Termination", termination, line)?;
    }
    draft.note_damage(line);
    draft.close(winner, line).map(|()| draft)
}

fn invalid(name: &str, value: &str) -> Cause {
    ParseError::unexpected(&format!("{name}[{value}]"), "a valid property of SGF").into()
}

/// What `AB`, `AW` and `AE` have made of the squares before the first move.
#[derive(Default)]
struct Setup {
    squares: BTreeMap<Square, Option<Colour>>,
    /// Stones are added to an empty board. A file that adds none can only mean the full one.
    has_added: bool,
}

impl Setup {
    fn fill(&mut self, one: Square, other: Square, stone: Option<Colour>) {
        let span = |of: fn(Square) -> u8| of(one).min(of(other))..=of(one).max(of(other));
        for file in span(Square::file) {
            self.squares.extend(span(Square::rank).map(|rank| (Square::new(file, rank), stone)));
        }
        self.has_added |= stone.is_some();
    }

    /// The first click shows whose turn it is, and the colouring of a full board.
    fn position(
        mut self,
        size: Size,
        assumed: Assumed,
        turn: Colour,
        click: Option<(Colour, Square)>,
    ) -> Result<Position, ParseError> {
        let full = |corner| Position::start(size, corner, assumed.opening);
        let full = full(match click {
            Some((side, square)) if full(DarkCorner::BottomLeft).stone(square) == Some(side) => {
                DarkCorner::BottomLeft
            }
            Some(_) => DarkCorner::TopLeft,
            None => assumed.corner,
        });
        if self.squares.is_empty() {
            return Ok(full);
        }
        let squares =
            (0..size.width()).flat_map(|file| (0..size.height()).map(move |rank| Square::new(file, rank)));
        for square in squares.filter(|_| !self.has_added) {
            self.squares.entry(square).or_insert(full.stone(square));
        }
        let stones: Vec<_> =
            self.squares.into_iter().filter_map(|(square, stone)| Some((square, stone?))).collect();
        Ok(Position::new(size, &stones, click.map_or(turn, |(side, _)| side))?.with_opening(assumed.opening))
    }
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
    fn of(root: &MainLine, assumed: Assumed) -> Result<Board, Cause> {
        let text = root
            .values
            .iter()
            .find(|(name, _)| *name == "SZ")
            .map_or(Ok("19".into()), |(_, value)| root.text(value))?;
        let (width, height) = text.split_once(':').unwrap_or((&text, &text));
        let side = |side: &str| side.trim().parse().map_err(|_| invalid("SZ", &text));
        let grid = Size::new(side(width)?, side(height)?).map_err(ParseError::from)?;
        let (width, height) = (grid.width(), grid.height());
        // GoGui draws a rectangle at the bottom left of a square, and saves only the square.
        let is_drawn = |size: &Size| width == height && size.width().max(size.height()) == width;
        Ok(Board { grid, size: assumed.size.or(assumed.likely_size).filter(is_drawn).unwrap_or(grid) })
    }

    /// Old programs write a pass as `tt`.
    fn is_pass(&self, point: &str) -> bool {
        point.is_empty() || point == "tt" && self.grid.width().max(self.grid.height()) <= 19
    }

    /// `None` unless the text is a point. Capitals stand for the lines past the 26th, which no board has.
    fn square(&self, point: &str) -> Option<Result<Square, Cause>> {
        let letters = <[u8; 2]>::try_from(point.as_bytes())
            .ok()
            .filter(|letters| letters.iter().all(u8::is_ascii_alphabetic))?;
        let [x, y] = letters.map(|letter| letter.wrapping_sub(b'a'));
        let rank = (self.grid.height() - 1).checked_sub(y).filter(|_| x < self.grid.width());
        Some(rank.map(|rank| Square::new(x, rank)).ok_or(Cause::OffGrid(self.grid)))
    }
}
