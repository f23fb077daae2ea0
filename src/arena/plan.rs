//! Which games a match has.

use std::collections::HashSet;

use super::engine_files::{EngineFiles, checksum};
use super::{Entrant, Openings, Timeouts, tags};
use crate::engine::ResourceError;
use crate::notation::Record;
use crate::rules::{Colour, Game};

pub struct Plan {
    pub entrants: Vec<Entrant>,
    pub timeouts: Timeouts,
    pub files: EngineFiles,
    pub openings: Openings,
    pairings: Vec<(usize, usize)>,
    rounds: u64,
    id: String,
}

/// A game's place in the match. In each round every pairing plays the round's opening with both colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub round: u64,
    dark: usize,
    light: usize,
}

impl Slot {
    /// The index of the entrant that plays `side`.
    pub fn player(self, side: Colour) -> usize {
        if side == Colour::Dark { self.dark } else { self.light }
    }

    /// 1 if the entrant that was named earlier is dark, and 2 for the return game.
    pub fn leg(self) -> u8 {
        if self.dark < self.light { 1 } else { 2 }
    }
}

impl Plan {
    /// In a gauntlet the first entrant meets each of the others. Otherwise all meet all.
    pub fn new(
        mut entrants: Vec<Entrant>,
        gauntlet: bool,
        rounds: u64,
        openings: Openings,
        timeouts: Timeouts,
    ) -> Plan {
        Entrant::tell_apart(&mut entrants);
        let count = entrants.len();
        let firsts = 0..if gauntlet { 1 } else { count };
        let pairings =
            firsts.flat_map(|first| (first + 1..count).map(move |second| (first, second))).collect();
        let id = fingerprint(&entrants, gauntlet, &openings);
        Plan { files: EngineFiles::of(&entrants), entrants, timeouts, openings, pairings, rounds, id }
    }

    /// The same for two runs if the games of one may stand in for those of the other.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn game_count(&self) -> u64 {
        self.rounds * 2 * self.pairings.len() as u64
    }

    /// The place of a game that an earlier run of this match played.
    pub fn slot_of(&self, record: &Record) -> Option<Slot> {
        record.tag(tags::MATCH).filter(|&id| id == self.id)?;
        let index = |side| {
            self.entrants.iter().position(|entrant| Some(&*entrant.name) == tags::player(record, side))
        };
        let round = record.tag(tags::ROUND)?.parse().ok()?;
        Some(Slot { round, dark: index(Colour::Dark)?, light: index(Colour::Light)? })
    }

    /// The games that are not `done`, in order, each with its opening.
    pub fn pending_games<'a>(
        &'a self,
        done: &'a HashSet<Slot>,
    ) -> impl Iterator<Item = Result<(Slot, Game), ResourceError>> + Send + 'a {
        (1..=self.rounds).zip(self.openings.games()).flat_map(move |(round, opening)| {
            let seats = self.pairings.iter().flat_map(|&(first, second)| [(first, second), (second, first)]);
            let slots =
                seats.map(|(dark, light)| Slot { round, dark, light }).filter(|slot| !done.contains(slot));
            match opening {
                Ok(opening) => slots.map(|slot| Ok((slot, opening.clone()))).collect(),
                Err(error) => vec![Err(error)],
            }
        })
    }
}

/// Covers what decides the games, and leaves out how many there are, so that a match can be made longer. A
/// program counts by its contents, so that no match goes on with another build.
fn fingerprint(entrants: &[Entrant], gauntlet: bool, openings: &Openings) -> String {
    let mut sum = crc32fast::Hasher::new();
    let mut add = |text: &str| sum.update(format!("{text}\0").as_bytes());
    for entrant in entrants {
        add(&entrant.name);
        let build = which::which(&entrant.program).ok().and_then(|path| checksum(&path).ok());
        add(&build.map_or(entrant.program.display().to_string(), |sum| sum.to_string()));
        entrant.arguments.iter().for_each(|argument| add(argument));
        entrant.options.iter().for_each(|option| add(&format!("{}={}", option.name, option.value)));
        add(&entrant.limit.to_string());
    }
    add(&gauntlet.to_string());
    openings.description().for_each(|text| add(&text));
    format!("{:08x}", sum.finalize())
}
