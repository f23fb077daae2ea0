//! Moves made by clicks: one for a removal, and for a jump the stone and then its last landing.

use super::failure::Failure;
use crate::rules::{Game, IllegalMove, Move, Path, Square};

/// The clicks of a game that only selected a stone. The others are the game's moves.
#[derive(Debug, Default)]
pub struct Clicks(Vec<Selection>);

#[derive(Clone, Copy, Debug)]
struct Selection {
    /// The number of moves before it.
    ply: usize,
    stone: Square,
    /// The landing, if the engine made this click.
    planned: Option<Square>,
}

impl Clicks {
    /// The stone of a half-made jump.
    pub fn selected(&self, game: &Game) -> Option<Square> {
        self.current(game).map(|selection| selection.stone)
    }

    /// The landing that the engine had in mind when it selected the stone.
    pub fn planned(&self, game: &Game) -> Option<Square> {
        self.current(game)?.planned
    }

    /// Removes a stone, selects one, or lands the selected one.
    pub fn click(&mut self, game: &mut Game, square: Square) -> Result<(), Failure> {
        let (position, selected) = (*game.position(), self.selected(game));
        let path = match selected {
            Some(stone) if position.stone(square).is_none() => Path::new(stone, [square]),
            _ => Path::new(square, []),
        };
        match game.play(&path) {
            Ok(_) => Ok(()),
            Err(IllegalMove::JumpDue(_)) if selected == Some(square) => Err(Failure::Selected(square)),
            Err(IllegalMove::JumpDue(_))
                if position.legal_moves().iter().any(|jump| jump.from() == square) =>
            {
                self.0.push(Selection { ply: game.moves().len(), stone: square, planned: None });
                Ok(())
            }
            Err(IllegalMove::JumpDue(_)) => Err(Failure::Stuck(square)),
            Err(illegal) => Err(illegal.into()),
        }
    }

    /// Makes the first click of a jump, and keeps its landing for the second.
    pub fn begin(&mut self, game: &Game, jump: Move) {
        self.0.push(Selection { ply: game.moves().len(), stone: jump.from(), planned: Some(jump.to()) });
    }

    /// Plays a whole move, in place of any half-made one.
    pub fn play(&mut self, game: &mut Game, path: &Path) -> Result<(), IllegalMove> {
        let ply = game.moves().len();
        game.play(path)?;
        self.0.truncate(self.0.partition_point(|selection| selection.ply < ply));
        Ok(())
    }

    /// Takes back one click. A jump that was played whole counts as two.
    pub fn undo(&mut self, game: &mut Game) -> Result<(), Failure> {
        if self.current(game).is_some() {
            self.0.pop();
            return Ok(());
        }
        let undone = game.undo().ok_or(Failure::NothingToUndo)?;
        if !undone.is_removal() && self.current(game).is_none() {
            self.0.push(Selection { ply: game.moves().len(), stone: undone.from(), planned: None });
        }
        // The limits or the options may change before the engine is asked again.
        self.0.last_mut().into_iter().for_each(|selection| selection.planned = None);
        Ok(())
    }

    fn current(&self, game: &Game) -> Option<&Selection> {
        self.0.last().filter(|selection| selection.ply == game.moves().len())
    }
}
