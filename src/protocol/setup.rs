//! Games that are given as a start and a list of moves.

use crate::engine::Options;
use crate::notation::{excerpt, read_moves};
use crate::rules::{Game, Position};

/// The game after `moves`, from `start` or else from the full board.
pub fn game(start: Option<Position>, moves: &str, options: &Options) -> Result<Game, String> {
    let start = start.map_or(options.start_position(), |start| start.with_opening(options.opening));
    play_on(Game::new(start), moves)
}

pub fn play_on(mut game: Game, moves: &str) -> Result<Game, String> {
    for (path, number) in read_moves(moves).zip(1..) {
        let path = path.map_err(|error| format!("syntax error: move {number}: {error}"))?;
        game.play(&path).map_err(|cause| {
            format!("illegal move: move {number}, {}: {cause}", excerpt(&path.to_string()))
        })?;
    }
    Ok(game)
}
