//! The runner's side of the courses' Python classes, which `scripts/getmove_bridge.py` loads and calls.

use std::ffi::OsString;
use std::time::Duration;

use super::{Dialect, Profile, Turn, in_course_letters};
use crate::arena::entrant::BRIDGE_VARIABLE;
use crate::arena::fault::Fault;
use crate::arena::player::Player;
use crate::arena::process::{Process, Wait, Wiring};
use konane::engine::Stop;
use konane::rules::{Game, Move, Path, Position, Size, Square};

const WIRING: Wiring = Wiring {
    environment: &[(BRIDGE_VARIABLE, include_str!("../../../../../scripts/getmove_bridge.py"))],
    ..Wiring::PLAIN
};

pub struct GetMove {
    process: Process,
    wait: Wait,
    profile: Profile,
    has_depth: bool,
    size: Size,
    /// It learns its side only on its first turn.
    is_initialized: bool,
}

impl GetMove {
    pub fn start(player: &Player, wait: Wait, stop: &Stop) -> Result<GetMove, Fault> {
        let (limit, options) = (player.entrant.limit, player.entrant.options.iter());
        let settings = (limit.depth.map(|depth| format!("depth={depth}")).into_iter()).chain(
            options.filter(|option| !option.shared).map(|option| format!("{}={}", option.name, option.value)),
        );
        let mut arguments = vec![std::env::current_dir().unwrap_or_default().into_os_string()];
        arguments.extend(settings.map(OsString::from));
        let mut process = player.spawn(&arguments, WIRING, stop)?;
        process.ask("", "end of its loading", wait, |_| Some(())).map_err(|fault| process.explain(fault))?;
        let profile = Profile {
            warnings: Vec::from_iter(limit.nodes.map(|_| "cannot be told a number of nodes".into())),
            lacks_time: limit.is_timed(),
            lacks_opening_rule: true,
            ..Profile::default()
        };
        let has_depth = limit.depth.is_some();
        Ok(GetMove { process, wait, profile, has_depth, size: Size::default(), is_initialized: false })
    }

    /// Makes a new object for the side to move, and returns whether it has taken a depth.
    fn initialize(&mut self, position: &Position) -> Result<bool, Fault> {
        let (_, side) = in_course_letters(position, ".");
        let command = format!("initialize {side} {} {}", self.size.height(), self.size.width());
        self.is_initialized = true;
        Ok(self.process.ask(&command, "return from initialize", self.wait, |line| Some(line == "ready"))?.0)
    }

    /// `[r1, c1, r2, c2]` in the usual notation, which is empty for `[]`.
    fn translate(&self, answer: &str) -> Option<String> {
        let square = |row: u8, column: u8| {
            let rank = (self.size.height() - 1).checked_sub(row)?;
            (column < self.size.width()).then(|| Square::new(column, rank))
        };
        match serde_json::from_str::<Vec<u8>>(answer).ok()?[..] {
            [] => Some(String::new()),
            [r1, c1, r2, c2] => {
                let (from, to) = (square(r1, c1)?, square(r2, c2)?);
                Some(Path::new(from, (to != from).then_some(to)).to_string())
            }
            _ => None,
        }
    }
}

impl Dialect for GetMove {
    fn new_game(&mut self, opening: &Game, title: &str) -> Result<(), Fault> {
        self.process.note(title);
        (self.size, self.is_initialized) = (opening.start().size(), false);
        Ok(())
    }

    fn ask_move(&mut self, game: &Game, turn: Turn) -> Result<(String, Duration), Fault> {
        if !self.is_initialized {
            self.initialize(game.position())?;
        }
        let command = format!("getMove {}", in_course_letters(game.position(), ".").0);
        let (answer, time) = self.process.ask(&command, "move", turn.wait, |line| Some(line.to_owned()))?;
        Ok((self.translate(&answer).unwrap_or(answer), time))
    }

    fn answer_for(&self, played: Move) -> String {
        let ends = [played.from(), played.to()].map(|at| [self.size.height() - 1 - at.rank(), at.file()]);
        format!("{:?}", ends.concat())
    }

    fn try_opening(&mut self, opening: &Game, _: Turn) -> Result<(), Fault> {
        if !self.initialize(opening.position())? && std::mem::take(&mut self.has_depth) {
            self.profile.warnings.push("has no parameter for a depth".into());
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
