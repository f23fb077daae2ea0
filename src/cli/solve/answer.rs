//! The line that states a result. Output, checkpoints and `--known` all use it:
//!
//! ```text
//! oxo/x../oxo x winner dark move a2-c2 nodes 9 time 0 opening standard format 1
//! ```

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};
use std::io::BufRead;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use konane::notation::{Lines, excerpt};
use konane::rules::{Colour, Move, Opening, Position};
use serde_json::{Value, json};

const FORMAT: u32 = 1;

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

/// All that a text of results says.
pub fn read(text: impl BufRead) -> anyhow::Result<Vec<Fact>> {
    let mut facts = Vec::new();
    for line in Lines::new(text) {
        let (number, line) = line?;
        read_line(&line, &mut facts).with_context(|| format!("line {number}"))?;
    }
    Ok(facts)
}

/// Refuses results that contradict one another.
pub fn check_agreement(facts: &[Fact]) -> anyhow::Result<()> {
    let mut winners = HashMap::new();
    for (position, winner) in facts.iter().filter(|(position, _)| !position.is_removal_turn()) {
        let first = winners.entry(position.with_opening(Opening::Standard)).or_insert(winner);
        ensure!(*first == winner, "the known results give both sides the win in {position}");
    }
    Ok(())
}

fn read_line(line: &str, facts: &mut Vec<Fact>) -> anyhow::Result<()> {
    let text = line.split(['#', ';']).next().unwrap_or_default().trim().to_lowercase();
    if text.is_empty() {
        return Ok(());
    }
    ensure!(!text.starts_with('{'), "results are read as text, so write them without --json");
    let start = text.find("winner").with_context(|| format!("'{}' names no winner", excerpt(line)))?;
    let words: Vec<_> = text[start..].split_whitespace().collect();
    let (pairs, rest) = words.as_chunks();
    if let Some([_, version]) = pairs.iter().find(|[key, _]| *key == "format") {
        let version: u32 =
            version.parse().with_context(|| format!("'{}' is not a format", excerpt(version)))?;
        ensure!(version <= FORMAT, "format {version} needs a newer konane");
    }
    if let [key] = rest {
        bail!("'{}' has no value", excerpt(key));
    }
    let mut position: Position = text[..start].trim().parse()?;
    if let Some([_, opening]) = pairs.iter().find(|[key, _]| *key == "opening") {
        position = position.with_opening(opening.parse()?);
    }
    let (mover, is_whole) = (position.turn(), pairs.iter().any(|[key, _]| *key == "format"));
    for &[key, value] in pairs {
        let winner = match key {
            "winner" if value != "unknown" => {
                facts.push((position, value.parse()?));
                continue;
            }
            "move" | "winning" => mover,
            "losing" => !mover,
            // Later versions of this format may add keys.
            _ => continue,
        };
        // The start of a chain is another legal move.
        ensure!(is_whole, "it has moves and no format, so it may have been cut off");
        for text in value.split(',') {
            facts.push((position.after(position.check(&text.parse()?)?), winner));
        }
    }
    Ok(())
}
