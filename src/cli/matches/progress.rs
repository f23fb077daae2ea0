//! What a match shows on stderr while it runs: a bar on a terminal, and a line now and then in a log.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::table::{elo_text, sprt_text};
use crate::arena::{self, Sprt, Tally};
use crate::cli::say;
use crate::notation::Record;

const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    test: Option<Sprt>,
    logged: Instant,
    /// The engines' files that have been written to. `None` until a game has ended.
    changed: Option<HashSet<PathBuf>>,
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
        Progress { bar, test, logged: Instant::now(), changed: None }
    }

    /// Takes in a game that has just been counted.
    pub fn show(&mut self, record: &Record, tally: &Tally) {
        if let Some(notice) = arena::forfeit_notice(record) {
            self.bar.suspend(|| say(&notice));
        }
        if !self.bar.is_hidden() {
            self.bar.set_position(tally.games());
            self.bar.set_message(self.standing(tally));
        } else if self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            say(format!("{} games  {}", tally.games(), self.standing(tally)).trim_end());
        }
    }

    /// Warns of an engine's file that has changed, as a process that starts from now on reads the new one. Those that
    /// change by the end of the first game are most likely the engines' own output.
    pub fn note_changes<'a>(&mut self, files: impl Iterator<Item = (&'a Path, bool)>) {
        let is_first_game = self.changed.is_none();
        let known = self.changed.get_or_insert_default();
        for (path, may_be_log) in files.filter(|&(path, _)| known.insert(path.into())) {
            let notice = match may_be_log && is_first_game {
                true => format!(
                    "{path:?} was written in the first game, so it is taken for a log and not checked"
                ),
                false => format!("warning: {path:?} has changed, so later games may be another engine's"),
            };
            self.bar.suspend(|| say(&notice));
        }
    }

    /// The first engine against the others.
    fn standing(&self, tally: &Tally) -> String {
        let first = tally.standing(0);
        let test = self.test.map(|test| format!("  {}", sprt_text(&test.state(tally.leading_pairs()))));
        format!("+{} -{}  Elo {}{}", first.wins, first.losses, elo_text(first.elo), test.unwrap_or_default())
    }
}
