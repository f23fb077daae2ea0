//! The comments, marks and variations of a game, and the moves written with them.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use crate::rules::{Colour, Game};

const LINE_WIDTH: usize = 80;

/// Each note is text as it was written. It starts with a blank, unless it is a mark such as `?!`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// What stands before and among the tags.
    pub heading: String,
    /// By the number of moves before each.
    among_moves: BTreeMap<usize, String>,
    /// What follows the result.
    pub ending: String,
}

impl Notes {
    pub fn add(&mut self, plies: usize, note: &str) {
        if !note.is_empty() {
            *self.among_moves.entry(plies).or_default() += note;
        }
    }

    /// Each with the number of moves before it, in order.
    pub fn among_moves(&self) -> impl Iterator<Item = (usize, &str)> {
        self.among_moves.iter().map(|(&plies, note)| (plies, note.as_str()))
    }

    /// Whether `text` has every word of the notes. Move numbers and brackets change as moves are taken back.
    pub fn are_all_in(&self, text: &str) -> bool {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|c: char| !c.is_alphanumeric() && !"-$".contains(c))
                .filter(|word| word.parse::<u32>().is_err())
        }
        let kept: std::collections::HashSet<_> = words(text).collect();
        let mut notes = self.among_moves.values().chain([&self.heading, &self.ending]);
        notes.all(|note| words(note).all(|word| word.is_empty() || kept.contains(word)))
    }

    /// The notes of `old`, for a game that has the same start. If moves with notes have been taken back, they become
    /// a variation.
    pub fn carried_over(&self, old: &Game, new: &Game) -> Notes {
        let shared = old.moves().iter().zip(new.moves()).take_while(|(old, new)| old == new).count();
        let mut notes = self.clone();
        let dropped = notes.among_moves.split_off(&(shared + 1));
        if !dropped.is_empty() {
            notes.add_variation(new, shared, old, &Notes { among_moves: dropped, ..Notes::default() });
        }
        notes
    }

    /// Adds `line` with its `notes`, which parts from `game` after `shared` moves.
    pub fn add_variation(&mut self, game: &Game, shared: usize, line: &Game, notes: &Notes) {
        // A variation stands in place of the move before it, so one at the game's end repeats the last.
        let after = (shared + 1).min(game.moves().len());
        let words: String = notes.words(line, after.saturating_sub(1)).collect();
        self.add(after, &format!(" ({})", words.trim_start()));
    }

    /// The moves of `game` from number `first` on, counted from 0, each with its notes and a blank before it.
    fn words(&self, game: &Game, first: usize) -> impl Iterator<Item = String> {
        let light_starts = usize::from(game.start().turn() == Colour::Light);
        game.moves().iter().enumerate().skip(first).map(move |(index, played)| {
            let (ply, note) =
                (index + light_starts, self.among_moves.get(&(index + 1)).map_or("", |note| note));
            match ply % 2 {
                0 => format!(" {}. {played}{note}", ply / 2 + 1),
                _ if index == first => format!(" {}... {played}{note}", ply / 2 + 1),
                _ => format!(" {played}{note}"),
            }
        })
    }

    /// Writes the moves, their notes and the result, in lines of the usual width.
    pub fn write_moves(&self, f: &mut Formatter<'_>, game: &Game, result: &str) -> fmt::Result {
        let (opening, closing) = (self.among_moves.get(&0).cloned(), format!(" {result}{}", self.ending));
        let mut column = 0;
        for word in opening.into_iter().chain(self.words(game, 0)).chain([closing.trim_end().to_owned()]) {
            let word = word.trim_start();
            let gap = match column {
                0 => "",
                _ if column + 1 + word.find('\n').unwrap_or(word.len()) > LINE_WIDTH => "\n",
                _ => " ",
            };
            column = match word.rsplit_once('\n') {
                Some((_, last)) => last.len(),
                None => word.len() + if gap == " " { column + 1 } else { 0 },
            };
            write!(f, "{gap}{word}")?;
        }
        Ok(())
    }
}
