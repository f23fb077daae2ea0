//! Counting game records into results.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::fault::Offence;
use super::openings::{canonical_key, position_after};
use super::roster::{Roster, Seat};
use super::stats::Pairs;
use super::summary::{Pairing, Standing, Summary, VERSION};
use super::times::{self, Times};
use super::{Limit, Sprt, ratings, tags};
use konane::notation::Record;
use konane::rules::Colour;

#[derive(Default)]
pub struct Tally {
    pub roster: Roster,
    /// By the two seats, the lower first. They are kept apart so that a replaced version's games can be left out.
    meetings: BTreeMap<[Seat; 2], Meeting>,
    /// Whether the first player won, for each game that waits for its return game. The key is a hash of what the
    /// two share, and whether the first player was dark.
    waiting: HashMap<(u64, bool), Vec<bool>>,
    hasher: RandomState,
    skipped: u64,
}

#[derive(Default)]
struct Meeting {
    sides: [Conduct; 2],
    dark_wins: u64,
    /// From the first player's side.
    pairs: Pairs,
    /// A hash of the players and the opening of each pair.
    openings: HashSet<u64>,
}

/// What one player did.
#[derive(Default)]
struct Conduct {
    wins: u64,
    times: Times,
    overruns: u64,
    forfeits: BTreeMap<&'static str, u64>,
}

/// A player's games against one other or against all.
#[derive(Clone, Copy, Default)]
pub struct Score {
    pub wins: u64,
    pub losses: u64,
    pub pairs: Pairs,
}

impl Tally {
    /// Returns the seats of dark and light, unless the game is skipped.
    pub fn add(&mut self, record: &Record) -> anyhow::Result<Option<[Seat; 2]>> {
        let names = tags::player(record, Colour::Dark).zip(tags::player(record, Colour::Light));
        let Some(((dark, light), winner)) = names.filter(|(dark, light)| dark != light).zip(record.winner())
        else {
            self.skipped += 1;
            return Ok(None);
        };
        // A return game may be the first to finish, and must not turn the report round.
        if record.tag(tags::LEG) == Some("2") {
            self.roster.enter(light)?;
        }
        let id = record.tag(tags::MATCH).unwrap_or_default();
        let mut seat = |side, name| self.roster.seat(id, name, record.tag(tags::of(side).version));
        let (dark, light) = (seat(Colour::Dark, dark)?, seat(Colour::Light, light)?);
        let first_side = if dark < light { Colour::Dark } else { Colour::Light };
        self.count(record, [dark.min(light), dark.max(light)], first_side, winner);
        Ok(Some([dark, light]))
    }

    /// Counts a game, and the pair if it completes one.
    fn count(&mut self, record: &Record, seats: [Seat; 2], first_side: Colour, winner: Colour) {
        let meeting = self.meetings.entry(seats).or_default();
        meeting.dark_wins += u64::from(winner == Colour::Dark);
        for (conduct, side) in meeting.sides.iter_mut().zip([first_side, !first_side]) {
            conduct.add(record, side, side == winner);
        }
        let (was_dark, won) = (first_side == Colour::Dark, first_side == winner);
        let opening = position_after(record.game(), tags::opening_plies(record));
        let shared = self.hasher.hash_one((seats, opening, record.tag(tags::MATCH), record.tag(tags::ROUND)));
        let Some(mut others) = self.waiting.remove(&(shared, !was_dark)) else {
            self.waiting.entry((shared, was_dark)).or_default().push(won);
            return;
        };
        meeting.pairs.0[usize::from(won) + usize::from(others.pop() == Some(true))] += 1;
        meeting
            .openings
            .insert(self.hasher.hash_one((seats.map(|seat| seat.player), canonical_key(opening))));
        if !others.is_empty() {
            self.waiting.insert((shared, !was_dark), others);
        }
    }

    /// Whether the games between these count, as neither has been replaced.
    pub fn counts(&self, seats: [Seat; 2]) -> bool {
        seats.iter().all(|&seat| self.roster.is_current(seat))
    }

    pub fn games(&self) -> u64 {
        self.counted().map(|(_, meeting)| meeting.games()).sum()
    }

    /// The first player's games against all others.
    pub fn first_score(&self) -> Score {
        let own = self.counted().filter(|&([first, _], _)| first == 0);
        own.fold(Score::default(), |sum, (_, meeting)| sum.plus(meeting.score()))
    }

    /// A test, if there is one, is of the first player against the only other.
    pub fn summary(&self, sprt: Option<Sprt>) -> Summary {
        let (names, mut scores) = (self.roster.names(), BTreeMap::<_, Score>::new());
        let mut totals: Vec<(Score, Conduct)> = names.iter().map(|_| Default::default()).collect();
        for (players, meeting) in self.counted() {
            let (score, sum) = (meeting.score(), scores.entry(players).or_default());
            *sum = sum.plus(score);
            for ((player, score), conduct) in
                players.into_iter().zip([score, score.reversed()]).zip(&meeting.sides)
            {
                totals[player].0 = totals[player].0.plus(score);
                totals[player].1.merge(conduct);
            }
        }
        let results: Vec<_> =
            scores.iter().map(|(&players, score)| (players, [score.wins, score.losses])).collect();
        let ratings = ratings::fit(names.len(), &results);
        let standing = |((name, (score, conduct)), rating): ((&String, (Score, Conduct)), _)| Standing {
            name: name.clone(),
            wins: score.wins,
            losses: score.losses,
            elo: score.pairs.elo(),
            rating,
            moves: conduct.times.count(),
            mean_ms: conduct.times.mean_ms(),
            median_ms: conduct.times.median_ms(),
            longest_ms: conduct.times.longest_ms(),
            overruns: conduct.overruns,
            forfeits: conduct.forfeits,
        };
        let pairing = |(players, &Score { wins, losses, pairs }): (&[usize; 2], &Score)| {
            let [first, second] = players.map(|index| names[index].clone());
            Pairing { first, second, wins, losses, pairs, elo: pairs.elo() }
        };
        let (games, pairs) = (self.games(), scores.values().map(|score| score.pairs.count()).sum::<u64>());
        let openings: HashSet<_> = self.counted().flat_map(|(_, meeting)| &meeting.openings).collect();
        Summary {
            version: VERSION,
            games,
            dark_wins: self.counted().map(|(_, meeting)| meeting.dark_wins).sum(),
            unpaired_games: games - 2 * pairs,
            skipped_games: self.skipped,
            repeated_pairs: pairs - openings.len() as u64,
            replaced_games: self.meetings.values().map(Meeting::games).sum::<u64>() - games,
            broken: Vec::new(),
            engines: names.iter().zip(totals).zip(ratings).map(standing).collect(),
            pairings: scores.iter().map(pairing).collect(),
            sprt: sprt.map(|test| test.state(self.first_score().pairs)),
        }
    }

    /// The meetings that count, with the indices of their players.
    fn counted(&self) -> impl Iterator<Item = ([usize; 2], &Meeting)> {
        let counted = self.meetings.iter().filter(|&(&seats, _)| self.counts(seats));
        counted.map(|(seats, meeting)| (seats.map(|seat| seat.player), meeting))
    }
}

impl Meeting {
    fn games(&self) -> u64 {
        self.sides[0].wins + self.sides[1].wins
    }

    fn score(&self) -> Score {
        Score { wins: self.sides[0].wins, losses: self.sides[1].wins, pairs: self.pairs }
    }
}

impl Conduct {
    fn add(&mut self, record: &Record, side: Colour, won: bool) {
        let (tag, text) = (tags::of(side), |name| record.tag(name).unwrap_or_default());
        let times = times::read_list(text(tag.times));
        self.wins += u64::from(won);
        self.times.add(&times);
        self.overruns += Limit::from_tag(text(tag.limit)).overruns(&times);
        if let Some(offence) = tags::offence(record).filter(|_| !won) {
            *self.forfeits.entry(offence.into()).or_default() += 1;
            self.times.count_for_longest(&times::read_list(text(tags::WAITED)));
            // The move that came too late has no time in the list.
            self.overruns += u64::from(offence == Offence::Time);
        }
    }

    fn merge(&mut self, other: &Conduct) {
        (self.wins, self.overruns) = (self.wins + other.wins, self.overruns + other.overruns);
        self.times.merge(&other.times);
        other
            .forfeits
            .iter()
            .for_each(|(offence, count)| *self.forfeits.entry(offence).or_default() += count);
    }
}

impl Score {
    fn plus(self, other: Score) -> Score {
        let pairs = self.pairs.plus(other.pairs);
        Score { wins: self.wins + other.wins, losses: self.losses + other.losses, pairs }
    }

    fn reversed(self) -> Score {
        Score { wins: self.losses, losses: self.wins, pairs: self.pairs.reversed() }
    }
}
