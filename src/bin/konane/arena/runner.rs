//! Trying a match's entrants, and playing its games side by side.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::client::Client;
use super::dialect::Profile;
use super::fault::Offence;
use super::plan::Slot;
use super::player::Player;
use super::referee::Referee;
use super::{Broken, Fault, Journal, Plan, Protocol};
use konane::engine::Stop;
use konane::notation::Record;
use konane::rules::{Game, Opening, Size};

const TICK: Duration = Duration::from_millis(500);

pub enum Event {
    Finished(Box<Record>),
    /// An entrant can no longer be run. The others play on without it.
    Withdrawn(Broken),
    /// Nothing has happened for a moment.
    Tick,
}

/// Tries each entrant before the first game, `concurrency` at once. One that cannot even start is a mistake, and
/// no result.
pub fn try_all(plan: &Plan, concurrency: usize, stop: &Stop) -> anyhow::Result<Vec<Result<Profile, Fault>>> {
    let samples = plan.openings.samples()?;
    let try_one = |player: &Player| {
        let mut client = Client::start(player, plan.timeouts, stop)?;
        for opening in &samples {
            let is_odd_board =
                player.entrant.protocol == Protocol::Course && Size::new(8, 8) != Ok(opening.start().size());
            let advise =
                |fault: Fault| fault.advising("if it plays only on 8x8, give --size 8", |_| is_odd_board);
            client.try_opening(opening).map_err(advise)?;
        }
        let mut profile = client.profile();
        profile.warnings.extend(samples.iter().find_map(|opening| rule_warning(player, &profile, opening)));
        Ok(profile)
    };
    let excuse_greed = |tried| match tried {
        // That is for its games to punish.
        Err(Fault::Forfeit(forfeit)) if forfeit.offence == Offence::Memory => Ok(Profile::default()),
        other => other,
    };
    let pool = ThreadPoolBuilder::new().num_threads(concurrency.min(plan.players.len())).build()?;
    Ok(pool.install(|| plan.players.par_iter().with_max_len(1).map(try_one).map(excuse_greed).collect()))
}

/// A warning, if it has to make or to accept a removal under another rule than its protocol has by default.
fn rule_warning(player: &Player, profile: &Profile, opening: &Game) -> Option<String> {
    let assumed =
        if player.entrant.protocol == Protocol::Course { Opening::Centre } else { Opening::Standard };
    let rule = opening.start().opening();
    let hears_any = player.entrant.protocol == Protocol::Native && rule == Opening::Any;
    (profile.lacks_opening_rule && (opening.position().is_removal_turn() || hears_any) && rule != assumed)
        .then(|| {
            format!("cannot be told the opening rule {rule}, and most likely plays by the rule {assumed}")
        })
}

/// Plays the games that are not `done`, saves each, and tells `handle`, which returns whether the match is decided.
/// Returns whether `stop` has interrupted it. No engine is running then.
pub fn play(
    plan: &Plan,
    done: &HashSet<Slot>,
    journal: &mut Journal,
    concurrency: usize,
    stop: &Stop,
    mut handle: impl FnMut(Event) -> anyhow::Result<bool>,
) -> anyhow::Result<bool> {
    let (mut pending, pending_games) = (plan.pending_count(done), Mutex::new(plan.pending_games(done)));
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
                    _ if stop.is_raised() => return Ok(true),
                    Err(RecvTimeoutError::Disconnected) => return Ok(false),
                    Err(RecvTimeoutError::Timeout) => Event::Tick,
                    Ok(event) => event?,
                };
                if let Event::Finished(record) = &event {
                    journal.append(record)?;
                    pending -= 1;
                }
                if handle(event)? || pending == 0 {
                    return Ok(false);
                }
            }
        };
        let outcome = collect();
        stop.raise();
        outcome
    })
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
