//! The runner's side of the native protocol. An engine needs only `newgame`, `remove`, `play`, `genmove` and
//! `setdepth`, and may refuse all else.

use std::time::Duration;

use super::{Dialect, Profile, Turn, needs_moves};
use crate::arena::fault::{Fault, Offence, quote};
use crate::arena::openings::is_full_board;
use crate::arena::player::Player;
use crate::arena::process::{Process, Wait, Wiring};
use konane::engine::Stop;
use konane::notation::excerpt;
use konane::rules::{Game, Move, Path};

const WIRING: Wiring = Wiring { farewell: Some("quit"), ..Wiring::PLAIN };

/// The text after `=`, or the whole line of a refusal.
type Reply = Result<String, String>;

/// How an engine takes times.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seconds {
    Fractional,
    /// As in GTP.
    Whole,
}

pub struct Native<'a> {
    player: &'a Player,
    process: Process,
    wait: Wait,
    profile: Profile,
    /// How many of the game's moves it knows of.
    plies: usize,
    /// `None` if it has no clock, or has refused `time_left`.
    time_left: Option<Seconds>,
}

impl<'a> Native<'a> {
    pub fn start(player: &'a Player, wait: Wait, stop: &Stop) -> Result<Native<'a>, Fault> {
        let (process, profile) = (player.spawn(&[], WIRING, stop)?, Profile::default());
        let mut native = Native { player, process, wait, profile, plies: 0, time_left: None };
        native.set_options().map_err(|fault| native.process.explain(fault))?;
        Ok(native)
    }

    fn set_options(&mut self) -> Result<(), Fault> {
        self.profile.lacks_opening_rule = true;
        for setting in &self.player.entrant.options {
            let value = setting.value.trim();
            match self.ask(&format!("setoption {} {value}", setting.name.replace(' ', "")))? {
                Ok(_) if setting.is_named("Threads") => self.profile.threads = value.parse().ok(),
                Ok(_) if setting.is_named("Ponder") => {
                    self.profile.ponders = value.eq_ignore_ascii_case("true")
                }
                Ok(_) if setting.is_named("Opening") => self.profile.lacks_opening_rule = false,
                Err(refusal) if !setting.shared => {
                    let name = excerpt(&setting.name);
                    return Err(Fault::Unusable(format!("refused its option {name}: {refusal}")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// They are given for each game, as `newgame` may make a simple engine forget them.
    fn set_limits(&mut self) -> Result<(), Fault> {
        let (limit, mut warnings) = (self.player.entrant.limit, Vec::new());
        if let Some(depth) = limit.depth {
            self.order(&format!("setdepth {depth}"))?;
        }
        let mut unknown = None;
        if let Some(time) = limit.movetime
            && self.ask(&format!("settime {}", time.as_millis()))?.is_err()
        {
            unknown = Some("settime");
        }
        if let Some(clock) = limit.clock {
            let settings = self.tell_time(Some(Seconds::Fractional), clock.remaining, |main| {
                format!("time_settings {main} 0 0")
            })?;
            if settings.is_some() && !clock.increment.is_zero() {
                self.ask(&format!("time_increment {}", clock.increment.as_secs_f64())).map(drop)?;
            }
            unknown = unknown.or(settings.is_none().then_some("time_settings"));
            self.time_left = settings;
        }
        self.profile.lacks_time = unknown.is_some();
        if let Some(command) = unknown.filter(|_| limit.depth.is_none()) {
            warnings.push(format!(
                "refuses {command}, so it is timed but not told its time: a depth would limit it"
            ));
        }
        warnings.extend(limit.nodes.map(|_| "cannot be told a number of nodes".into()));
        self.profile.warnings = warnings;
        Ok(())
    }

    /// Sends a command with a time in it, in whole seconds if a fraction is refused. Returns the form that served.
    fn tell_time(
        &mut self,
        form: Option<Seconds>,
        time: Duration,
        command: impl Fn(f64) -> String,
    ) -> Result<Option<Seconds>, Fault> {
        let seconds = time.as_millis() as f64 / 1e3;
        Ok(match form {
            Some(Seconds::Fractional) if self.ask(&command(seconds))?.is_ok() => form,
            Some(Seconds::Fractional) if seconds.fract() == 0.0 => None,
            Some(_) => self.ask(&command(seconds.floor()))?.ok().map(|_| Seconds::Whole),
            None => None,
        })
    }

    /// Sends the moves that it has not heard of.
    fn catch_up(&mut self, game: &Game) -> Result<(), Fault> {
        for played in &game.moves()[self.plies..] {
            self.order(&format!("{} {played}", if played.is_removal() { "remove" } else { "play" }))?;
        }
        self.plies = game.moves().len();
        Ok(())
    }

    /// Sends a command that it must take.
    fn order(&mut self, command: &str) -> Result<(), Fault> {
        self.ask(command)?.map(drop).map_err(|refusal| refused(command, &refusal).expecting("the line '='"))
    }

    fn ask(&mut self, command: &str) -> Result<Reply, Fault> {
        let asked =
            self.process.ask(command, &format!("reply to '{}'", excerpt(command)), self.wait, reply_in);
        asked
            .map(|(reply, _)| reply)
            .map_err(|fault| fault.expecting("a line that starts with '=', or with '?' to refuse"))
    }
}

impl Dialect for Native<'_> {
    fn new_game(&mut self, opening: &Game, title: &str) -> Result<(), Fault> {
        self.process.note(title);
        let (start, size) = (opening.start(), opening.start().size());
        let is_square = size.width() == size.height();
        self.order(&if is_square { format!("newgame {}", size.width()) } else { format!("newgame {size}") })?;
        if !is_full_board(start) {
            let taken = self.ask(&format!("setboard {start}"))?;
            taken.map_err(|refusal| needs_moves(&format!("answered setboard with '{refusal}'")))?;
        }
        self.plies = 0;
        self.set_limits()?;
        self.catch_up(opening)
    }

    fn ask_move(&mut self, game: &Game, turn: Turn) -> Result<(String, Duration), Fault> {
        self.catch_up(game)?;
        if let Some(clock) = turn.clocks[0] {
            let command = |left| format!("time_left {} {left} 0", game.position().turn());
            self.time_left = self.tell_time(self.time_left, clock.remaining, command)?;
        }
        let (reply, time) = self.process.ask("genmove", "move", turn.wait, reply_in)?;
        self.plies += 1;
        reply.map(|written| (written, time)).map_err(|refusal| refused("genmove", &refusal))
    }

    fn answer_for(&self, played: Move) -> String {
        format!("= {played}")
    }

    fn show_end(&mut self, game: &Game, turn: Turn) -> Result<(), Fault> {
        self.catch_up(game)?;
        let expecting = |fault: Fault| fault.expecting("the line '= resign'");
        let (reply, _) = self.process.ask("genmove", "reply", turn.wait, reply_in).map_err(expecting)?;
        let Some(written) = reply.ok().filter(|text| text.parse::<Path>().is_ok()) else { return Ok(()) };
        Err(expecting(
            Offence::Illegal.because(format!("played '{}', but it has no move", excerpt(&written))),
        ))
    }

    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn process(&mut self) -> Option<&mut Process> {
        Some(&mut self.process)
    }
}

/// Other lines, such as the rest of a long reply, are passed over.
fn reply_in(line: &str) -> Option<Reply> {
    let line = line.trim();
    match line.strip_prefix('=') {
        // A rule across the screen is no reply.
        Some(text) => (!text.starts_with('=')).then(|| Ok(text.trim().to_owned())),
        None => line.starts_with('?').then(|| Err(quote(line))),
    }
}

fn refused(command: &str, refusal: &str) -> Fault {
    Offence::Illegal.because(format!("answered '{command}' with '{refusal}'"))
}
