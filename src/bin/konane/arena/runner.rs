//! Playing a match's games side by side.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::plan::Slot;
use super::referee::Referee;
use super::{Broken, Fault, Plan};
use konane::engine::Stop;
use konane::notation::Record;
use konane::rules::Game;

const TICK: Duration = Duration::from_millis(500);

pub enum Event {
    Finished(Box<Record>),
    /// An entrant can no longer be run. The others play on without it.
    Withdrawn(Broken),
    /// Nothing has happened for a moment.
    Tick,
}

/// Plays the games that are not `done`, and tells `handle` of each, until that breaks off or `stop` is raised.
/// When this returns, no engine is running.
pub fn play(
    plan: &Plan,
    done: &HashSet<Slot>,
    concurrency: usize,
    stop: &Stop,
    mut handle: impl FnMut(Event) -> anyhow::Result<ControlFlow<()>>,
) -> anyhow::Result<Ending> {
    let pending_games = Mutex::new(plan.pending_games(done));
    let next = || pending_games.lock().ok()?.next().filter(|_| !stop.is_raised());
    thread::scope(|scope| {
        // The channel has no buffer, so a referee starts no game until its last one is being saved.
        let (sender, events) = mpsc::sync_channel(0);
        let started = (0..concurrency).try_for_each(|_| {
            let sender = sender.clone();
            let work = move || {
                let mut referee = Referee::new(plan, stop);
                std::iter::from_fn(next)
                    .filter_map(|game| {
                        game.map(|(slot, opening)| play_one(&mut referee, plan, slot, opening)).transpose()
                    })
                    .try_for_each(|event| sender.send(event).ok())
            };
            thread::Builder::new().spawn_scoped(scope, work).map(drop)
        });
        drop(sender);
        let collect = move || {
            started?;
            loop {
                let event = match events.recv_timeout(TICK) {
                    // The signal that stops the runner may have reached an engine too, which is no crash of its own.
                    _ if stop.is_raised() => return Ok(Ending::Interrupted),
                    Err(RecvTimeoutError::Disconnected) => return Ok(Ending::Complete),
                    Err(RecvTimeoutError::Timeout) => Event::Tick,
                    Ok(event) => event?,
                };
                if handle(event)?.is_break() {
                    return Ok(Ending::Complete);
                }
            }
        };
        let outcome = collect();
        stop.raise();
        outcome
    })
}

#[derive(PartialEq, Eq)]
pub enum Ending {
    Complete,
    Interrupted,
}

fn play_one(referee: &mut Referee, plan: &Plan, slot: Slot, opening: Game) -> Option<Event> {
    match referee.play(slot, opening) {
        Ok(record) => Some(Event::Finished(Box::new(record))),
        Err((_, Fault::Stopped)) => None,
        Err((index, fault)) => {
            let player = &plan.players[index];
            player.withdraw().then(|| Event::Withdrawn(fault.of(player.name())))
        }
    }
}
