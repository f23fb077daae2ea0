//! Why a command was refused: GTP's phrase where it has one, and then the cause.

use crate::coach::CoachError;
use crate::engine::ResourceError;
use crate::rules::{IllegalMove, Size, Square};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("unknown command: {0}")]
    Unknown(String),
    #[error("syntax error: {0}")]
    Syntax(String),
    #[error("unacceptable size: {0}")]
    Size(String),
    #[error("illegal move: {0}")]
    Illegal(#[from] IllegalMove),
    #[error("illegal move: nobody may pass")]
    Pass,
    #[error("illegal move: the stone on {0} has no jump")]
    Stuck(Square),
    #[error("illegal move: the stone on {0} is selected already")]
    Selected(Square),
    #[error("invalid square: {0} is off the {1} board")]
    OffBoard(Square, Size),
    #[error("invalid square: GoGui's files skip the letter I")]
    FileI,
    #[error("cannot undo: no move has been played")]
    NothingToUndo,
    #[error("cannot go there: the game has no ply {wanted}, as it ends at {last}")]
    NoSuchPly { wanted: usize, last: usize },
    #[error("cannot read record: {0}")]
    Record(String),
    #[error("cannot score: the game is not over")]
    NotOver,
    #[error("cannot search: {0}")]
    Resources(#[from] ResourceError),
    #[error(transparent)]
    Coach(#[from] CoachError),
    #[error("no search yet: genmove, hint, analyze and solve each make one")]
    NoSearch,
    #[error("stopped: the count is not complete")]
    Stopped,
    #[error("cannot load file: '{path}': {cause}")]
    Load { path: String, cause: String },
    #[error("cannot save file: '{path}': {cause}")]
    Save { path: String, cause: String },
    #[error("{0}")]
    Option(String),
}
