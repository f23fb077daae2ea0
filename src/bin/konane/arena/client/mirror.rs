//! The board as an entrant sees it, if it expects the other colouring than the game has.

use konane::rules::{DarkCorner, Game, Move, Path, Position, Size, Square};

/// It is its own inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirror {
    None,
    Ranks(Size),
    Files(Size),
}

impl Mirror {
    /// The one that makes `corner` dark. Only a side of even length changes the colouring when it is turned round.
    pub fn for_corner(corner: Option<DarkCorner>, position: &Position) -> Mirror {
        let size = position.size();
        let wanted = corner.map(|corner| Position::start(size, corner, position.opening()));
        let has_other_colouring = |wanted: &Position| {
            size.squares().any(|at| position.stone(at).is_some_and(|stone| wanted.stone(at) != Some(stone)))
        };
        match wanted.filter(has_other_colouring) {
            Some(_) if size.height().is_multiple_of(2) => Mirror::Ranks(size),
            Some(_) if size.width().is_multiple_of(2) => Mirror::Files(size),
            _ => Mirror::None,
        }
    }

    pub fn of_move(self, played: Move) -> Path {
        Path::new(self.of_square(played.from()), played.stops().skip(1).map(|at| self.of_square(at)))
    }

    /// Plays the moves of `game` that its image lacks.
    pub fn follow(self, game: &Game, image: &mut Game) {
        for &played in &game.moves()[image.moves().len()..] {
            image.play(&self.of_move(played)).expect("the rules are symmetric");
        }
    }

    pub fn of_game(self, game: &Game) -> Game {
        let start = game.start();
        let stone = |square| Some((self.of_square(square), start.stone(square)?));
        let stones: Vec<_> = start.size().squares().filter_map(stone).collect();
        let mirrored =
            Position::new(start.size(), &stones, start.turn()).expect("it is still a checkerboard");
        let mut image = Game::new(mirrored.with_opening(start.opening()));
        self.follow(game, &mut image);
        image
    }

    fn of_square(self, square: Square) -> Square {
        match self {
            Mirror::None => square,
            Mirror::Ranks(size) => Square::new(square.file(), size.height() - 1 - square.rank()),
            Mirror::Files(size) => Square::new(size.width() - 1 - square.file(), square.rank()),
        }
    }
}
