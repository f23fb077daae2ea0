//! The images of positions, moves and games on a board that is reflected or turned.

use super::symmetry::Symmetry;
use super::{Game, Move, Position, Size, Square};

/// One way to reflect or turn a board onto itself.
///
/// ```
/// use konane::rules::{Mirror, Position};
///
/// let position: Position = "xo. x".parse()?;
/// let mirror = Mirror::of_files(position.size());
/// assert_eq!(mirror.position(&position).to_string(), ".ox x");
/// assert_eq!(mirror.of_move(position.legal_moves()[0]).to_string(), "c1-a1");
/// # Ok::<(), konane::notation::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mirror {
    size: Size,
    /// Among [`Position::images`].
    pub(crate) index: usize,
}

impl Mirror {
    /// The one that changes nothing.
    pub fn identity(size: Size) -> Mirror {
        Mirror { size, index: 0 }
    }

    /// The one that swaps left and right.
    pub fn of_files(size: Size) -> Mirror {
        Mirror { size, index: 1 }
    }

    /// The one that swaps top and bottom.
    pub fn of_ranks(size: Size) -> Mirror {
        Mirror { size, index: 2 }
    }

    pub(crate) fn all(size: Size) -> impl Iterator<Item = Mirror> {
        (0..if size.width() == size.height() { 8 } else { 4 }).map(move |index| Mirror { size, index })
    }

    /// The mirror that undoes this one.
    #[must_use]
    pub fn reversed(self) -> Mirror {
        let undoes = |back: &Mirror| self.size.squares().all(|at| back.square(self.square(at)) == at);
        Mirror::all(self.size).find(undoes).expect("symmetries make a group")
    }

    /// The image of a position, which must be on its board.
    pub fn position(self, position: &Position) -> Position {
        position.images().nth(self.index).expect("the board has this image")
    }

    /// The image of a move.
    pub fn of_move(self, mv: Move) -> Move {
        Move::new(self.square(mv.from()), self.square(mv.to()))
    }

    /// The image of a game.
    pub fn game(self, game: &Game) -> Game {
        let mut image = Game::new(self.position(game.start()));
        self.catch_up(&mut image, game);
        image
    }

    /// Plays in `image`, which is that of an earlier stage of `game`, the images of the moves since.
    pub fn catch_up(self, image: &mut Game, game: &Game) {
        for &mv in &game.moves()[image.moves().len()..] {
            image.play(&self.of_move(mv).into()).expect("the rules are the same in every direction");
        }
    }

    fn square(self, square: Square) -> Square {
        let symmetry = Symmetry::all().nth(self.index).expect("each image has its symmetry");
        let ([file, rank], _) =
            symmetry.apply([square.file(), square.rank()], [self.size.width(), self.size.height()]);
        Square::new(file, rank)
    }
}
