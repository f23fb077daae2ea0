//! A position with its history.

use super::{Colour, IllegalMove, Move, Path, Position};

/// A game: where it started and the moves played since.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// The position before each move.
    earlier: Vec<Position>,
    moves: Vec<Move>,
    position: Position,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Game {
        Game { earlier: Vec::new(), moves: Vec::new(), position: start }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        self.earlier.first().unwrap_or(&self.position)
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves so far, in order.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move with the position in which it was played.
    pub fn history(&self) -> impl Iterator<Item = (&Position, Move)> {
        self.earlier.iter().zip(self.moves.iter().copied())
    }

    /// Plays a move for the side to move. An illegal one changes nothing.
    pub fn play(&mut self, path: &Path) -> Result<Move, IllegalMove> {
        let legal = self.position.check(path)?;
        self.earlier.push(self.position);
        self.moves.push(legal);
        self.position = self.position.after(legal);
        Ok(legal)
    }

    /// Checks that it is `colour`'s turn. In a finished game the error says that it is over.
    pub fn expect_turn(&self, colour: Colour) -> Result<(), IllegalMove> {
        match self.position.turn() {
            turn if turn == colour => Ok(()),
            turn => Err(self.position.winner().map_or(IllegalMove::NotYourTurn(turn), IllegalMove::GameOver)),
        }
    }

    /// Takes back the last move and returns it, or returns `None` at the start.
    pub fn undo(&mut self) -> Option<Move> {
        self.position = self.earlier.pop()?;
        self.moves.pop()
    }
}
