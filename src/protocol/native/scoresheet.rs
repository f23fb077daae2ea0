//! The whole game, of which the engine's is the part up to the current ply.

use super::failure::Failure;
use crate::notation::Record;
use crate::rules::{Colour, Game, IllegalMove, Move, Path};

/// The tag that says how a game ended.
pub const TERMINATION: &str = "Termination";

#[derive(Default)]
pub struct Scoresheet {
    /// Those after the current ply too.
    moves: Vec<Move>,
    /// The record that the game came from, whose tags and notes are kept.
    source: Option<Record>,
    /// The tags that the client has set.
    tags: Vec<(String, String)>,
    /// A side that has lost while it had a move, and the termination.
    loser: Option<(Colour, &'static str)>,
}

impl Scoresheet {
    pub fn of(record: Record) -> Scoresheet {
        Scoresheet { moves: record.game().moves().to_vec(), source: Some(record), ..Scoresheet::default() }
    }

    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    /// Notes the moves that have been played in `game`. One that leaves the sheet replaces the rest.
    pub fn follow(&mut self, game: &Game) {
        if !self.moves.starts_with(game.moves()) {
            self.end_at(game);
        }
    }

    /// Drops the moves after those of `game`, and the result.
    pub fn end_at(&mut self, game: &Game) {
        (self.moves, self.loser) = (game.moves().to_vec(), None);
        // A result on the board holds again if the same moves are played. Any other is withdrawn for good.
        if let Some(source) =
            self.source.as_mut().filter(|source| source.game().position().winner().is_none())
        {
            *source = source.reopened(source.game());
        }
    }

    /// Brings `game` to the position after `ply` moves.
    pub fn go_to(&self, game: &mut Game, ply: usize) -> Result<(), Failure> {
        let moves = self.moves.get(..ply).ok_or(Failure::NoSuchPly { wanted: ply, last: self.plies() })?;
        while game.moves().len() > ply {
            game.undo();
        }
        for &next in &moves[game.moves().len()..] {
            game.play(&next.into())?;
        }
        Ok(())
    }

    /// Ends the game at the current ply of `game`.
    pub fn concede(&mut self, game: &Game, loser: Colour, reason: &'static str) -> Result<(), Failure> {
        game.position().winner().map_or(Ok(()), |winner| Err(IllegalMove::GameOver(winner)))?;
        self.end_at(game);
        self.loser = Some((loser, reason));
        Ok(())
    }

    /// Notes other moves from the current ply of `game`. The game and its result stay.
    pub fn add_variation(&mut self, game: &Game, paths: &[Path]) -> Result<(), Failure> {
        let (mut record, mut line) = (self.record(game)?, game.clone());
        paths.iter().try_for_each(|path| line.play(path).map(drop))?;
        record.add_variation(&line, game.moves().len());
        self.source = Some(record);
        Ok(())
    }

    pub fn set_tag(&mut self, game: &Game, name: String, value: String) -> Result<(), Failure> {
        self.record(game)?.set_tag(&name, &value).map_err(|error| Failure::Syntax(error.to_string()))?;
        self.tags.retain(|(known, _)| !known.eq_ignore_ascii_case(&name));
        self.tags.push((name, value));
        Ok(())
    }

    /// The whole game, with its tags, its notes and its result.
    pub fn record(&self, game: &Game) -> Result<Record, Failure> {
        let mut whole = game.clone();
        self.go_to(&mut whole, self.plies())?;
        let mut record = match &self.source {
            Some(source) => source.continued(&whole),
            None => Record::new(whole),
        };
        let tags = self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in tags.chain(self.loser.map(|(_, reason)| (TERMINATION, reason))) {
            // Only a record with all the tags that it can hold refuses one.
            record.set_tag(name, value).ok();
        }
        self.loser.inspect(|&(loser, _)| record.concede(loser));
        Ok(record)
    }
}
