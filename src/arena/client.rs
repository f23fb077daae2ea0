//! The runner's side of UGI.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::declared::Declared;
use super::entrant::{Entrant, Setting};
use super::fault::{Fault, Offence};
use super::process::Process;
use super::stopwatch::Stopwatch;
use crate::engine::Stop;
use crate::notation::excerpt;
use crate::rules::{self, Position};

/// The most options and remarks that are kept from an engine's start.
const MAX_KEPT: usize = 1000;

/// A running engine with its options set.
pub struct Client {
    process: Process,
    timeout: Duration,
    options: Vec<Declared>,
    remarks: Vec<String>,
    is_konane: bool,
    ponders: bool,
    /// The position of a `go ponder` that is under way.
    pondering: Option<Position>,
}

/// An engine's answer to `go`.
pub struct BestMove {
    pub written: String,
    /// The reply that it would ponder on.
    pub reply: Option<rules::Path>,
    pub time: Duration,
}

impl Client {
    pub fn start(entrant: &Entrant, timeout: Duration, stop: &Stop) -> Result<Client, Fault> {
        let process = Process::start(&entrant.program, &entrant.arguments, is_wanted, stop)
            .map_err(|error| Fault::Unusable(not_run(&entrant.program, &error)))?;
        let mut client = Client {
            process,
            timeout,
            options: Vec::new(),
            remarks: Vec::new(),
            is_konane: false,
            ponders: false,
            pondering: None,
        };
        let greeting = client.ask("ugi", "ugiok")?;
        client.is_konane = greeting.iter().any(|line| line.starts_with("id name konane "));
        client.options = greeting.iter().filter_map(|line| Declared::parse(line)).collect();
        let mut commands = String::new();
        for setting in &entrant.options {
            commands += &client.setoption(setting).map_err(Fault::Unusable)?;
        }
        client.remarks = remarks_in(&client.ask(&(commands + "isready"), "readyok")?);
        // A match without the weights that it names, say, would measure something else.
        match client.remarks.iter().find(|remark| remark.to_ascii_lowercase().starts_with("error")) {
            Some(refusal) => Err(Fault::Unusable(format!("refused its options: {refusal}"))),
            None => Ok(client),
        }
    }

    /// What the engine said as its options were set, which is the only way that it has to refuse one.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// Whether it is some version of this program.
    pub fn is_konane(&self) -> bool {
        self.is_konane
    }

    /// The threads that the engine says it searches on.
    pub fn threads(&self) -> usize {
        let declared = self.options.iter().find(|option| option.is_named("Threads"));
        declared.and_then(|option| option.value.parse().ok()).unwrap_or(1)
    }

    /// Waits until the engine has cleared its tables, so that no clock pays for that.
    pub fn new_game(&mut self) -> Result<(), Fault> {
        self.stop_pondering()?;
        self.ask("uginewgame\nisready", "readyok").map(drop)
    }

    /// Waits until the engine has taken in a position, and returns what it had to say.
    pub fn set_position(&mut self, position: &Position) -> Result<Vec<String>, Fault> {
        self.ask(&format!("position fen {position}\nisready"), "readyok").map(|said| remarks_in(&said))
    }

    /// Whether its `Ponder` option has been turned on. An engine's own default does not count.
    pub fn ponders(&self) -> bool {
        self.ponders
    }

    /// Asks for a move. If the engine has pondered on this position, it goes on with that search.
    pub fn search(
        &mut self,
        position: &Position,
        go: &str,
        time_limit: Option<Duration>,
    ) -> Result<BestMove, Fault> {
        if self.pondering.take_if(|pondered| pondered == position).is_some() {
            return self.best_move("ponderhit", time_limit);
        }
        self.stop_pondering()?;
        self.set_position(position)?;
        self.best_move(&format!("go {go}"), time_limit)
    }

    /// Lets the engine think about a position that may come.
    pub fn ponder(&mut self, position: &Position, go: &str) -> Result<(), Fault> {
        self.pondering = Some(*position);
        // The other side's clock must not wait for an answer to `isready`.
        self.process.send(&format!("position fen {position}\ngo ponder {go}"))
    }

    fn stop_pondering(&mut self) -> Result<(), Fault> {
        self.pondering.take().map_or(Ok(()), |_| self.best_move("stop", None).map(drop))
    }

    fn best_move(&mut self, command: &str, time_limit: Option<Duration>) -> Result<BestMove, Fault> {
        let (mut watch, wait) = (Stopwatch::start(), time_limit.unwrap_or(self.timeout));
        self.process.send(command)?;
        while let Some((line, time)) = self.process.receive(&mut watch, wait)? {
            let mut words = line.split_whitespace();
            if words.next() == Some("bestmove") {
                let written = words.next().unwrap_or_default().to_owned();
                let reply =
                    words.skip_while(|&word| word != "ponder").nth(1).and_then(|text| text.parse().ok());
                return Ok(BestMove { written, reply, time });
            }
        }
        let offence = if time_limit.is_some() { Offence::Time } else { Offence::Hang };
        Err(offence.because(format!("gave no move within {} ms", wait.as_millis())))
    }

    pub fn quit(mut self) {
        if self.process.send("quit").is_ok() {
            self.process.await_exit();
        }
    }

    /// The command for a setting, as a line.
    fn setoption(&mut self, setting: &Setting) -> Result<String, String> {
        match self.options.iter_mut().find(|option| option.is_named(&setting.name)) {
            Some(option) => {
                option.set(setting.value.trim())?;
                if option.is_named("Ponder") {
                    self.ponders = option.value.eq_ignore_ascii_case("true");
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

    /// Sends `commands`, and returns the lines that came before `answer`.
    fn ask(&mut self, commands: &str, answer: &str) -> Result<Vec<String>, Fault> {
        let (mut watch, mut before) = (Stopwatch::start(), Vec::new());
        self.process.send(commands)?;
        while let Some((line, _)) = self.process.receive(&mut watch, self.timeout)? {
            if line.trim() == answer {
                return Ok(before);
            }
            before.extend((before.len() < MAX_KEPT).then_some(line));
        }
        Err(Offence::Hang.because(format!("gave no {answer} within {} ms", self.timeout.as_millis())))
    }
}

fn remarks_in(lines: &[String]) -> Vec<String> {
    lines.iter().filter_map(|line| line.strip_prefix("info string ")).map(str::to_owned).collect()
}

/// Says which file was tried, which the command does not show if it has a `~`, a relative path or a bare name.
fn not_run(program: &Path, error: &io::Error) -> String {
    let is_bare = program.parent() == Some(Path::new(""));
    let tried = if is_bare { which::which(program).ok() } else { std::path::absolute(program).ok() };
    match tried {
        Some(path) if path.is_file() && error.kind() == io::ErrorKind::NotFound => {
            format!("cannot be run: {path:?} is there, but its interpreter is not")
        }
        Some(path) => format!("cannot be run: {path:?}: {error}"),
        None if program.is_file() => {
            format!(
                "cannot be run: {program:?} is not on the PATH, and the file here is {:?}",
                Path::new(".").join(program)
            )
        }
        None => format!("cannot be run: {program:?} is not on the PATH"),
    }
}

fn is_wanted(line: &str) -> bool {
    !line.starts_with("info ") || line.starts_with("info string ")
}
