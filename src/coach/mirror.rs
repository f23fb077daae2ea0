//! The evaluation and the order of moves differ between mirror images. So the coach looks at one image of a game,
//! the same for all of them, and turns its findings back.

use crate::rules::symmetry::Symmetry;
use crate::rules::{Colour, Game, Move, Position, Size, Square};

/// One way to reflect or turn a board.
#[derive(Clone, Copy)]
pub struct Mirror {
    size: Size,
    /// Among [`Position::images`].
    index: usize,
}

impl Mirror {
    /// The mirror in which all images of this run of positions look the same.
    pub fn canonical(start: &Position, later: impl IntoIterator<Item = Position>) -> Mirror {
        let mut mirrors: Vec<_> =
            (0..start.images().count()).map(|index| Mirror { size: start.size(), index }).collect();
        for position in std::iter::once(*start).chain(later) {
            let keys: Vec<_> =
                position.images().map(|image| (image.parity(Colour::Dark), image.to_string())).collect();
            let least = mirrors.iter().map(|mirror| &keys[mirror.index]).min();
            mirrors.retain(|mirror| Some(&keys[mirror.index]) == least);
        }
        mirrors[0]
    }

    /// The mirror that undoes this one.
    pub fn reversed(self) -> Mirror {
        let undoes = |back: &Mirror| self.size.squares().all(|at| back.square(self.square(at)) == at);
        (0..).map(|index| Mirror { index, ..self }).find(undoes).expect("symmetries make a group")
    }

    pub fn position(self, position: &Position) -> Position {
        position.images().nth(self.index).expect("the board has this image")
    }

    pub fn of_move(self, mv: Move) -> Move {
        Move::new(self.square(mv.from()), self.square(mv.to()))
    }

    pub fn game(self, game: &Game) -> Game {
        let mut image = Game::new(self.position(game.start()));
        for &mv in game.moves() {
            image.play(&self.of_move(mv).into()).expect("the rules are the same in every direction");
        }
        image
    }

    fn square(self, square: Square) -> Square {
        let symmetry = Symmetry::all().nth(self.index).expect("each image has its symmetry");
        let ([file, rank], _) =
            symmetry.apply([square.file(), square.rank()], [self.size.width(), self.size.height()]);
        Square::new(file, rank)
    }
}

/// Whether two moves lead to the same position, or to mirror images.
pub fn are_alike(position: &Position, one: Move, other: Move) -> bool {
    let reached = position.after(other);
    position.after(one).images().any(|image| image == reached)
}
