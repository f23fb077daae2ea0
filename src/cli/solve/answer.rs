//! The line that states a result. Output, checkpoints and `--known` all use it:
//!
//! ```text
//! oxo/x../oxo x winner dark move a2-c2 nodes 9 time 0 opening standard format 1
//! ```

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use serde_json::{Value, json};

use crate::rules::{Colour, Move, Position};

pub const FORMAT: u32 = 1;

/// A position and its winner.
pub type Fact = (Position, Colour);

pub struct Answer {
    pub position: Position,
    pub winner: Option<Colour>,
    pub winning_move: Option<Move>,
    /// Each legal move with the winner after it, if they were asked for.
    pub moves: Option<Vec<(Move, Option<Colour>)>>,
    pub nodes: u64,
    pub time: Duration,
}

impl Answer {
    pub fn json(&self) -> Value {
        let name = |winner: Option<Colour>| winner.map(|colour| colour.to_string());
        let mut object = json!({
            "format": FORMAT,
            "position": self.position.to_string(),
            "opening": self.position.opening().to_string(),
            "winner": name(self.winner),
            "move": self.winning_move.map(|winning| winning.to_string()),
            "nodes": self.nodes,
            "time": self.time.as_millis() as u64,
        });
        if let Some(moves) = &self.moves {
            object["moves"] = moves
                .iter()
                .map(|&(legal, winner)| json!({"move": legal.to_string(), "winner": name(winner)}))
                .collect();
        }
        object
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (winner, mover) = (self.winner.map(|colour| colour.to_string()), self.position.turn());
        write!(f, "{} winner {}", self.position, winner.as_deref().unwrap_or("unknown"))?;
        if let Some(winning) = self.winning_move {
            write!(f, " move {winning}")?;
        }
        for (key, wanted) in [("winning", Some(mover)), ("losing", Some(!mover)), ("unproven", None)] {
            let moves = self.moves.iter().flatten().filter(|&&(_, winner)| winner == wanted);
            let moves: Vec<_> = moves.map(|(legal, _)| legal.to_string()).collect();
            if !moves.is_empty() {
                write!(f, " {key} {}", moves.join(","))?;
            }
        }
        write!(
            f,
            " nodes {} time {} opening {} format {FORMAT}",
            self.nodes,
            self.time.as_millis(),
            self.position.opening()
        )
    }
}

/// The line for a part of a proof. Such a position is past the opening, so its rule does not matter.
pub fn fact_line((position, winner): &Fact) -> String {
    format!("{position} winner {winner} format {FORMAT}\n")
}
