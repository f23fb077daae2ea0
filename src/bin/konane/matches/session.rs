//! One run of a match: taking up its game file, and playing what that lacks.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::progress::Progress;
use super::results::Results;
use crate::arena::{self, Ending, Event, Journal, Plan, Slot};
use crate::{input, say};
use konane::engine::Stop;
use konane::notation::excerpt;

pub struct Session {
    journal: Journal,
    done: HashSet<Slot>,
}

impl Session {
    /// Counts the games of earlier runs, and gives the plan their match's id.
    pub fn resume(plan: &mut Plan, mut journal: Journal, results: &mut Results) -> anyhow::Result<Session> {
        for player in plan.players.iter().filter(|player| player.is_playing()) {
            results.tally.roster.enter(player.name())?;
        }
        let earlier = journal.resume(plan, |record| results.add(record))?;
        if let Some(id) = &earlier.id {
            plan.id.clone_from(id);
        }
        for (index, player) in plan.players.iter().enumerate().filter(|(_, player)| player.is_playing()) {
            // One that has yet to play has no tag, and replaces its earlier versions all the same.
            results.tally.roster.seat(&plan.id, player.name(), player.version.known_tag().or(Some("")))?;
            if earlier.is_mended(index) {
                let name = excerpt(player.name());
                say(&format!(
                    "{name} has changed, so it plays again. Its earlier games are kept, and no longer count"
                ));
            }
        }
        Ok(Session { journal, done: earlier.done })
    }

    /// A match that `is_open_ended` has no number of games that is worth showing.
    pub fn play(
        mut self,
        plan: &Plan,
        results: &mut Results,
        is_open_ended: bool,
        concurrency: usize,
        stop: &Stop,
    ) -> anyhow::Result<Ending> {
        let (file, mut pending) = (input::name(self.journal.path()), plan.pending_count(&self.done));
        if pending == 0 || is_decided(results) {
            say(&format!("{file} holds the whole match already"));
            return Ok(Ending::Complete);
        }
        let mut total = (!is_open_ended).then(|| results.tally.games() + pending);
        let mut progress = Progress::start(&file, total, &results.tally, results.test);
        let mut has_warned = false;
        arena::play(plan, &self.done, concurrency, stop, |event| {
            match event {
                Event::Finished(record) => {
                    self.journal.append(&record)?;
                    results.add(&record)?;
                    progress.show(&record, &results.tally);
                    progress.note_changes(plan, &record);
                    pending -= 1;
                }
                Event::Withdrawn(broken) => {
                    progress.say(&format!("broken: {broken}"));
                    results.broken.push(broken);
                    total = None;
                }
                Event::Tick => {}
            }
            // The games matter more than a page that a viewer has locked, say.
            if let Err(error) = results.refresh(total)
                && !std::mem::replace(&mut has_warned, true)
            {
                progress.say(&format!("warning: {error:#}"));
            }
            Ok(if pending == 0 || is_decided(results) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })
    }
}

fn is_decided(results: &Results) -> bool {
    results.test.is_some_and(|test| test.state(results.tally.first_score().pairs).verdict.is_some())
}
