//! What is wrong with a file of game records.

use crate::notation::ParseError;
use crate::notation::record::VERSION;
use crate::rules::{Colour, IllegalMove, Size};

/// A fault in a file of game records. It prints as the line and the cause.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RecordError {
    line: usize,
    cause: Cause,
}

impl RecordError {
    /// The line with the fault, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    pub(super) fn is_io(&self) -> bool {
        matches!(self.cause, Cause::Io(_))
    }

    pub(crate) fn is_long_notes(&self) -> bool {
        matches!(self.cause, Cause::LongNotes)
    }

    /// Whether a board names no side to move.
    pub fn lacks_turn(&self) -> bool {
        matches!(self.cause, Cause::NoSide)
    }

    /// The fault without its line, for a text that has only one.
    pub fn cause(&self) -> impl std::fmt::Display {
        &self.cause
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Io(std::io::Error),
    #[error("the line is longer than the limit of 1 MiB")]
    LongLine,
    #[error("the game's comments and variations are larger than the limit of 2 MiB")]
    LongNotes,
    #[error("the line is not valid UTF-8 or UTF-16")]
    NotText,
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error("this record has format {0}, and this konane reads up to format {VERSION}: use a newer konane")]
    NewerFormat(u32),
    #[error("the tag {0} comes twice in one game")]
    RepeatedTag(String),
    #[error("the '{0}' here is never closed")]
    Unclosed(char),
    #[error("the ')' here closes nothing")]
    Unopened,
    #[error("the result here follows no game")]
    StrayResult,
    #[error("a ';' starts a comment: part the moves with spaces or commas")]
    Semicolon,
    #[error("no game has this many moves: end each game with 1-0, 0-1 or *")]
    TooManyMoves,
    #[error("move {ply}, {written}, is illegal on {size}: {reason}")]
    Illegal { ply: usize, written: String, size: Size, reason: IllegalMove },
    #[error("the Size tag says {tag}, but the FEN is {fen}")]
    TwoSizes { tag: Size, fen: Size },
    #[error("the game names no size, and fits both {0} and {1}: give the size, or add a Size tag")]
    AmbiguousSize(Size, Size),
    #[error("GoGui saves a rectangle as a square, and this game seems to be on {0}: give the size")]
    Rectangle(Size),
    #[error("the result here differs from the Result tag")]
    TwoResults,
    #[error("the result says that {0} won, but {0} is left with no move")]
    WrongWinner(Colour),
    #[error("the game is cut short: it is not over, and no result follows its moves")]
    CutShort,
    #[error(
        "the Winner tag names the player of {loser}, but {0} won: name the players in Dark and Light tags, with dark \
         for the one who moved first", loser = !*.0
    )]
    SwappedPlayers(Colour),
    #[error("the side to move is missing: put x or o after the ranks")]
    NoSide,
    #[error("no board follows this line")]
    NoBoard,
    #[error("a board has at most {} ranks: leave an empty line between two boards", Size::MAX_SIDE)]
    TooManyRows,
    #[error("the SGF that starts here is not valid: {0}")]
    Sgf(String),
    #[error("the SGF that starts here is in the encoding '{0}', which is not known")]
    Charset(String),
    #[error("the SGF that starts here is larger than the limit of 1 MiB or {0} nodes")]
    LongSgf(usize),
    #[error("the SGF that starts here has a point off its {0} board")]
    OffGrid(Size),
    #[error("the SGF that starts here takes stones off or adds them in the middle of a game")]
    LateSetup,
}

impl Cause {
    pub fn at(self, line: usize) -> RecordError {
        RecordError { line, cause: self }
    }
}
