//! The runner's side of UGI.

use std::time::Duration;

use super::{Dialect, Profile, Turn, needs_moves};
use crate::arena::entrant::{PositionForm, Setting, is_same_option};
use crate::arena::fault::{Fault, Offence};
use crate::arena::openings::{is_full_board, move_list, position_after};
use crate::arena::player::Player;
use crate::arena::process::{Process, Wait, Wiring};
use konane::engine::Stop;
use konane::notation::excerpt;
use konane::rules::{Colour, Game, Move, Path, Position};

/// The most options and remarks that are kept from one answer.
const MAX_KEPT: usize = 1000;
const WIRING: Wiring = Wiring {
    wanted: |line| !line.starts_with("info ") || line.starts_with("info string "),
    farewell: Some("quit"),
    ..Wiring::PLAIN
};

pub struct Ugi<'a> {
    player: &'a Player,
    stop: &'a Stop,
    process: Process,
    wait: Wait,
    options: Vec<Declared>,
    profile: Profile,
    opening_plies: usize,
    /// The reply that its last `bestmove` expects.
    expected: Option<Path>,
    /// The position of a `go ponder` that is under way.
    pondering: Option<Position>,
}

impl<'a> Ugi<'a> {
    pub fn start(player: &'a Player, wait: Wait, stop: &'a Stop) -> Result<Ugi<'a>, Fault> {
        let process = player.spawn(&[], WIRING, stop)?;
        let (options, profile, opening_plies, expected, pondering) = Default::default();
        let mut ugi =
            Ugi { player, stop, process, wait, options, profile, opening_plies, expected, pondering };
        ugi.shake_hands().map_err(|fault| {
            // A refusal of `ugi` in GTP's manner shows an engine of the native protocol.
            let is_native = |reason: &str| reason.contains("after printing '?");
            ugi.process
                .explain(fault)
                .advising("if it speaks the five commands, give protocol=native", is_native)
        })?;
        Ok(ugi)
    }

    fn shake_hands(&mut self) -> Result<(), Fault> {
        let (entrant, greeting) = (&self.player.entrant, self.ask("ugi", "ugiok")?);
        self.options = greeting.iter().filter_map(|line| Declared::parse(line)).collect();
        let mut commands = String::new();
        for setting in &entrant.options {
            commands += &self.setoption(setting).map_err(Fault::Unusable)?;
        }
        self.profile.remarks = remarks_in(&self.ask(&(commands + "isready"), "readyok")?);
        self.profile.threads = self.declared("Threads").and_then(|option| option.value.parse().ok());
        self.profile.lacks_opening_rule = self.declared("Opening").is_none();
        if entrant.limit.is_mixed() && !greeting.iter().any(|line| line.starts_with("id name konane ")) {
            self.profile.warnings.push("gets several limits in one go, and UGI lets it heed only one".into());
        }
        // A match without the weights that it names, say, would measure something else.
        match self.profile.remarks.iter().find(|remark| remark.to_ascii_lowercase().starts_with("error")) {
            Some(refusal) => Err(Fault::Unusable(format!("refused its options: {refusal}"))),
            None => Ok(()),
        }
    }

    fn declared(&self, name: &str) -> Option<&Declared> {
        self.options.iter().find(|option| is_same_option(&option.name, name))
    }

    /// The command for a setting, as a line.
    fn setoption(&mut self, setting: &Setting) -> Result<String, String> {
        match self.options.iter_mut().find(|option| setting.is_named(&option.name)) {
            Some(option) => {
                option.set(setting.value.trim())?;
                if setting.is_named("Ponder") {
                    self.profile.ponders = option.value.eq_ignore_ascii_case("true");
                }
                Ok(format!("setoption name {} value {}\n", option.name, option.value))
            }
            None if setting.shared => Ok(String::new()),
            None => {
                let names: Vec<_> =
                    self.options.iter().take(50).map(|option| excerpt(&option.name)).collect();
                let names = if names.is_empty() { "none".into() } else { names.join(", ") };
                Err(format!("has no option '{}': it declares {names}", excerpt(&setting.name)))
            }
        }
    }

    /// The command that sets the last position of `game`.
    fn position(&self, game: &Game) -> String {
        let given = match self.player.position_form.get() {
            Some(PositionForm::Startpos) => return with_moves("position startpos".into(), game.moves()),
            Some(PositionForm::Moves) => self.opening_plies,
            Some(PositionForm::Fen) | None => game.moves().len(),
        };
        with_moves(format!("position fen {}", position_after(game, given)), &game.moves()[given..])
    }

    /// Whether a move after a FEN changes the side that it takes to be on turn. UGI has no other way to ask.
    fn takes_moves(&mut self, position: &Position) -> Result<bool, Fault> {
        let (fen, first) = (format!("position fen {position}"), &position.legal_moves()[..1]);
        let is_dark = position.turn() == Colour::Dark;
        Ok(self.query(&fen, "p1turn")? == Some(is_dark)
            && self.query(&with_moves(fen, first), "p1turn")? == Some(!is_dark))
    }

    /// `None` if the engine does not know the question.
    fn query(&mut self, position: &str, question: &str) -> Result<Option<bool>, Fault> {
        let said = self.ask(&format!("{position}\nquery {question}\nisready"), "readyok")?;
        Ok(said.iter().find_map(|line| line.trim().strip_prefix("response ")?.trim().parse().ok()))
    }

    fn stop_pondering(&mut self) -> Result<(), Fault> {
        self.pondering.take().map_or(Ok(()), |_| self.best_move("stop", self.wait).map(drop))
    }

    fn best_move(&mut self, command: &str, wait: Wait) -> Result<(String, Duration), Fault> {
        self.process.ask(command, "move", wait, |line| {
            let mut words = line.split_whitespace();
            words.next().filter(|&word| word == "bestmove")?;
            let written = words.next().unwrap_or_default().to_owned();
            self.expected =
                words.skip_while(|&word| word != "ponder").nth(1).and_then(|text| text.parse().ok());
            Some(written)
        })
    }

    /// Sends `commands`, and returns the lines that came before `answer`.
    fn ask(&mut self, commands: &str, answer: &str) -> Result<Vec<String>, Fault> {
        let mut before = Vec::new();
        let asked = self.process.ask(commands, answer, self.wait, |line| {
            let is_answer = line.trim() == answer;
            before.extend((!is_answer && before.len() < MAX_KEPT).then(|| line.to_owned()));
            is_answer.then_some(())
        });
        asked.map(|_| before).map_err(|fault| fault.expecting(format!("the line '{answer}'")))
    }
}

impl Dialect for Ugi<'_> {
    /// Waits until the engine has cleared its tables, so that no clock pays for that.
    fn new_game(&mut self, opening: &Game, title: &str) -> Result<(), Fault> {
        if self.player.position_form.get() == Some(&PositionForm::Startpos) && !is_full_board(opening.start())
        {
            return Err(needs_moves("is given startpos"));
        }
        self.stop_pondering()?;
        self.process.note(title);
        self.opening_plies = opening.moves().len();
        self.ask("uginewgame\nisready", "readyok").map(drop)
    }

    /// If the engine has pondered on this position, it goes on with that search.
    fn ask_move(&mut self, game: &Game, turn: Turn) -> Result<(String, Duration), Fault> {
        if self.pondering.take_if(|pondered| pondered == game.position()).is_some() {
            return self.best_move("ponderhit", turn.wait);
        }
        self.stop_pondering()?;
        self.ask(&(self.position(game) + "\nisready"), "readyok")?;
        let go = self.player.entrant.limit.go(game.position().turn(), turn.clocks);
        self.best_move(&format!("go {go}"), turn.wait)
    }

    fn answer_for(&self, played: Move) -> String {
        format!("bestmove {played}")
    }

    fn moved(&mut self, game: &Game, turn: Turn) -> Result<(), Fault> {
        let Some(reply) = self.expected.take().filter(|_| self.profile.ponders) else { return Ok(()) };
        let mut expected = game.clone();
        if expected.play(&reply).is_err() || expected.position().winner().is_some() {
            return Ok(());
        }
        self.pondering = Some(*expected.position());
        let go = self.player.entrant.limit.go(expected.position().turn(), turn.clocks);
        // The other side's clock must not wait for an answer to `isready`.
        self.process.send(&format!("{}\ngo ponder {go}", self.position(&expected)))
    }

    fn show_end(&mut self, game: &Game, _: Turn) -> Result<(), Fault> {
        self.stop_pondering()?;
        match self.query(&self.position(game), "gameover")? {
            Some(false) => {
                Err(Offence::Illegal.because("says that the game is not over").expecting("'response true'"))
            }
            _ => Ok(()),
        }
    }

    fn try_opening(&mut self, opening: &Game, _: Turn) -> Result<(), Fault> {
        // Only now can it tell that its weights do not serve a board, say.
        let said = self.ask(&(self.position(opening) + "\nisready"), "readyok")?;
        self.profile.remarks.extend(remarks_in(&said));
        if self.player.position_form.get().is_none() {
            let found = self.takes_moves(opening.position());
            let form = if matches!(found, Ok(true)) { PositionForm::Moves } else { PositionForm::Fen };
            self.player.position_form.set(form).ok();
            // To fail at the question is no fault, as a game needs only FENs.
            if let Err(Fault::Forfeit(_)) = found {
                self.process.end();
                *self = Ugi::start(self.player, self.wait, self.stop)?;
            }
        }
        Ok(())
    }

    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn process(&mut self) -> Option<&mut Process> {
        Some(&mut self.process)
    }
}

fn with_moves(command: String, moves: &[Move]) -> String {
    if moves.is_empty() { command } else { format!("{command} moves {}", move_list(moves)) }
}

fn remarks_in(lines: &[String]) -> Vec<String> {
    lines.iter().filter_map(|line| line.strip_prefix("info string ")).map(str::to_owned).collect()
}

/// An option that an engine declares. UGI has no reply for a refused option, so a mistyped one would spoil a match
/// unseen unless it is checked here.
struct Declared {
    name: String,
    /// The default, until the option is set.
    value: String,
    /// The words from the type on: `spin default 16 min 1 max 1024`.
    rest: Vec<String>,
}

impl Declared {
    /// Reads an `option` line.
    fn parse(line: &str) -> Option<Declared> {
        let words: Vec<_> = line.split_whitespace().collect();
        let words = words.strip_prefix(&["option", "name"])?;
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let rest = rest[1..].iter().map(|&word| word.to_owned()).collect();
        let mut declared = Declared { name: name.join(" "), value: String::new(), rest };
        declared.value = declared.fields("default").pop().unwrap_or_default();
        Some(declared)
    }

    /// Takes `value` if the declaration allows it, or says what it should have been.
    fn set(&mut self, value: &str) -> Result<(), String> {
        let one_of = |choices: Vec<String>| {
            let allowed =
                choices.is_empty() || choices.iter().any(|choice| choice.eq_ignore_ascii_case(value));
            (!allowed).then(|| format!("one of {}", excerpt(&choices.join(", "))))
        };
        let wanted = match self.rest.first().map(String::as_str) {
            Some("check") => one_of(vec!["true".into(), "false".into()]),
            Some("combo") => one_of(self.fields("var")),
            Some("spin") => {
                let bound = |key| self.fields(key).pop().and_then(|text| text.parse::<i128>().ok());
                let (min, max) =
                    (bound("min").unwrap_or(i64::MIN.into()), bound("max").unwrap_or(u64::MAX.into()));
                let allowed = value.parse().is_ok_and(|number| (min..=max).contains(&number));
                (!allowed).then(|| format!("a whole number from {min} to {max}"))
            }
            _ => None,
        };
        if let Some(wanted) = wanted {
            return Err(format!("takes {wanted} for {}, not '{}'", excerpt(&self.name), excerpt(value)));
        }
        self.value = value.to_owned();
        Ok(())
    }

    /// The text after each `key`, which may be several words.
    fn fields(&self, key: &str) -> Vec<String> {
        let fields = self.rest.chunk_by(|_, next| !["default", "min", "max", "var"].contains(&next.as_str()));
        fields.filter(|field| field[0] == key).map(|field| field[1..].join(" ")).collect()
    }
}
