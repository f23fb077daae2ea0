//! Counting game records into results.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use anyhow::ensure;

use super::openings::canonical_key;
use super::stats::Pairs;
use super::summary::{Pairing, Standing, Summary, VERSION};
use super::times::Times;
use super::{Sprt, tags};
use crate::notation::Record;
use crate::rules::Colour;

/// The cross table grows with the square of this.
const MAX_PLAYERS: usize = 1000;

#[derive(Default)]
pub struct Tally {
    players: Vec<Player>,
    /// By the players' indices, the lower first, and from its side.
    meetings: BTreeMap<(usize, usize), Meeting>,
    /// Whether the first player won, for each game that waits for its return game. The key is a hash of what the
    /// two share, and whether the first player was dark.
    waiting: HashMap<(u64, bool), Vec<bool>>,
    /// A hash of the players and the opening of each pair.
    openings: HashSet<u64>,
    hasher: RandomState,
    games: u64,
    dark_wins: u64,
    skipped: u64,
}

#[derive(Default)]
struct Player {
    name: String,
    times: Times,
    forfeits: BTreeMap<&'static str, u64>,
}

#[derive(Clone, Copy, Default)]
struct Meeting {
    wins: u64,
    losses: u64,
    pairs: Pairs,
}

impl Tally {
    /// The index of a player. Players are reported in the order in which they first come here.
    pub fn enter(&mut self, name: &str) -> anyhow::Result<usize> {
        if let Some(index) = self.players.iter().position(|player| player.name == name) {
            return Ok(index);
        }
        ensure!(self.players.len() < MAX_PLAYERS, "there are more than {MAX_PLAYERS} players");
        self.players.push(Player { name: name.to_owned(), ..Player::default() });
        Ok(self.players.len() - 1)
    }

    pub fn add(&mut self, record: &Record) -> anyhow::Result<()> {
        let names = tags::player(record, Colour::Dark).zip(tags::player(record, Colour::Light));
        let Some(((dark, light), winner)) = names.filter(|(dark, light)| dark != light).zip(record.winner())
        else {
            self.skipped += 1;
            return Ok(());
        };
        // A return game may be the first to finish, and must not turn the report round.
        if record.tag(tags::LEG) == Some("2") {
            self.enter(light)?;
        }
        let (dark, light) = (self.enter(dark)?, self.enter(light)?);
        for (side, index) in [(Colour::Dark, dark), (Colour::Light, light)] {
            let player = &mut self.players[index];
            player.times.add_list(record.tag(tags::of(side).times).unwrap_or_default());
            if let Some(offence) = tags::offence(record).filter(|_| side != winner) {
                *player.forfeits.entry(offence.into()).or_default() += 1;
            }
        }
        self.games += 1;
        self.dark_wins += u64::from(winner == Colour::Dark);
        let first_side = if dark < light { Colour::Dark } else { Colour::Light };
        self.count(
            record,
            (dark.min(light), dark.max(light)),
            first_side == Colour::Dark,
            first_side == winner,
        );
        Ok(())
    }

    /// Counts a game from the first player's side, and the pair if it completes one.
    fn count(&mut self, record: &Record, players: (usize, usize), was_dark: bool, won: bool) {
        let meeting = self.meetings.entry(players).or_default();
        *(if won { &mut meeting.wins } else { &mut meeting.losses }) += 1;
        let game = record.game();
        let plies = record.tag(tags::OPENING_PLIES).and_then(|text| text.parse().ok()).unwrap_or(0);
        let opening = game.history().nth(plies).map_or(game.position(), |(position, _)| position);
        let shared =
            self.hasher.hash_one((players, opening, record.tag(tags::MATCH), record.tag(tags::ROUND)));
        let Some(mut others) = self.waiting.remove(&(shared, !was_dark)) else {
            self.waiting.entry((shared, was_dark)).or_default().push(won);
            return;
        };
        meeting.pairs.0[usize::from(won) + usize::from(others.pop() == Some(true))] += 1;
        self.openings.insert(self.hasher.hash_one((players, canonical_key(opening))));
        if !others.is_empty() {
            self.waiting.insert((shared, !was_dark), others);
        }
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// The pairs between the first two players.
    pub fn leading_pairs(&self) -> Pairs {
        self.meetings.get(&(0, 1)).map_or(Pairs::default(), |meeting| meeting.pairs)
    }

    /// A test, if there is one, is of the first player against the second.
    pub fn summary(&self, sprt: Option<Sprt>) -> Summary {
        let pairs: u64 = self.meetings.values().map(|meeting| meeting.pairs.count()).sum();
        let pairing = |(&(first, second), &Meeting { wins, losses, pairs }): (&(usize, usize), &Meeting)| {
            let [first, second] = [first, second].map(|index| self.players[index].name.clone());
            Pairing { first, second, wins, losses, pairs, elo: pairs.elo() }
        };
        Summary {
            version: VERSION,
            games: self.games,
            dark_wins: self.dark_wins,
            unpaired_games: self.games - 2 * pairs,
            skipped_games: self.skipped,
            repeated_pairs: pairs - self.openings.len() as u64,
            engines: (0..self.players.len()).map(|index| self.standing(index)).collect(),
            pairings: self.meetings.iter().map(pairing).collect(),
            sprt: sprt.map(|test| test.state(self.leading_pairs())),
        }
    }

    pub fn standing(&self, index: usize) -> Standing {
        let (mut wins, mut losses, mut pairs) = (0, 0, Pairs::default());
        for (&(first, second), meeting) in &self.meetings {
            let (won, lost, seen) = match index {
                _ if index == first => (meeting.wins, meeting.losses, meeting.pairs),
                _ if index == second => (meeting.losses, meeting.wins, meeting.pairs.reversed()),
                _ => continue,
            };
            (wins, losses) = (wins + won, losses + lost);
            pairs = Pairs(std::array::from_fn(|points| pairs.0[points] + seen.0[points]));
        }
        let Player { name, times, forfeits } = &self.players[index];
        Standing {
            name: name.clone(),
            wins,
            losses,
            elo: pairs.elo(),
            moves: times.count(),
            mean_ms: times.mean_ms(),
            median_ms: times.median_ms(),
            forfeits: forfeits.clone(),
        }
    }
}
