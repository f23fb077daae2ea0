//! `konane::rules`.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;

use konane::rules::{
    Colour, DarkCorner, Game, IllegalMove, Move, Opening, Path, Position, PositionError, Size, SizeError,
    Square,
};

use crate::{Outcome, implements};

#[test]
fn traits() {
    implements!(Colour, DarkCorner, Move, Opening, Position, Size, Square: Copy + Debug + Eq + Hash);
    implements!(Colour: std::ops::Not<Output = Colour>);
    implements!(DarkCorner, Opening, Size: Default);
    implements!(Move, Square: Ord);
    implements!(Path: Clone + Debug + Eq + Hash + From<Move>);
    implements!(Game: Clone + Debug + Eq);
    implements!(IllegalMove, PositionError, SizeError: Clone + Eq + Error);
}

#[test]
fn signatures() {
    let _: fn(u8, u8) -> Square = Square::new;
    let _: [fn(Square) -> u8; 2] = [Square::file, Square::rank];

    let _: fn(usize, usize) -> Result<Size, SizeError> = Size::new;
    let _: [fn(Size) -> u8; 2] = [Size::width, Size::height];
    let _: fn(Size) -> usize = Size::area;
    let _: fn(Size, Square) -> bool = Size::contains;

    let _: [fn(Move) -> Square; 2] = [Move::from, Move::to];
    let _: fn(Move) -> bool = Move::is_removal;
    let _: fn(&Path) -> Square = Path::start;
    let _: fn(&Path) -> &[Square] = Path::landings;

    let _: fn(Size, DarkCorner, Opening) -> Position = Position::start;
    let _: fn(Size, &[(Square, Colour)], Colour) -> Result<Position, PositionError> = Position::new;
    let _: fn(Position, Opening) -> Position = Position::with_opening;
    let _: fn(Position, Colour) -> Position = Position::with_turn;
    let _: fn(&Position) -> Size = Position::size;
    let _: fn(&Position) -> Colour = Position::turn;
    let _: fn(&Position) -> Opening = Position::opening;
    let _: fn(&Position, Square) -> Option<Colour> = Position::stone;
    let _: fn(&Position) -> usize = Position::stone_count;
    let _: fn(&Position) -> bool = Position::is_removal_turn;
    let _: fn(&Position) -> Vec<Move> = Position::legal_moves;
    let _: fn(&Position) -> Option<Colour> = Position::winner;
    let _: fn(&Position, &Path) -> Result<Move, IllegalMove> = Position::check;
    let _: fn(&Position, Move) -> Position = Position::after;
    let _: fn(&Position, u32) -> u64 = Position::perft;

    let _: fn(Position) -> Game = Game::new;
    let _: [fn(&Game) -> &Position; 2] = [Game::start, Game::position];
    let _: fn(&Game) -> &[Move] = Game::moves;
    let _: fn(&mut Game, &Path) -> Result<Move, IllegalMove> = Game::play;
    let _: fn(&Game, Colour) -> Result<(), IllegalMove> = Game::expect_turn;
    let _: fn(&mut Game) -> Option<Move> = Game::undo;
}

#[test]
fn variants() {
    use IllegalMove::*;

    // A user may match these two with no wildcard.
    let (Colour::Dark | Colour::Light) = Colour::Dark;
    let (DarkCorner::BottomLeft | DarkCorner::TopLeft) = DarkCorner::default();
    let _: [Opening; 3] = [Opening::Standard, Opening::Centre, Opening::Any];

    let _: fn(Square, Size) -> PositionError = PositionError::OffBoard;
    let _: fn(Square, Colour) -> PositionError = PositionError::WrongColour;

    let _: [fn(Colour) -> IllegalMove; 3] = [GameOver, NotYourTurn, RemovalDue];
    let _: [fn(Square) -> IllegalMove; 7] =
        [NoStone, JumpDue, NotCornerOrCentre, NotCentre, Turns, NothingToJump, LandingOccupied];
    let _: [fn(Square, Square) -> IllegalMove; 3] = [NotNextToGap, Diagonal, WrongDistance];
    let _: fn(Square, Size) -> IllegalMove = OffBoard;
    let _: fn(Square, Colour) -> IllegalMove = NotYourStone;
}

#[test]
fn constants_and_iterators() -> Outcome {
    const MAX_SIDE: u8 = Size::MAX_SIDE;
    const A1: Square = Square::new(0, 0);
    const fn is_on(size: Size, square: Square) -> bool {
        size.area() > 0
            && size.contains(square)
            && square.file() < size.width()
            && square.rank() < size.height()
    }
    let size = Size::new(3, 1)?;
    assert!(MAX_SIDE == 25 && is_on(size, A1));

    let [a1, b1, c1]: [Square; 3] = size.squares().collect::<Vec<_>>()[..].try_into()?;
    let start = Position::new(size, &[(a1, Colour::Dark), (b1, Colour::Light)], Colour::Dark)?;
    let mut game = Game::new(start);
    let jump = game.play(&Path::new(a1, [c1]))?;
    assert!(jump.stops().eq([a1, c1]) && jump.captures().eq([b1]));
    assert!(game.history().eq([(&start, jump)]));
    Ok(())
}
