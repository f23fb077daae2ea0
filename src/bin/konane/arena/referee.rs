//! Playing games between engines, one at a time, under the rules and the clocks.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Duration;

use super::client::Client;
use super::fault::{Fault, Forfeit, Offence};
use super::plan::Slot;
use super::{Plan, tags, times};
use konane::engine::Stop;
use konane::notation::Record;
use konane::rules::{Colour, Game};

const SIDES: [Colour; 2] = [Colour::Dark, Colour::Light];

/// Keeps its engines running from one game to the next.
pub struct Referee<'a> {
    plan: &'a Plan,
    stop: &'a Stop,
    /// By the entrant's index.
    clients: HashMap<usize, Client<'a>>,
}

/// A game in progress.
struct LiveGame {
    slot: Slot,
    game: Game,
    /// By colour.
    times: [Vec<Duration>; 2],
    /// The wait for a move that has not come.
    waited: Option<Duration>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, stop: &'a Stop) -> Referee<'a> {
        Referee { plan, stop, clients: HashMap::new() }
    }

    /// Plays on from `opening`. A fault that leaves the game without a result comes with its entrant's index.
    pub fn play(&mut self, slot: Slot, opening: Game) -> Result<Record, (usize, Fault)> {
        // Idle engines would hold on to their tables.
        let is_idle = |&index: &usize, _: &mut Client| SIDES.iter().all(|&side| slot.player(side) != index);
        self.clients.extract_if(is_idle).for_each(|(_, client)| client.quit());

        let opening_plies = opening.moves().len();
        let mut live = LiveGame { slot, game: opening, times: Default::default(), waited: None };
        let Err((side, fault)) = self.play_out(&mut live) else {
            return Ok(self.record(live, opening_plies, None));
        };
        // Whatever state it is in, the next game gets a new process.
        self.clients.remove(&slot.player(side));
        match fault {
            Fault::Forfeit(forfeit) => Ok(self.record(live, opening_plies, Some((side, forfeit)))),
            other => Err((slot.player(side), other)),
        }
    }

    fn play_out(&mut self, live: &mut LiveGame) -> Result<(), (Colour, Fault)> {
        for side in SIDES {
            let opponent = self.plan.players[live.slot.player(!side)].name();
            let title = format!("round {}, as {side} against {opponent}", live.slot.round);
            let client = self.client(live.slot.player(side));
            client.and_then(|client| client.new_game(&live.game, &title)).map_err(|fault| (side, fault))?;
        }
        while live.game.position().winner().is_none() {
            let side = live.game.position().turn();
            self.take_turn(live, side).map_err(|fault| (side, fault))?;
        }
        Ok(())
    }

    fn take_turn(&mut self, live: &mut LiveGame, side: Colour) -> Result<(), Fault> {
        let other_clock = self.client(live.slot.player(!side))?.clock();
        let client = self.client(live.slot.player(side))?;
        live.waited = Some(client.wait());
        let played = client.play(&live.game, other_clock)?;
        live.game.play(&played.into()).expect("the client has checked it");
        live.times[side as usize].extend(client.times().last());
        Ok(())
    }

    fn client(&mut self, index: usize) -> Result<&mut Client<'a>, Fault> {
        Ok(match self.clients.entry(index) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(place) => {
                place.insert(Client::start(&self.plan.players[index], self.plan.timeouts, self.stop)?)
            }
        })
    }

    fn record(&self, live: LiveGame, opening_plies: usize, forfeit: Option<(Colour, Forfeit)>) -> Record {
        let LiveGame { slot, game, times, waited } = live;
        let (game, opening_plies) = self.plan.openings.recorded(game, opening_plies);
        let mut record = Record::new(game);
        // The journal knows a torn game of its own by this first tag.
        let mut values = vec![
            (tags::MATCH, self.plan.id.clone()),
            (tags::ROUND, slot.round.to_string()),
            (tags::LEG, slot.leg().to_string()),
        ];
        for side in SIDES {
            let (tag, player) = (tags::of(side), &self.plan.players[slot.player(side)]);
            values.push((tag.name, player.name().into()));
            values.push((tag.version, player.version.tag().into()));
            values.push((tag.limit, player.entrant.limit.to_string()));
            values.push((tag.times, times::list(&times[side as usize])));
        }
        values.push((tags::OPENING_SET, self.plan.opening_set().into()));
        values.push((tags::OPENING_PLIES, opening_plies.to_string()));
        let termination = forfeit.as_ref().map_or("normal", |(_, forfeit)| forfeit.offence.into());
        values.push((tags::TERMINATION, termination.into()));
        if let Some((side, forfeit)) = forfeit {
            record.concede(side);
            let waited = waited.filter(|_| matches!(forfeit.offence, Offence::Time | Offence::Hang));
            values.extend(waited.map(|time| (tags::WAITED, times::list(&[time]))));
            values.push((tags::REASON, forfeit.reason.chars().take(1000).collect()));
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
