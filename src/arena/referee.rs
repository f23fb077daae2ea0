//! Playing games between engines, one at a time, under the rules and the clocks.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Duration;

use super::client::BestMove;
use super::fault::{Fault, Offence};
use super::plan::Slot;
use super::{Client, Plan, tags, times};
use crate::engine::{Clock, Stop};
use crate::notation::{Record, excerpt};
use crate::rules::{Colour, Game};

const SIDES: [Colour; 2] = [Colour::Dark, Colour::Light];

/// Keeps its engines running from one game to the next.
pub struct Referee<'a> {
    plan: &'a Plan,
    stop: &'a Stop,
    /// By the entrant's index.
    clients: HashMap<usize, Client>,
}

/// A game in progress. The arrays are indexed by colour.
struct LiveGame {
    slot: Slot,
    game: Game,
    clocks: [Option<Clock>; 2],
    times: [Vec<Duration>; 2],
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, stop: &'a Stop) -> Referee<'a> {
        Referee { plan, stop, clients: HashMap::new() }
    }

    /// Plays on from `opening`, and gives `None` if the match was stopped first.
    pub fn play(&mut self, slot: Slot, opening: Game) -> anyhow::Result<Option<Record>> {
        // Idle engines would hold on to their tables.
        let is_idle = |&index: &usize, _: &mut Client| SIDES.iter().all(|&side| slot.player(side) != index);
        self.clients.extract_if(is_idle).for_each(|(_, client)| client.quit());

        let opening_plies = opening.moves().len();
        let clocks = SIDES.map(|side| self.plan.entrants[slot.player(side)].limit.clock());
        let mut live = LiveGame { slot, game: opening, clocks, times: Default::default() };
        let forfeit = match self.play_out(&mut live) {
            Ok(()) => None,
            Err((_, Fault::Stopped)) => return Ok(None),
            Err((side, fault @ Fault::Unusable(_))) => {
                return Err(fault.blame(&self.plan.entrants[slot.player(side)].name));
            }
            Err((side, Fault::Forfeit(offence, reason))) => {
                // Whatever state it is in, the next game gets a new process.
                self.clients.remove(&slot.player(side));
                Some((side, offence, reason))
            }
        };
        Ok(Some(self.record(live, opening_plies, forfeit)))
    }

    fn play_out(&mut self, live: &mut LiveGame) -> Result<(), (Colour, Fault)> {
        for side in SIDES {
            self.client(live.slot.player(side)).and_then(Client::new_game).map_err(|fault| (side, fault))?;
        }
        while live.game.position().winner().is_none() {
            let side = live.game.position().turn();
            self.take_turn(live, side).map_err(|fault| (side, fault))?;
        }
        Ok(())
    }

    fn take_turn(&mut self, live: &mut LiveGame, side: Colour) -> Result<(), Fault> {
        let (index, clock) = (live.slot.player(side), live.clocks[side as usize]);
        let limit = self.plan.entrants[index].limit;
        let go = limit.go(side, clock, live.clocks[!side as usize]);
        let time_limit = limit.time_limit(clock, self.plan.timeouts);
        let BestMove { written, reply, time } =
            self.client(index)?.search(live.game.position(), &go, time_limit)?;
        let illegal = |reason: String| {
            Offence::Illegal.because(format!("played '{}', but {reason}", excerpt(&written)))
        };
        let path = written.parse().map_err(|_| illegal("that is not a move".into()))?;
        live.game.play(&path).map_err(|reason| illegal(reason.to_string()))?;
        live.times[side as usize].push(time);
        if let Some(clock) = &mut live.clocks[side as usize] {
            clock.remaining = clock.remaining.saturating_sub(time) + clock.increment;
        }

        let (client, position) = (self.client(index)?, live.game.position());
        let expected = reply.and_then(|reply| position.check(&reply).ok()).map(|reply| position.after(reply));
        match expected.filter(|expected| client.ponders() && expected.winner().is_none()) {
            Some(expected) => client
                .ponder(&expected, &limit.go(side, live.clocks[side as usize], live.clocks[!side as usize])),
            None => Ok(()),
        }
    }

    fn client(&mut self, index: usize) -> Result<&mut Client, Fault> {
        Ok(match self.clients.entry(index) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(place) => {
                place.insert(Client::start(&self.plan.entrants[index], self.plan.timeouts.answer, self.stop)?)
            }
        })
    }

    fn record(
        &self,
        live: LiveGame,
        opening_plies: usize,
        forfeit: Option<(Colour, Offence, String)>,
    ) -> Record {
        let LiveGame { slot, game, times, .. } = live;
        let mut record = Record::new(game);
        // The journal knows a torn game of its own by this first tag.
        let mut values = vec![
            (tags::MATCH, self.plan.id().to_owned()),
            (tags::ROUND, slot.round.to_string()),
            (tags::LEG, slot.leg().to_string()),
        ];
        for side in SIDES {
            let (tag, entrant) = (tags::of(side), &self.plan.entrants[slot.player(side)]);
            values.push((tag.name, entrant.name.clone()));
            values.push((tag.limit, entrant.limit.to_string()));
            values.push((tag.times, times::list(&times[side as usize])));
        }
        values.extend(self.plan.files.tag().map(|checksums| (tags::FILES, checksums)));
        values.push((tags::OPENING_PLIES, opening_plies.to_string()));
        let termination = forfeit.as_ref().map_or("normal", |(_, offence, _)| offence.into());
        values.push((tags::TERMINATION, termination.into()));
        if let Some((side, _, reason)) = forfeit {
            record.concede(side);
            values.push((tags::REASON, reason.chars().take(1000).collect()));
        }
        for (name, value) in values {
            record.set_tag(name, &value).expect("names, limits and times are short enough for a tag");
        }
        record
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.clients.drain().for_each(|(_, client)| client.quit());
    }
}
