//! The solver's answer in full, as a [result line](super::result_line) or as JSON.

use std::fmt::{self, Display, Formatter};

use serde_json::{Value, json};

use super::result_line::{Ending, FORMAT};
use super::{Solution, Source};
use crate::rules::{Colour, Move, Position};

/// The solver's answer for one position.
pub struct Answer {
    pub position: Position,
    pub solution: Solution,
    /// Each legal move with the winner after it, if they were asked for.
    pub moves: Option<Vec<(Move, Option<Colour>)>>,
    pub source: Source,
}

impl Answer {
    pub fn json(&self) -> Value {
        let name = |winner: Option<Colour>| winner.map(|colour| colour.to_string());
        let mut object = json!({
            "format": FORMAT,
            "position": self.position.to_string(),
            "opening": self.position.opening().to_string(),
            "winner": name(self.solution.winner),
            "move": self.solution.winning_move.map(|winning| winning.to_string()),
            "nodes": self.solution.nodes,
            "time": self.solution.time.as_millis() as u64,
            "trusted": self.source == Source::Trusted,
        });
        if let Some(moves) = &self.moves {
            let verdict =
                |&(legal, winner): &(Move, _)| json!({"move": legal.to_string(), "winner": name(winner)});
            object["moves"] = moves.iter().map(verdict).collect();
        }
        object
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
