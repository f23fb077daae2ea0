//! Who has played: the names, and the versions that have borne each.

use std::collections::HashMap;

use anyhow::ensure;

/// The cross table grows with the square of this.
const MAX_PLAYERS: usize = 1000;

/// One version of a player. Seats sort by their players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat {
    /// The index of its name.
    pub player: usize,
    /// `None` in games that do not say, which always count.
    version: Option<usize>,
}

#[derive(Default)]
pub struct Roster {
    names: Vec<String>,
    /// The number of each player's version tag.
    versions: HashMap<(usize, String), usize>,
    /// For each version, the number of matches in which it is the latest.
    latest_in: Vec<usize>,
    /// By `Match` tag and player.
    latest: HashMap<(String, usize), Option<usize>>,
}

impl Roster {
    /// In the order in which they first came.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The index of a player.
    pub fn enter(&mut self, name: &str) -> anyhow::Result<usize> {
        if let Some(index) = self.names.iter().position(|known| known == name) {
            return Ok(index);
        }
        ensure!(self.names.len() < MAX_PLAYERS, "there are more than {MAX_PLAYERS} players");
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }

    /// Makes `version` the latest under its name in the match `id`.
    pub fn seat(&mut self, id: &str, name: &str, version: Option<&str>) -> anyhow::Result<Seat> {
        let player = self.enter(name)?;
        let key = (id.to_owned(), player);
        // A match from the first release goes on only with the same programs.
        let Some(tag) = version.filter(|_| self.latest.get(&key) != Some(&None)) else {
            self.latest.entry(key).or_default();
            return Ok(Seat { player, version: None });
        };
        let version = *self.versions.entry((player, tag.to_owned())).or_insert_with(|| {
            self.latest_in.push(0);
            self.latest_in.len() - 1
        });
        self.latest_in[version] += 1;
        if let Some(Some(replaced)) = self.latest.insert(key, Some(version)) {
            self.latest_in[replaced] -= 1;
        }
        Ok(Seat { player, version: Some(version) })
    }

    /// Whether no later version has replaced it.
    pub fn is_current(&self, seat: Seat) -> bool {
        seat.version.is_none_or(|version| self.latest_in[version] > 0)
    }

    /// The names under which different versions count, as they played in different matches.
    pub fn shared_names(&self) -> impl Iterator<Item = &str> {
        let mut counts = vec![0; self.names.len()];
        for (&(player, _), &version) in &self.versions {
            counts[player] += usize::from(self.latest_in[version] > 0);
        }
        self.names.iter().zip(counts).filter(|&(_, count)| count > 1).map(|(name, _)| name.as_str())
    }
}
