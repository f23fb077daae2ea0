//! What proofs establish.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use serde_json::json;

use super::result_line::{Ending, FORMAT};
use super::store::Source;
use crate::rules::{Colour, Move, Position};

/// What the solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The winner with best play, or `None` if the proof was cut short.
    pub winner: Option<Colour>,
    /// A winning move, if the side to move wins.
    pub winning_move: Option<Move>,
    /// The positions entered.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
}

/// The solver's answer for one position. It prints as a result line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was solved.
    pub position: Position,
    /// Its result, with the nodes and the time of its moves' proofs too.
    pub solution: Solution,
    /// Each legal move with the winner after it, if they were asked for.
    pub moves: Option<Vec<(Move, Option<Colour>)>>,
    pub(crate) source: Source,
}

impl Answer {
    /// The same as one JSON object.
    pub fn json(&self) -> String {
        let name = |winner: Option<Colour>| winner.map(|colour| colour.to_string());
        let mut object = json!({
            "format": FORMAT,
            "position": self.position.to_string(),
            "opening": self.position.opening().to_string(),
            "winner": name(self.solution.winner),
            "move": self.solution.winning_move.map(|winning| winning.to_string()),
            "nodes": self.solution.nodes,
            "time": self.solution.time.as_millis() as u64,
            "trusted": self.source.trusted,
            "book": self.source.book,
        });
        if let Some(moves) = &self.moves {
            let verdict =
                |&(legal, winner): &(Move, _)| json!({"move": legal.to_string(), "winner": name(winner)});
            object["moves"] = moves.iter().map(verdict).collect();
        }
        object.to_string()
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Solution { winner, winning_move, nodes, time }, mover) = (&self.solution, self.position.turn());
        write!(
            f,
            "{} winner {}",
            self.position,
            winner.map_or("unknown".into(), |colour| colour.to_string())
        )?;
        if let Some(winning) = winning_move {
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
            " nodes {nodes} time {} opening {}{}",
            time.as_millis(),
            self.position.opening(),
            Ending(self.source)
        )
    }
}
