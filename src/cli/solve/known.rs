//! Reads the [result lines](super::answer) of other runs.

use std::collections::HashMap;
use std::io::BufRead;

use anyhow::{Context, bail, ensure};

use super::answer::{FORMAT, Fact};
use crate::cli::input;
use crate::notation::excerpt;
use crate::rules::{Opening, Position};

/// For one file. That many finished parts are years of work.
const MAX_FACTS: usize = 10_000_000;

/// All that a text of results says.
pub fn read(text: impl BufRead) -> anyhow::Result<Vec<Fact>> {
    let mut facts = Vec::new();
    input::each_line(text, |line| read_line(line, &mut facts))?;
    Ok(facts)
}

/// Refuses results that contradict one another.
pub fn check_agreement(facts: &[Fact]) -> anyhow::Result<()> {
    let mut winners = HashMap::new();
    for (position, winner) in facts {
        // The rule matters only while a removal is due.
        let key =
            if position.is_removal_turn() { *position } else { position.with_opening(Opening::Standard) };
        let first = winners.entry(key).or_insert(winner);
        ensure!(*first == winner, "the known results give both sides the win in {position}");
    }
    Ok(())
}

fn read_line(line: &str, facts: &mut Vec<Fact>) -> anyhow::Result<()> {
    let text = line.to_lowercase();
    ensure!(facts.len() < MAX_FACTS, "the limit is {MAX_FACTS} results");
    ensure!(!text.starts_with('{'), "results are read as text, so write them without --json");
    let start = text
        .match_indices("winner")
        .map(|(at, _)| at)
        .find(|&at| text[at..].split_whitespace().next() == Some("winner"));
    let start = start.with_context(|| format!("'{}' names no winner", excerpt(line)))?;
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
