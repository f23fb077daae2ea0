//! Game records: tags and moves in the style of PGN.

use std::fmt::{self, Display, Formatter};

use super::notes::Notes;
use super::{ParseError, is_steering};
use crate::rules::{Colour, DarkCorner, Game, Position};

/// The version of the format that is written, and the newest that is read.
pub const VERSION: u32 = 1;
/// The tags that follow from the game, so that they can never disagree with it.
const DERIVED_TAGS: [&str; 6] = ["Format", "Size", "DarkCorner", "Opening", "FEN", "Result"];
const MAX_TAGS: usize = 100;
const MAX_TAG_BYTES: usize = 10_000;

/// A game with its result and its tags, such as the players' names in `Dark` and `Light`.
///
/// It prints with an empty line at its end, so records that are written one after another make a file that
/// [`Records`](super::Records) reads.
///
/// ```
/// use konane::notation::{Record, Records};
/// use konane::rules::Game;
///
/// let mut game = Game::new("xo.o. x".parse()?);
/// game.play(&"a1-e1".parse()?)?;
/// let mut record = Record::new(game);
/// record.set_tag("Dark", "the \"new\" one")?;
/// let text = record.to_string();
/// assert!(text.ends_with("\n1. a1-c1-e1 1-0\n\n"));
/// assert_eq!(Records::new(text.as_bytes()).next().transpose()?, Some(record));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub(super) game: Game,
    pub(super) winner: Option<Colour>,
    pub(super) tags: Tags,
    /// Empty unless the reader was asked to keep them.
    pub(super) notes: Notes,
    pub(super) origin: Origin,
}

impl Record {
    /// A record with no tags. It has a winner if the game is over.
    pub fn new(game: Game) -> Record {
        let (tags, notes, origin) = Default::default();
        Record { winner: game.position().winner(), game, tags, notes, origin }
    }

    /// The start and the moves.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The game, without its tags and its result.
    pub fn into_game(self) -> Game {
        self.game
    }

    /// Who won, on the board or by the other side's resignation or forfeit.
    pub fn winner(&self) -> Option<Colour> {
        self.winner
    }

    /// Records that `loser` resigned or forfeited. A game that ended on the board keeps its winner.
    pub fn concede(&mut self, loser: Colour) {
        self.winner = self.game.position().winner().or(Some(!loser));
    }

    /// The value of a tag, which may be named in any case. `Black` is `Dark`, and `White` is `Light`.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
    }

    /// The names and values of the tags, in order, less those that follow from the game.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Adds or replaces a tag. Its value may be any text of up to 10,000 bytes, and a record holds up to 100.
    ///
    /// `Format`, `Size`, `DarkCorner`, `Opening`, `FEN` and `Result` follow from the game, and are refused.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), ParseError> {
        if derived_tag(name).is_some() {
            return Err(ParseError::unexpected(name, "a tag that can be set, as it follows from the game"));
        }
        self.tags.set(name, value)
    }

    /// What to tell the user if a tag had bytes which are not text, and now has U+FFFD in their place.
    pub fn warning(&self) -> Option<String> {
        let line = self.origin.damaged_tag?;
        Some(format!(
            "line {line} is not valid UTF-8 or UTF-16, so a tag has \u{fffd} in place of some letters"
        ))
    }

    /// The line of its file on which the game starts, counted from 1. It is 0 if the record was not read.
    pub fn line(&self) -> usize {
        self.origin.line
    }

    /// Whether it was written as tags and moves, and neither as SGF nor as a bare board. Tags that say nothing of a
    /// game, with no move, may be any program's settings.
    pub(crate) fn is_pgn(&self) -> bool {
        !self.origin.is_other_form
    }

    /// Whether `text` has the words of all its comments and variations.
    pub(crate) fn has_notes_in(&self, text: &str) -> bool {
        self.notes.are_all_in(text)
    }

    /// Notes the moves of `line` that follow the `shared` first ones of this game.
    pub(crate) fn add_variation(&mut self, line: &Game, shared: usize) {
        self.notes.add_variation(&self.game, shared, line, &Notes::default());
    }

    /// The record of `game`, which is this one's, or that with moves added or taken back.
    pub(crate) fn continued(&self, game: &Game) -> Record {
        if *game == self.game { self.clone() } else { self.reopened(game) }
    }

    /// The record of `game`, with this one's comments and variations, and the tags that do not tell of the old
    /// moves or their end.
    pub(crate) fn reopened(&self, game: &Game) -> Record {
        const OUTDATED: [&str; 21] = [
            "PlyCount",
            "Winner",
            "Loser",
            "Adjudicated",
            "Termination",
            "Reason",
            "Waited",
            "Match",
            "Files",
            "OpeningSet",
            "DarkVersion",
            "LightVersion",
            "Leg",
            "DarkTimes",
            "LightTimes",
            "DarkCpu",
            "LightCpu",
            "DarkMemory",
            "LightMemory",
            "DarkReference",
            "LightReference",
        ];
        let mut tags = self.tags.clone();
        tags.0.retain(|(name, _)| !OUTDATED.iter().any(|outdated| outdated.eq_ignore_ascii_case(name)));
        Record { tags, notes: self.notes.carried_over(&self.game, game), ..Record::new(game.clone()) }
    }
}

/// How a record stood in its file. Two records are the same wherever they came from.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Origin {
    pub line: usize,
    pub is_other_form: bool,
    /// The first line with a tag that had bytes which are not text.
    pub damaged_tag: Option<usize>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Origin) -> bool {
        true
    }
}

impl Display for Record {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let start = self.game.start();
        if !self.notes.heading.is_empty() {
            writeln!(f, "{}", self.notes.heading.trim())?;
        }
        writeln!(f, "[Format \"{VERSION}\"]")?;
        self.tags().try_for_each(|(name, value)| writeln!(f, "[{name} \"{}\"]", escaped(value)))?;
        writeln!(f, "[Size \"{}\"]", start.size())?;
        let is_full = |&corner: &DarkCorner| *start == Position::start(start.size(), corner, start.opening());
        match [DarkCorner::BottomLeft, DarkCorner::TopLeft].into_iter().find(is_full) {
            Some(corner) => writeln!(f, "[DarkCorner \"{corner}\"]")?,
            None => writeln!(f, "[FEN \"{start}\"]")?,
        }
        writeln!(f, "[Opening \"{}\"]\n[Result \"{}\"]\n", start.opening(), result_text(self.winner))?;
        self.notes.write_moves(f, &self.game, result_text(self.winner))?;
        f.write_str("\n\n")
    }
}

fn result_text(winner: Option<Colour>) -> &'static str {
    match winner {
        Some(Colour::Dark) => "1-0",
        Some(Colour::Light) => "0-1",
        None => "*",
    }
}

/// The usual spelling of a tag that follows from the game.
pub fn derived_tag(name: &str) -> Option<&'static str> {
    DERIVED_TAGS.into_iter().find(|derived| derived.eq_ignore_ascii_case(name))
}

pub fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The names and values of the tags that do not follow from the game, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(pub Vec<(String, String)>);

impl Tags {
    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(usual_name(name)));
        found.map(|(_, value)| value.as_str())
    }

    /// Writing and reading share these limits, so whatever is written can be read.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), ParseError> {
        let name = usual_name(name);
        if !(1..=64).contains(&name.len()) || !name.chars().all(is_name_character) {
            return Err(ParseError::unexpected(
                name,
                "a tag name of up to 64 letters, digits and underscores",
            ));
        }
        if value.len() > MAX_TAG_BYTES {
            return Err(ParseError::unexpected(value, "a tag value of at most 10,000 bytes"));
        }
        match self.0.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(index) => self.0[index].1 = value.to_owned(),
            None if self.0.len() < MAX_TAGS => self.0.push((name.to_owned(), value.to_owned())),
            None => return Err(ParseError::unexpected(name, "among a game's first 100 tags")),
        }
        Ok(())
    }
}

fn usual_name(name: &str) -> &str {
    match name {
        _ if name.eq_ignore_ascii_case("Black") => "Dark",
        _ if name.eq_ignore_ascii_case("White") => "Light",
        // Only a name for the first moves is ever kept as text. The rule follows from the game.
        _ if name.eq_ignore_ascii_case("Opening") => "OpeningName",
        _ => name,
    }
}

/// A tag's value as it stands between its quotes, on one line.
fn escaped(value: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\n' => c.escape_default().to_string(),
        _ if is_steering(c) || "\u{200b}\u{feff}".contains(c) => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    value.chars().map(escape).collect()
}
