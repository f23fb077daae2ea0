//! What a match shows on stderr while it runs: a bar on a terminal, and a line now and then in a log.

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
        Progress { bar, test, logged: Instant::now() }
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

    /// The first engine against the others.
    fn standing(&self, tally: &Tally) -> String {
        let first = tally.standing(0);
        let test = self.test.map(|test| format!("  {}", sprt_text(&test.state(tally.leading_pairs()))));
        format!("+{} -{}  Elo {}{}", first.wins, first.losses, elo_text(first.elo), test.unwrap_or_default())
    }
}
