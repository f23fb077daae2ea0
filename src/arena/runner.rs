//! Playing a match's games side by side.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::Plan;
use super::plan::Slot;
use super::referee::Referee;
use crate::engine::Stop;
use crate::notation::Record;

/// Plays the games that are not `done`, and passes each to `finished`, until that breaks off or `stop` is raised.
/// When this returns, no engine is running.
pub fn play(
    plan: &Plan,
    done: &HashSet<Slot>,
    concurrency: usize,
    stop: &Stop,
    mut finished: impl FnMut(&Record) -> anyhow::Result<ControlFlow<()>>,
) -> anyhow::Result<()> {
    let pending_games = Mutex::new(plan.pending_games(done));
    let next = || pending_games.lock().ok()?.next();
    thread::scope(|scope| {
        // The channel has no buffer, so a referee starts no game until its last one is being saved.
        let (sender, records) = mpsc::sync_channel(0);
        let started = (0..concurrency).try_for_each(|_| {
            let sender = sender.clone();
            let work = move || {
                let mut referee = Referee::new(plan, stop);
                let mut play = |game: Result<_, _>| {
                    let (slot, opening) = game?;
                    referee.play(slot, opening)
                };
                std::iter::from_fn(next)
                    .map_while(|game| play(game).transpose())
                    .try_for_each(|record| sender.send(record).ok())
            };
            thread::Builder::new().spawn_scoped(scope, work).map(drop)
        });
        drop(sender);
        let collect = || {
            started?;
            for record in records {
                // The signal that stops the runner may have reached an engine too, which is no crash of its own.
                if stop.is_raised() || finished(&record?)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        let outcome = collect();
        stop.raise();
        outcome
    })
}
