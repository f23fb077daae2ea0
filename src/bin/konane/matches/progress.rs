//! What a match shows on stderr while it runs: a bar on a terminal, and a line now and then in a log.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::table::{elo_text, sprt_text};
use crate::arena::{Plan, Sprt, Tally, tags};
use crate::say;
use konane::notation::{Record, excerpt};
use konane::rules::Colour;

const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    test: Option<Sprt>,
    logged: Instant,
    /// The engines' files whose change has been mentioned.
    changed: HashSet<PathBuf>,
}

impl Progress {
    pub fn start(file: &str, total: Option<u64>, tally: &Tally, test: Option<Sprt>) -> Progress {
        match tally.games() {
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
            .with_position(tally.games());
        bar.reset_eta();
        bar.tick();
        Progress { bar, test, logged: Instant::now(), changed: HashSet::new() }
    }

    /// Takes in a game that has just been counted.
    pub fn show(&mut self, record: &Record, tally: &Tally) {
        if let Some(notice) = tags::forfeit_notice(record) {
            self.say(&notice);
        }
        if !self.bar.is_hidden() {
            self.bar.set_position(tally.games());
            self.bar.set_message(self.standing(tally));
        } else if self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            say(format!("{} games  {}", tally.games(), self.standing(tally)).trim_end());
        }
    }

    pub fn say(&self, notice: &str) {
        self.bar.suspend(|| say(notice));
    }

    /// Warns of a changed file of an engine that has played `record`, as a process that starts from now on reads the
    /// new one. Those that change by the end of its first game are most likely its own output.
    pub fn note_changes(&mut self, plan: &Plan, record: &Record) {
        let names = [Colour::Dark, Colour::Light].map(|side| tags::player(record, side));
        let players = plan.players.iter().filter(|player| names.contains(&Some(player.name())));
        for (path, is_log) in players.flat_map(|player| player.version.changed_files()) {
            if self.changed.insert(path.into()) {
                self.say(&match is_log {
                    true => format!(
                        "{path:?} was written in the first game, so it is taken for a log and not checked"
                    ),
                    false => format!("warning: {path:?} has changed, so later games may be another engine's"),
                });
            }
        }
    }

    /// The first engine against the others.
    fn standing(&self, tally: &Tally) -> String {
        let first = tally.first_score();
        let name = match tally.roster.names() {
            [first, _, _, ..] => excerpt(first) + " ",
            _ => String::new(),
        };
        let test = self.test.map(|test| format!("  {}", sprt_text(&test.state(first.pairs))));
        format!(
            "{name}+{} -{}  Elo {}{}",
            first.wins,
            first.losses,
            elo_text(first.pairs.elo()),
            test.unwrap_or_default()
        )
    }
}
