//! Counting game records into results.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use super::fault::Offence;
use super::openings::{canonical_key, position_after};
use super::roster::{Roster, Seat};
use super::summary::{Pairing, Score, Standing, Summary};
use super::{Broken, Limit, Sprt, SprtState, ratings, tags};
use konane::notation::Record;
use konane::rules::Colour;

#[derive(Default)]
pub struct Tally {
    pub roster: Roster,
    pub broken: Vec<Broken>,
    /// The fixed ratings, by name. A player's latest game says whether it has one.
    pub references: BTreeMap<String, Option<f64>>,
    /// A test of the first player against the only other.
    pub test: Option<Sprt>,
    /// What each seat did against each other. They are kept apart so that a replaced version's games can be left out.
    meetings: BTreeMap<[Seat; 2], Conduct>,
    /// The winners of the games that wait for their return game, by a hash of the seats, the round and the opening.
    waiting: HashMap<u64, Vec<Colour>>,
    hasher: RandomState,
    skipped: u64,
}

/// What one player did.
#[derive(Default)]
struct Conduct {
    score: Score,
    dark_wins: u64,
    overruns: u64,
    forfeits: BTreeMap<&'static str, u64>,
    /// How often each time for a move came, in microseconds cut to four significant digits, which bounds the memory.
    times: BTreeMap<u64, u64>,
    total_ms: f64,
    longest: Option<Duration>,
    /// The processor time of the games that give it, and the moves in those.
    cpu_ms: f64,
    cpu_moves: usize,
    peak_mib: Option<f64>,
    /// A hash of the players and the opening of each pair. Only the lower seat keeps them.
    openings: HashSet<u64>,
}

impl Tally {
    /// Returns the seats of dark and light, unless the game is skipped.
    pub fn add(&mut self, record: &Record) -> anyhow::Result<Option<[Seat; 2]>> {
        let names = tags::NAME.map(|tag| record.tag(tag));
        let ([Some(dark), Some(light)], Some(winner)) =
            (names, record.winner().filter(|_| names[0] != names[1]))
        else {
            self.skipped += 1;
            return Ok(None);
        };
        // A return game may be the first to finish, and must not turn the report round.
        if record.tag(tags::LEG) == Some("2") {
            self.roster.enter(light)?;
        }
        let id = record.tag(tags::MATCH).unwrap_or_default();
        let mut seat = |side, name| self.roster.seat(id, name, tags::of(record, side, tags::VERSION));
        let seats = [seat(Colour::Dark, dark)?, seat(Colour::Light, light)?];
        for (side, name) in [(Colour::Dark, dark), (Colour::Light, light)] {
            let elo = tags::of(record, side, tags::REFERENCE).and_then(|text| ratings::fixed(text).ok());
            self.references.insert(name.into(), elo);
        }
        self.count(record, seats, winner);
        Ok(Some(seats))
    }

    /// Counts a game, and the pair if it completes one.
    fn count(&mut self, record: &Record, [dark, light]: [Seat; 2], winner: Colour) {
        let opening = position_after(record.game(), tags::opening_plies(record));
        let key =
            |seats| self.hasher.hash_one((seats, opening, record.tag(tags::MATCH), record.tag(tags::ROUND)));
        let mut others = self.waiting.remove(&key([light, dark])).unwrap_or_default();
        let other_winner = others.pop();
        if other_winner.is_none() {
            self.waiting.entry(key([dark, light])).or_default().push(winner);
        } else if !others.is_empty() {
            self.waiting.insert(key([light, dark]), others);
        }
        for (side, seats) in [(Colour::Dark, [dark, light]), (Colour::Light, [light, dark])] {
            let conduct = self.meetings.entry(seats).or_default();
            conduct.add(record, side, side == winner);
            let Some(other_winner) = other_winner else { continue };
            conduct.score.pairs.0[usize::from(winner == side) + usize::from(other_winner != side)] += 1;
            let players = seats.is_sorted().then(|| seats.map(|seat| seat.player));
            conduct
                .openings
                .extend(players.map(|players| self.hasher.hash_one((players, canonical_key(opening)))));
        }
    }

    /// Whether the games between these count, as neither has been replaced.
    pub fn counts(&self, seats: [Seat; 2]) -> bool {
        seats.iter().all(|&seat| self.roster.is_current(seat))
    }

    pub fn games(&self) -> u64 {
        self.counted().map(|(_, conduct)| conduct.score.wins).sum()
    }

    pub fn forfeits(&self) -> u64 {
        self.counted().flat_map(|(_, conduct)| conduct.forfeits.values()).sum()
    }

    /// The first player's games against all others.
    pub fn first_score(&self) -> Score {
        let mut sum = Score::default();
        self.counted().take_while(|&([own, _], _)| own == 0).for_each(|(_, conduct)| sum.add(conduct.score));
        sum
    }

    pub fn test_state(&self) -> Option<SprtState> {
        self.test.map(|test| test.state(self.first_score().pairs))
    }

    pub fn summary(&self) -> Summary {
        let names = self.roster.names();
        let mut totals: Vec<(Conduct, BTreeMap<_, Score>)> =
            names.iter().map(|_| Default::default()).collect();
        for ([own, other], conduct) in self.counted() {
            totals[own].0.merge(conduct);
            totals[own].1.entry(other).or_default().add(conduct.score);
        }
        let (mut results, mut pairings) = (Vec::new(), Vec::new());
        for (own, (_, against)) in totals.iter().enumerate() {
            for (&other, &score) in against.range(own..) {
                let (first, second) = (names[own].clone(), names[other].clone());
                results.push(([own, other], [score.wins, score.losses]));
                pairings.push(Pairing { first, second, score, pairs: score.pairs, elo: score.pairs.elo() });
            }
        }
        let fixed: Vec<_> = names.iter().map(|name| *self.references.get(name)?).collect();
        let (pools, ratings) = ratings::fit(&fixed, &results);
        let standing = |(index, (conduct, against)): (usize, (Conduct, _))| Standing {
            index,
            name: names[index].clone(),
            score: conduct.score,
            against,
            elo: conduct.score.pairs.elo(),
            rating: ratings[index],
            is_reference: fixed[index].is_some(),
            pool: pools[index],
            moves: conduct.moves(),
            mean_ms: (conduct.moves() > 0).then(|| conduct.total_ms / conduct.moves() as f64),
            median_ms: conduct.median_ms(),
            longest_ms: conduct.longest.map(in_ms),
            cpu_ms: (conduct.cpu_moves > 0).then(|| conduct.cpu_ms / conduct.cpu_moves as f64),
            peak_mib: conduct.peak_mib,
            overruns: conduct.overruns,
            forfeits: conduct.forfeits,
        };
        let (games, pairs) =
            (self.games(), pairings.iter().map(|pairing| pairing.pairs.count()).sum::<u64>());
        let openings: HashSet<_> = self.counted().flat_map(|(_, conduct)| &conduct.openings).collect();
        Summary {
            version: 1,
            games,
            dark_wins: self.counted().map(|(_, conduct)| conduct.dark_wins).sum(),
            unpaired_games: games - 2 * pairs,
            skipped_games: self.skipped,
            repeated_pairs: pairs - openings.len() as u64,
            replaced_games: self.meetings.values().map(|conduct| conduct.score.wins).sum::<u64>() - games,
            broken: self.broken.clone(),
            engines: totals.into_iter().enumerate().map(standing).collect(),
            references: self.sorted_references(),
            pairings,
            sprt: self.test_state(),
        }
    }

    fn sorted_references(&self) -> Vec<String> {
        let mut fixed = Vec::from_iter(self.references.iter().filter_map(|(name, elo)| elo.zip(Some(name))));
        fixed.sort_by(|one, other| one.0.total_cmp(&other.0));
        fixed.into_iter().map(|(_, name)| name.clone()).collect()
    }

    /// The meetings that count, in order, with the indices of the player and its opponent.
    fn counted(&self) -> impl Iterator<Item = ([usize; 2], &Conduct)> {
        let counted = self.meetings.iter().filter(|&(&seats, _)| self.counts(seats));
        counted.map(|(seats, conduct)| (seats.map(|seat| seat.player), conduct))
    }
}

impl Conduct {
    fn add(&mut self, record: &Record, side: Colour, won: bool) {
        self.score.add(Score { wins: won.into(), losses: (!won).into(), ..Score::default() });
        self.dark_wins += u64::from(won && side == Colour::Dark);
        let mut times = tags::read_times(tags::of(record, side, tags::TIMES));
        self.overruns +=
            Limit::from_tag(tags::of(record, side, tags::LIMIT).unwrap_or_default()).overruns(&times);
        for ms in times.iter().copied().map(in_ms) {
            let micros = (ms * 1e3).round() as u64;
            let step = 10u64.pow(micros.max(1).ilog10().saturating_sub(3));
            *self.times.entry(micros / step * step).or_default() += 1;
            self.total_ms += ms;
        }
        if let Some(ms) = tags::amount(record, side, tags::CPU) {
            (self.cpu_ms, self.cpu_moves) = (self.cpu_ms + ms, self.cpu_moves + times.len());
        }
        self.note_peak(tags::amount(record, side, tags::MEMORY));
        let offence = record.tag(tags::TERMINATION).and_then(|text| text.trim().parse::<Offence>().ok());
        if let Some(offence) = offence.filter(|_| !won) {
            *self.forfeits.entry(offence.into()).or_default() += 1;
            // A move that never came has no time in the list, and no place in the mean.
            self.overruns += u64::from(offence == Offence::Time);
            times.extend(tags::read_times(record.tag(tags::WAITED)));
        }
        self.longest = self.longest.max(times.into_iter().max());
    }

    /// Adds all that a [`Standing`] shows.
    fn merge(&mut self, other: &Conduct) {
        self.score.add(other.score);
        self.overruns += other.overruns;
        self.total_ms += other.total_ms;
        (self.cpu_ms, self.cpu_moves) = (self.cpu_ms + other.cpu_ms, self.cpu_moves + other.cpu_moves);
        self.note_peak(other.peak_mib);
        self.longest = self.longest.max(other.longest);
        other.forfeits.iter().for_each(|(kind, count)| *self.forfeits.entry(kind).or_default() += count);
        other.times.iter().for_each(|(&micros, count)| *self.times.entry(micros).or_default() += count);
    }

    fn note_peak(&mut self, mib: Option<f64>) {
        self.peak_mib = self.peak_mib.into_iter().chain(mib).reduce(f64::max);
    }

    fn moves(&self) -> u64 {
        self.times.values().sum()
    }

    fn median_ms(&self) -> Option<f64> {
        let all =
            || self.times.iter().flat_map(|(&micros, &count)| std::iter::repeat_n(micros, count as usize));
        let moves = self.moves() as usize;
        Some((all().nth(moves.checked_sub(1)? / 2)? + all().nth(moves / 2)?) as f64 / 2e3)
    }
}

fn in_ms(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
