//! What a match shows on stderr: what its entrants' trial finds, and then a bar on a terminal, or a line now and
//! then in a log.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::results::Results;
use super::table::{elo_text, sprt_text};
use crate::arena::{self, Broken, Event, Fault, Plan, Tally, tags};
use crate::say;
use crate::signals::exit_interrupted;
use konane::engine::{Options, Stop};
use konane::notation::{Record, excerpt};

const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Says what each entrant has to say and what is wrong with it. The broken ones are withdrawn and returned.
pub fn try_entrants(plan: &Plan, concurrency: usize, stop: &Stop) -> anyhow::Result<Vec<Broken>> {
    // An engine that never answers would leave the terminal blank for a minute.
    let ((_running, ended), most) = (mpsc::channel::<()>(), plan.timeouts.answer.as_secs_f64());
    thread::Builder::new().spawn(move || {
        if ended.recv_timeout(LOG_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
            say(&format!("still trying the engines: each may take {most} s to answer, which --timeout sets"));
        }
    })?;
    let (mut broken, mut threads, mut pondering) = (Vec::new(), Vec::new(), false);
    for (player, tried) in plan.players.iter().zip(arena::try_all(plan, concurrency, stop)?) {
        let name = excerpt(player.name());
        match tried {
            Ok(profile) => {
                profile.remarks.iter().for_each(|remark| say(&format!("{name} says: {remark}")));
                profile.warnings.iter().for_each(|warning| say(&format!("warning: {name} {warning}")));
                threads.push(profile.threads.filter(|_| !player.entrant.is_level()).unwrap_or(1));
                pondering |= profile.ponders;
            }
            Err(Fault::Stopped) => exit_interrupted("the match has not begun"),
            Err(fault) => {
                player.withdraw();
                say(&format!("broken: {}", fault.of(player.name())));
                broken.push(fault.of(player.name()));
            }
        }
    }
    threads.sort_unstable();
    // An engine that ponders searches on its opponent's time too.
    let threads: usize = threads.iter().rev().take(1 + usize::from(pondering)).sum();
    let (wanted, cores) = (threads.saturating_mul(concurrency), Options::default().threads);
    if wanted > cores {
        say(&format!(
            "warning: {wanted} threads will search on {cores} cores: lower --threads or --concurrency"
        ));
    }
    Ok(broken)
}

pub struct Progress {
    bar: ProgressBar,
    /// The games that the match will have, if that is known.
    total: Option<u64>,
    logged: Instant,
    /// The engines' files whose change has been mentioned.
    changed: HashSet<PathBuf>,
    has_failed_to_publish: bool,
}

impl Progress {
    pub fn start(file: &str, played: u64, total: Option<u64>) -> Progress {
        match played {
            0 => say(&format!("saving the games to {file}")),
            games => say(&format!("resuming {file} after {games} games")),
        }
        let template = match total {
            Some(_) => "[{bar:20}] {pos}/{len} games, {eta} left  {wide_msg}",
            None => "{pos} games in {elapsed}  {wide_msg}",
        };
        let style =
            ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr_with_hz(4))
            .with_style(style)
            .with_finish(ProgressFinish::AndClear)
            .with_position(played);
        bar.reset_eta();
        bar.tick();
        Progress { bar, total, logged: Instant::now(), changed: HashSet::new(), has_failed_to_publish: false }
    }

    /// Adds what has happened to the results, and shows it.
    pub fn follow(&mut self, event: Event, plan: &Plan, results: &mut Results) -> anyhow::Result<()> {
        match event {
            Event::Finished(record) => {
                results.add(&record)?;
                self.show(&record, &results.tally);
                self.note_changes(plan, &record);
            }
            Event::Withdrawn(broken) => {
                self.say(&format!("broken: {broken}"));
                results.tally.broken.push(broken);
                self.total = None;
            }
            Event::Tick => {}
        }
        // The games matter more than a page that a viewer has locked, say.
        if let Err(error) = results.refresh(self.total)
            && !std::mem::replace(&mut self.has_failed_to_publish, true)
        {
            self.say(&format!("warning: {error:#}"));
        }
        Ok(())
    }

    fn show(&mut self, record: &Record, tally: &Tally) {
        let name = |side| tags::of(record, side, tags::NAME).map(excerpt).unwrap_or_default();
        if let (Some(winner), Some(round), Some(reason)) =
            (record.winner(), record.tag(tags::ROUND), record.tag(tags::REASON))
        {
            self.say(&format!(
                "{} forfeits against {} in round {round}: it {reason}",
                name(!winner),
                name(winner)
            ));
        }
        self.bar.set_position(tally.games());
        if !self.bar.is_hidden() {
            self.bar.set_message(standing(tally));
        } else if self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            let (games, left) = (tally.games(), HumanDuration(self.bar.eta()));
            let count = self
                .total
                .map_or(format!("{games} games"), |all| format!("{games}/{all} games, {left} left"));
            say(&format!("{count}  {}", standing(tally)));
        }
    }

    fn say(&self, notice: &str) {
        self.bar.suspend(|| say(notice));
    }

    /// Warns of a changed file of an engine that has played `record`, as a process that starts from now on reads the
    /// new one. Those that change by the end of its first game are most likely its own output.
    fn note_changes(&mut self, plan: &Plan, record: &Record) {
        let names = tags::NAME.map(|tag| record.tag(tag));
        let players = plan.players.iter().filter(|player| names.contains(&Some(player.name())));
        for (path, is_log) in players.flat_map(|player| player.version.changed_files()) {
            let notice = match is_log {
                _ if !self.changed.insert(path.into()) => continue,
                true => format!(
                    "{path:?} was written in the first game, so it is taken for a log and not checked"
                ),
                false => format!("warning: {path:?} has changed, so later games may be another engine's"),
            };
            self.say(&notice);
        }
    }
}

/// The score in a match of two, or else how the event as a whole is going.
fn standing(tally: &Tally) -> String {
    let (first, engines) = (tally.first_score(), tally.roster.names().len());
    if engines > 2 {
        return format!("engines: {engines}, broken: {}, forfeits: {}", tally.broken.len(), tally.forfeits());
    }
    let test = tally.test_state().map_or(String::new(), |state| format!("  {}", sprt_text(&state)));
    format!("+{} -{}  Elo {}{test}", first.wins, first.losses, elo_text(first.pairs.elo()))
}
