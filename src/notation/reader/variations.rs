//! The moves of a record's variations, which are kept as text and so have not been checked.

use super::scanner::Scanner;
use super::token::Token;
use crate::notation::Record;
use crate::rules::{Game, Move};

/// Each is held as a whole game while it is read, and 2 MiB of notes could open a million.
const MOST_VARIATIONS: usize = 1000;

/// Moves that follow the first `ply` of a game, in place of its own.
pub struct SideLine {
    pub ply: usize,
    pub moves: Vec<Move>,
}

/// A variation whose closing bracket is still to come.
struct Open {
    game: Game,
    /// All its moves so far were legal.
    is_sound: bool,
    /// How many variations opened before it.
    number: usize,
}

impl Record {
    /// The variations, nested ones too, each from where it leaves the game and as far as it is legal. One that only
    /// starts another is left out.
    pub(crate) fn side_lines(&self) -> Vec<SideLine> {
        let mut lines: Vec<Vec<Move>> = Vec::new();
        let mut game = self.game.clone();
        while game.undo().is_some() {}
        for (plies, note) in self.notes.among_moves() {
            for &played in self.game.moves().iter().take(plies).skip(game.moves().len()) {
                game.play(&played.into()).expect("the game's own moves are legal");
            }
            read(note, &game, &mut lines);
        }
        let mut kept = vec![self.game.moves()];
        for line in &lines {
            if !kept.iter().any(|known| known.starts_with(line)) {
                kept.retain(|known| *known == self.game.moves() || !line.starts_with(known));
                kept.push(line);
            }
        }
        let parted = |line: &&[Move]| {
            let ply = line.iter().zip(self.game.moves()).take_while(|(one, other)| one == other).count();
            SideLine { ply, moves: line[ply..].to_vec() }
        };
        kept[1..].iter().map(parted).collect()
    }
}

/// Adds all the moves from the start of each variation in a `note`, which follows the last move of `game`.
fn read(note: &str, game: &Game, lines: &mut Vec<Vec<Move>>) -> Option<()> {
    let (mut scanner, mut open) = (Scanner::new(note.as_bytes()), Vec::<Open>::new());
    while scanner.fill().ok()? {
        match scanner.token().ok()? {
            Token::OpenComment => scanner.finish_comment().ok()?,
            Token::OpenVariation if lines.len() == MOST_VARIATIONS => break,
            Token::OpenVariation => {
                let (parent, is_sound) =
                    open.last().map_or((game, true), |outer| (&outer.game, outer.is_sound));
                let mut line = Open { game: parent.clone(), is_sound, number: lines.len() };
                // A variation stands in place of the move before it.
                line.game.undo();
                open.push(line);
                lines.push(Vec::new());
            }
            Token::Move(path) => {
                let line = open.last_mut()?;
                line.is_sound = line.is_sound && line.game.play(&path).is_ok();
                if line.is_sound {
                    lines[line.number] = line.game.moves().to_vec();
                }
            }
            Token::CloseVariation => drop(open.pop()),
            _ => {}
        }
    }
    Some(())
}
