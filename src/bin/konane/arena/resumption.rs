//! Which games of an earlier run stand for games of this one.

use std::collections::{HashMap, HashSet};

use anyhow::{anyhow, bail};

use super::plan::Slot;
use super::roster::Roster;
use super::version::check_files;
use super::{Plan, tags};
use konane::notation::Record;
use konane::rules::Colour;

/// What a game file holds, as its games are read.
#[derive(Default)]
pub struct Resumption {
    /// The games that the entrants have played as they are now.
    pub done: HashSet<Slot>,
    /// The `Match` tag that all the games have.
    id: Option<String>,
    /// For each entrant that has games, whether any is of it as it is now.
    is_unchanged: HashMap<usize, bool>,
    /// The first file that has changed, and the first game that it was in.
    changed_file: Option<(String, usize)>,
    /// The `Match` tag has been found to be that of these entrants.
    is_vouched_for: bool,
}

impl Resumption {
    /// Takes in the file's game `number`, and returns false if it repeats an earlier one.
    pub fn add(&mut self, plan: &Plan, record: &Record, number: usize) -> anyhow::Result<bool> {
        let id = record.tag(tags::MATCH).filter(|&id| self.id.get_or_insert_with(|| id.into()) == id);
        let round = record.tag(tags::ROUND).and_then(|text| text.parse().ok());
        let Some((id, round)) = id.zip(round) else { return Err(other_match(number)) };
        match record.tag(tags::OPENING_SET) {
            Some(set) if set == plan.opening_set => {}
            // In older games, the `Match` and `Files` tags stand for all entrants at once.
            None if self.is_vouched_for || plan.had_id(id) => {
                self.is_vouched_for = true;
                let versions: Vec<_> = plan.players.iter().map(|player| &player.version).collect();
                check_files(&versions, record.tag(tags::FILES).unwrap_or_default())
                    .map_err(|change| changed_since(&change.to_string(), number))?;
            }
            _ => return Err(other_match(number)),
        }
        let players = [Colour::Dark, Colour::Light].map(|side| self.recognise(plan, record, side, number));
        Ok(match players {
            [Some(dark), Some(light)] if record.winner().is_some() => {
                self.done.insert(Slot { round, players: [dark, light] })
            }
            _ => true,
        })
    }

    /// Refuses a file that has nothing to give to this match, as it was most likely named by mistake.
    pub fn check(&self, plan: &Plan) -> anyhow::Result<()> {
        let needed = if plan.players.len() == 2 { 2 } else { 1 };
        match &self.changed_file {
            _ if self.id.is_none() || self.is_unchanged.values().filter(|&&is| is).count() >= needed => {
                Ok(())
            }
            Some((change, number)) => bail!(changed_since(change, *number)),
            None => bail!(other_match(1)),
        }
    }

    /// Makes `plan` go on with the file's match, whose games `roster` has seen. Returns the names that have games,
    /// and none as they are now.
    pub fn carry_on(&self, plan: &mut Plan, roster: &mut Roster) -> anyhow::Result<Vec<String>> {
        plan.id = self.id.clone().unwrap_or(plan.id.clone());
        let mut mended = Vec::new();
        for (index, player) in plan.players.iter().enumerate().filter(|(_, player)| player.is_playing()) {
            // One that has yet to play has no tag, and replaces its earlier versions all the same.
            roster.seat(&plan.id, player.name(), player.version.known_tag().or(Some("")))?;
            mended.extend((self.is_unchanged.get(&index) == Some(&false)).then(|| player.name().into()));
        }
        Ok(mended)
    }

    /// The index of the entrant that played `side`, unless it has changed or left.
    fn recognise(&mut self, plan: &Plan, record: &Record, side: Colour, number: usize) -> Option<usize> {
        let name = tags::of(record, side, tags::NAME)?;
        let index = plan.players.iter().position(|player| player.name() == name)?;
        let is_same = match tags::of(record, side, tags::VERSION) {
            Some(tag) => plan.players[index].version.recognise(tag).unwrap_or_else(|change| {
                self.changed_file.get_or_insert_with(|| (change.to_string(), number));
                false
            }),
            None => self.is_vouched_for,
        };
        *self.is_unchanged.entry(index).or_default() |= is_same;
        is_same.then_some(index)
    }
}

fn other_match(number: usize) -> anyhow::Error {
    anyhow!(
        "game {number} is from a match with other engines, builds, limits or openings: choose another file with --out"
    )
}

fn changed_since(change: &str, number: usize) -> anyhow::Error {
    anyhow!("{change} since game {number} was played: restore it, or choose another file with --out")
}
