//! A board, its stones and the side to move.

use super::bitboard::{Bitboard, MAX_WORDS, with_words};
use super::grid::{Grid, State};
use super::symmetry::Symmetry;
use super::{Colour, DarkCorner, Move, Opening, Size, Square};

/// A board, its stones, the side to move and the opening rule.
///
/// It parses from and prints as a FEN. That leaves out the opening rule, so a parsed position has the standard one.
///
/// ```
/// use konane::rules::{Colour, Position};
///
/// let position: Position = "xo1o1 x".parse()?;
/// assert_eq!(position.to_string(), "xo.o. x");
/// let after = position.after(position.check(&"a1-e1".parse()?)?);
/// assert_eq!(after.winner(), Some(Colour::Dark));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    size: Size,
    stones: Bitboard<MAX_WORDS>,
    /// The colour of `a1`, whether or not a stone is on it.
    a1: Colour,
    turn: Colour,
    opening: Opening,
}

/// Stones that cannot stand together on a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// A stone lies beyond the edge.
    #[error("{0} is off the {1} board")]
    OffBoard(Square, Size),
    /// A stone has the other colour than its square, going by most of the stones.
    #[error("the {1} stone on {0} does not fit the checkerboard of the other stones")]
    WrongColour(Square, Colour),
}

impl Position {
    /// A full board with dark to move.
    pub fn start(size: Size, corner: DarkCorner, opening: Opening) -> Position {
        let a1 = match corner {
            DarkCorner::TopLeft if size.height().is_multiple_of(2) => Colour::Light,
            _ => Colour::Dark,
        };
        Position { size, stones: Bitboard::first(size.area()), a1, turn: Colour::Dark, opening }
    }

    /// Any stones that fit one of the two colourings, under the standard opening rule.
    pub fn new(size: Size, stones: &[(Square, Colour)], turn: Colour) -> Result<Position, PositionError> {
        if let Some(&(square, _)) = stones.iter().find(|(square, _)| !size.contains(*square)) {
            return Err(PositionError::OffBoard(square, size));
        }
        let implied_a1 =
            |&(square, colour): &(Square, Colour)| if square.parity() == 0 { colour } else { !colour };
        let for_dark = stones.iter().filter(|stone| implied_a1(stone) == Colour::Dark).count();
        let a1 = if 2 * for_dark >= stones.len() { Colour::Dark } else { Colour::Light };
        if let Some(&(square, colour)) = stones.iter().find(|stone| implied_a1(stone) != a1) {
            return Err(PositionError::WrongColour(square, colour));
        }
        let stones = stones.iter().map(|&(square, _)| size.index(square)).collect();
        Ok(Position { size, stones, a1, turn, opening: Opening::Standard })
    }

    /// The same position under another opening rule.
    #[must_use]
    pub fn with_opening(self, opening: Opening) -> Position {
        Position { opening, ..self }
    }

    /// The same stones with `turn` to move.
    #[must_use]
    pub fn with_turn(self, turn: Colour) -> Position {
        Position { turn, ..self }
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The side to move.
    pub fn turn(&self) -> Colour {
        self.turn
    }

    /// The rule for the opening removals.
    pub fn opening(&self) -> Opening {
        self.opening
    }

    /// The stone on a square, or `None` if the square is empty or off the board.
    pub fn stone(&self, square: Square) -> Option<Colour> {
        let occupied = self.size.contains(square) && self.stones.has(self.size.index(square));
        occupied.then(|| if square.parity() == 0 { self.a1 } else { !self.a1 })
    }

    /// The number of stones of both sides.
    pub fn stone_count(&self) -> usize {
        self.stones.count() as usize
    }

    /// Whether the mover has to remove a stone and cannot jump.
    pub fn is_removal_turn(&self) -> bool {
        match self.turn {
            _ if self.opening == Opening::None => false,
            Colour::Dark => self.stone_count() == self.size.area(),
            Colour::Light => self.gap().is_some_and(|gap| gap.parity() == self.parity(Colour::Dark)),
        }
    }

    /// The legal moves, sorted by their first square and then by their last.
    pub fn legal_moves(&self) -> Vec<Move> {
        with_words!(self.size, N => {
            let (grid, state) = self.unpack::<N>();
            let mut moves: Vec<_> = grid.moves(state).iter().map(|&mv| grid.to_move(state, mv)).collect();
            moves.sort_unstable();
            moves
        })
    }

    /// The winner, once the side to move has no move.
    pub fn winner(&self) -> Option<Colour> {
        let stuck = with_words!(self.size, N => {
            let (grid, state) = self.unpack::<N>();
            !grid.can_jump(state) && grid.moves(state).is_empty()
        });
        stuck.then_some(!self.turn)
    }

    /// The position as it looks on its board turned or mirrored in every way, itself first. All play alike.
    ///
    /// ```
    /// let position: konane::rules::Position = "xo. x".parse()?;
    /// assert!(position.images().any(|image| image.to_string() == ".ox x"));
    /// # Ok::<(), konane::notation::ParseError>(())
    /// ```
    pub fn images(&self) -> impl Iterator<Item = Position> {
        let (size, sides) = (self.size, [self.size.width(), self.size.height()]);
        let image = move |symmetry: Symmetry| {
            let map = |square: Square| {
                let ([file, rank], _) = symmetry.apply([square.file(), square.rank()], sides);
                Square::new(file, rank)
            };
            let stones = size.squares().filter(|&at| self.stone(at).is_some()).map(|at| size.index(map(at)));
            let a1 = if map(Square::new(0, 0)).parity() == 0 { self.a1 } else { !self.a1 };
            Position { stones: stones.collect(), a1, ..*self }
        };
        Symmetry::all().filter(move |symmetry| sides[0] == sides[1] || !symmetry.transposes()).map(image)
    }

    /// Takes the stone off `square`, or puts one there.
    pub(super) fn flip(&mut self, square: Square) {
        self.stones.flip(self.size.index(square));
    }

    /// The empty square, if there is exactly one.
    pub(crate) fn gap(&self) -> Option<Square> {
        let one_gap = self.stone_count() + 1 == self.size.area();
        one_gap.then(|| self.size.squares().find(|&square| self.stone(square).is_none())).flatten()
    }

    /// The parity of the squares that `colour` stands on.
    pub(crate) fn parity(&self, colour: Colour) -> usize {
        usize::from(colour != self.a1)
    }

    /// A position that a search reached from this one.
    pub(crate) fn with_state<const N: usize>(&self, state: State<N>) -> Position {
        let turn = if state.side == 0 { self.a1 } else { !self.a1 };
        Position { stones: state.stones.resize(), turn, ..*self }
    }

    /// The position as the searches hold it. `N` words must be enough for the board.
    pub(crate) fn unpack<const N: usize>(&self) -> (Grid<N>, State<N>) {
        (Grid::new(self.size, self.parity(Colour::Dark), self.opening), self.state())
    }

    pub(crate) fn state<const N: usize>(&self) -> State<N> {
        State { stones: self.stones.resize(), side: self.parity(self.turn) }
    }
}
