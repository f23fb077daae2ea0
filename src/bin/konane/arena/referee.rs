//! Playing games between engines, one at a time, under the rules and the clocks.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Duration;

use super::client::Client;
use super::family::Usage;
use super::fault::{Fault, Forfeit, Offence};
use super::plan::Slot;
use super::{Plan, tags};
use konane::engine::Stop;
use konane::notation::Record;
use konane::rules::{Colour, Game};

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
    opening_plies: usize,
    /// By colour.
    times: [Vec<Duration>; 2],
    usage: [Option<Usage>; 2],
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
        self.clients.retain(|index, _| slot.players.contains(index));
        let opening_plies = opening.moves().len();
        let mut live = LiveGame {
            slot,
            game: opening,
            opening_plies,
            times: Default::default(),
            usage: [None; 2],
            waited: None,
        };
        let outcome = self.play_out(&mut live);
        live.usage = slot.players.map(|index| self.clients.get_mut(&index)?.take_usage());
        // One that has passed its cap since its last turn must not lose the next game for it.
        self.clients.retain(|_, client| client.check_memory().is_ok());
        let Err((side, fault)) = outcome else { return Ok(self.record(live, None)) };
        // Whatever state it is in, the next game gets a new process.
        let index = slot.players[side as usize];
        self.clients.remove(&index);
        match fault {
            Fault::Forfeit(forfeit) => Ok(self.record(live, Some((side, forfeit)))),
            other => Err((index, other)),
        }
    }

    fn play_out(&mut self, live: &mut LiveGame) -> Result<(), (Colour, Fault)> {
        let (plan, Slot { round, players }) = (self.plan, live.slot);
        let entrant = |side: Colour| &plan.players[players[side as usize]].entrant;
        for side in [Colour::Dark, Colour::Light] {
            let title = format!("round {round}, as {side} against {}", entrant(!side).name);
            let client = self.client(players[side as usize]).map_err(|fault| (side, fault))?;
            client.new_game(&live.game, &title).map_err(|fault| (side, fault))?;
            // Its start, and the clearing of its tables, are no part of its play.
            client.take_usage();
        }
        while live.game.position().winner().is_none() {
            let side = live.game.position().turn();
            let clocks =
                [side, !side].map(|side| entrant(side).limit.clock_after(&live.times[side as usize]));
            let client = self.client(players[side as usize]).map_err(|fault| (side, fault))?;
            live.waited = Some(client.wait(clocks[0]).time);
            let time = client.play(&mut live.game, clocks);
            live.times[side as usize].push(time.map_err(|fault| (side, fault))?);
        }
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

    fn record(&self, live: LiveGame, forfeit: Option<(Colour, Forfeit)>) -> Record {
        let LiveGame { slot, game, opening_plies, times, mut usage, waited } = live;
        if let Some((side, forfeit)) = &forfeit {
            usage[*side as usize] = forfeit.usage;
        }
        let (game, opening_plies) = self.plan.openings.recorded(game, opening_plies);
        let mut record = Record::new(game);
        // The return game is the one in which the entrant that was named earlier is light.
        let leg = if slot.players.is_sorted() { "1" } else { "2" };
        // The journal knows a torn game of its own by this first tag.
        let mut values = vec![
            (tags::MATCH, self.plan.id.clone()),
            (tags::ROUND, slot.round.to_string()),
            (tags::LEG, leg.into()),
        ];
        for (side, index) in slot.players.into_iter().enumerate() {
            let player = &self.plan.players[index];
            values.push((tags::NAME[side], player.name().into()));
            values.push((tags::VERSION[side], player.version.tag().into()));
            values.push((tags::LIMIT[side], player.entrant.limit.to_string()));
            values.push((tags::TIMES[side], tags::time_list(&times[side])));
            values.extend(usage[side].map(|usage| (tags::CPU[side], usage.cpu.as_millis().to_string())));
            values.extend(usage[side].map(|usage| (tags::MEMORY[side], format!("{:.1}", usage.peak_mib))));
            values.extend(player.entrant.reference.map(|elo| (tags::REFERENCE[side], elo.to_string())));
        }
        values.push((tags::OPENING_SET, self.plan.opening_set.clone()));
        values.push((tags::OPENING_PLIES, opening_plies.to_string()));
        let termination = forfeit.as_ref().map_or("normal", |(_, forfeit)| forfeit.offence.into());
        values.push((tags::TERMINATION, termination.into()));
        if let Some((side, forfeit)) = forfeit {
            record.concede(side);
            let waited = waited.filter(|_| matches!(forfeit.offence, Offence::Time | Offence::Hang));
            values.extend(waited.map(|time| (tags::WAITED, tags::time_list(&[time]))));
            values.push((tags::REASON, forfeit.reason.chars().take(1000).collect()));
        }
        for (name, value) in values {
            record.set_tag(name, &value).expect("names, limits and times are short enough for a tag");
        }
        record
    }
}
