//! The runner's side of the course convention: a process for each game, which is given a board in a file and its
//! colour, and then prints and reads moves in turn.

use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Duration;

use tempfile::TempPath;

use super::{Dialect, Profile, Turn, in_course_letters};
use crate::arena::entrant::Entrant;
use crate::arena::fault::{Fault, Offence, quote};
use crate::arena::player::Player;
use crate::arena::process::{Process, Wait, Wiring};
use konane::engine::{Options, Stop};
use konane::notation::excerpt;
use konane::rules::{Game, Move, Path, Position};

/// The courses' referee runs agents under `stdbuf`, so many of them never flush.
const WIRING: Wiring = Wiring { terminal: true, ..Wiring::PLAIN };

pub struct Course<'a> {
    player: &'a Player,
    stop: &'a Stop,
    wait: Wait,
    title: String,
    /// It moves as soon as it starts, so it is started on its first turn.
    agent: Option<Agent>,
}

struct Agent {
    process: Process,
    /// The file goes when this is dropped.
    _board: TempPath,
}

impl<'a> Course<'a> {
    pub fn new(player: &'a Player, wait: Wait, stop: &'a Stop) -> Result<Course<'a>, Fault> {
        let entrant = &player.entrant;
        match entrant.options.iter().find(|option| !option.shared && !entrant.is_this_program) {
            Some(option) => Err(Fault::Unusable(format!(
                "has no option '{}': a course entrant takes only the arguments of its command",
                excerpt(&option.name)
            ))),
            None => Ok(Course { player, stop, wait, title: String::new(), agent: None }),
        }
    }

    fn start(&self, position: &Position) -> Result<Agent, Fault> {
        let (ranks, side) = in_course_letters(position, "O");
        let board = write_board(&ranks)
            .map_err(|error| Fault::Unusable(format!("cannot be given a board: {error}")))?;
        let mut arguments = own_arguments(&self.player.entrant);
        arguments.extend([board.as_os_str().into(), side.into()]);
        let process = self.player.spawn(&arguments, WIRING, self.stop)?;
        process.note(&format!("{}, from the board {ranks}", self.title));
        Ok(Agent { process, _board: board })
    }
}

impl Dialect for Course<'_> {
    fn new_game(&mut self, _: &Game, title: &str) -> Result<(), Fault> {
        (self.agent, self.title) = (None, title.to_owned());
        Ok(())
    }

    fn ask_move(&mut self, game: &Game, turn: Turn) -> Result<(String, Duration), Fault> {
        let last = game.moves().last().filter(|_| self.agent.is_some()).map(|&last| self.answer_for(last));
        let agent = match self.agent.take() {
            Some(agent) => agent,
            None => self.start(game.position())?,
        };
        let process = &mut self.agent.insert(agent).process;
        process.ask(&last.unwrap_or_default(), "move", turn.wait, |line| Some(line.trim().to_owned()))
    }

    fn answer_for(&self, played: Move) -> String {
        let ends = Path::new(played.from(), (!played.is_removal()).then_some(played.to()));
        ends.to_string().to_ascii_uppercase()
    }

    /// There is no handshake, so it must give something like a move. A late or illegal one is for a game to punish.
    fn try_opening(&mut self, opening: &Game, turn: Turn) -> Result<(), Fault> {
        let wait = Wait::at_most(self.wait.time.max(turn.wait.time));
        let checked = self.ask_move(opening, Turn { wait, ..turn }).and_then(|(written, _)| {
            let not_a_move =
                |_| Offence::Illegal.because(format!("printed '{}' for its first move", quote(&written)));
            written.parse::<Path>().map(drop).map_err(not_a_move)
        });
        checked.map_err(|fault| {
            fault.expecting("a line with only a move, such as 'D5' or 'H5-B5'. All else goes to stderr")
        })
    }

    fn profile(&self) -> Profile {
        let Entrant { limit, is_this_program, .. } = self.player.entrant;
        let has_unknown_count = limit.nodes.is_some() || limit.depth.is_some() && !is_this_program;
        let warning = has_unknown_count.then(|| "cannot be told a depth or a number of nodes".into());
        Profile {
            warnings: Vec::from_iter(warning),
            lacks_time: limit.is_timed() && !is_this_program,
            lacks_opening_rule: !is_this_program,
            ..Profile::default()
        }
    }

    fn process(&mut self) -> Option<&mut Process> {
        self.agent.as_mut().map(|agent| &mut agent.process)
    }
}

/// An entrant with no command is `konane course`, which takes its limits and options as flags.
fn own_arguments(entrant: &Entrant) -> Vec<OsString> {
    if !entrant.is_this_program {
        return Vec::new();
    }
    let mut flags = std::collections::BTreeMap::new();
    flags.extend(entrant.limit.movetime.map(|time| ("time".to_owned(), time.as_millis().to_string())));
    flags.extend(entrant.limit.depth.map(|depth| ("depth".to_owned(), depth.to_string())));
    for option in &entrant.options {
        let name = Options::default().get(&option.name).map_or(option.name.as_str(), |known| known.name);
        flags.insert(heck::ToKebabCase::to_kebab_case(name), option.value.clone());
    }
    let flags = flags.iter().map(|(name, value)| format!("--{name}={value}").into());
    ["course".into()].into_iter().chain(flags).collect()
}

fn write_board(ranks: &str) -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("konane-").suffix(".txt").tempfile()?;
    writeln!(file, "{}", ranks.replace('/', "\n"))?;
    Ok(file.into_temp_path())
}
