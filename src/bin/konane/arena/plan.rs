//! Which games a match has.

use std::collections::HashSet;

use super::log::Log;
use super::player::Player;
use super::version::checksum_of;
use super::{Entrant, Openings, Timeouts};
use konane::engine::ResourceError;
use konane::rules::Game;

pub struct Plan {
    pub players: Vec<Player>,
    pub timeouts: Timeouts,
    pub openings: Openings,
    /// A checksum of the entrants and the settings with which the match began.
    pub id: String,
    /// The same for two runs whose rounds have the same openings.
    pub opening_set: String,
    /// Whether those that are no references meet each other.
    round_robin: bool,
    rounds: u64,
}

/// A game's place in the match. In each round every pairing plays the round's opening with both colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub round: u64,
    /// The indices of the entrants that are dark and light.
    pub players: [usize; 2],
}

impl Plan {
    /// The references meet each of the others, which meet each other if there are none or in a `round_robin`.
    /// `logs` has a file for each entrant, or none.
    pub fn new(
        entrants: Vec<Entrant>,
        round_robin: bool,
        rounds: u64,
        openings: Openings,
        timeouts: Timeouts,
        logs: Vec<Log>,
    ) -> Plan {
        let round_robin = round_robin || entrants.iter().all(|entrant| entrant.reference.is_none());
        let player = |index: usize| {
            let log = logs.get(index).cloned().unwrap_or_default();
            let others = entrants[..index].iter().chain(&entrants[index + 1..]);
            Player::new(entrants[index].clone(), &others.map(|other| &*other.folder).collect::<Vec<_>>(), log)
        };
        let players: Vec<_> = (0..entrants.len()).map(player).collect();
        let (id, opening_set) =
            (fingerprint(&players, round_robin, &openings), checksum_of(openings.description()));
        Plan { players, timeouts, openings, id, round_robin, rounds, opening_set }
    }

    /// Whether a match with this id was begun by these entrants, or by the first of them.
    pub fn had_id(&self, id: &str) -> bool {
        let id_of = |count| fingerprint(&self.players[..count], self.round_robin, &self.openings);
        (2..=self.players.len()).rev().any(|count| id_of(count) == id)
    }

    /// Whether any two entrants that are still playing are to meet.
    pub fn has_games(&self) -> bool {
        self.seatings().next().is_some()
    }

    /// How many games are not `done`.
    pub fn pending_count(&self, done: &HashSet<Slot>) -> u64 {
        let played =
            done.iter().filter(|slot| (1..=self.rounds).contains(&slot.round) && self.meet(slot.players));
        self.rounds * self.seatings().count() as u64 - played.count() as u64
    }

    /// The games that are not `done`, in order, each with its opening. An entrant that is withdrawn gets no more.
    pub fn pending_games<'a>(
        &'a self,
        done: &'a HashSet<Slot>,
    ) -> impl Iterator<Item = Result<(Slot, Game), ResourceError>> + Send + 'a {
        let rounds = (1..=self.rounds).take_while(|_| self.has_games()).zip(self.openings.games());
        let games = rounds.flat_map(move |(round, opening)| {
            let slots =
                self.seatings().map(|players| Slot { round, players }).filter(|slot| !done.contains(slot));
            match opening {
                Ok(opening) => slots.map(|slot| Ok((slot, opening.clone()))).collect(),
                Err(error) => vec![Err(error)],
            }
        });
        games.filter(|game| !matches!(game, Ok((slot, _)) if !self.meet(slot.players)))
    }

    /// Dark and light in each game of a round.
    fn seatings(&self) -> impl Iterator<Item = [usize; 2]> {
        let count = self.players.len();
        let pairings =
            (0..count).flat_map(move |first| (first + 1..count).map(move |second| [first, second]));
        pairings.filter(|&players| self.meet(players)).flat_map(|[one, other]| [[one, other], [other, one]])
    }

    fn meet(&self, [one, other]: [usize; 2]) -> bool {
        let is_paired = match [one, other].map(|index| self.players[index].entrant.reference.is_some()) {
            [false, false] => self.round_robin && one != other,
            [first, second] => first != second,
        };
        is_paired && self.players[one].is_playing() && self.players[other].is_playing()
    }
}

/// Leaves out how many games there are, so that a match can be made longer. The first release computed the same.
fn fingerprint(players: &[Player], round_robin: bool, openings: &Openings) -> String {
    let entrants = players.iter().flat_map(|player| {
        [player.name().to_owned()].into_iter().chain(player.version.description(&player.entrant))
    });
    checksum_of(entrants.chain([(!round_robin).to_string()]).chain(openings.description()))
}
