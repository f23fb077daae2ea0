//! The runner's side of UGI.

use std::time::{Duration, Instant};

use super::declared::Declared;
use super::entrant::{Entrant, Setting};
use super::fault::{Fault, Offence};
use super::process::{Process, Reply};
use crate::engine::Stop;
use crate::notation::excerpt;
use crate::rules::Position;

/// The most options and remarks that are kept from an engine's start.
const MAX_KEPT: usize = 1000;

/// A running engine with its options set.
pub struct Client {
    process: Process,
    timeout: Duration,
    options: Vec<Declared>,
    remarks: Vec<String>,
}

impl Client {
    pub fn start(entrant: &Entrant, timeout: Duration, stop: &Stop) -> Result<Client, Fault> {
        let process = Process::start(&entrant.program, &entrant.arguments, is_wanted, stop)
            .map_err(|error| Fault::Unusable(format!("cannot be run: {error}")))?;
        let mut client = Client { process, timeout, options: Vec::new(), remarks: Vec::new() };
        client.options =
            client.ask("ugi", "ugiok")?.iter().filter_map(|line| Declared::parse(line)).collect();
        let mut commands = String::new();
        for setting in &entrant.options {
            commands += &client.setoption(setting).map_err(Fault::Unusable)?;
        }
        let said = client.ask(&(commands + "isready"), "readyok")?;
        client.remarks =
            said.iter().filter_map(|line| line.strip_prefix("info string ")).map(str::to_owned).collect();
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

    /// The threads that the engine says it searches on.
    pub fn threads(&self) -> usize {
        let declared = self.options.iter().find(|option| option.is_named("Threads"));
        declared.and_then(|option| option.value.parse().ok()).unwrap_or(1)
    }

    /// Waits until the engine has cleared its tables, so that no clock pays for that.
    pub fn new_game(&mut self) -> Result<(), Fault> {
        self.ask("uginewgame\nisready", "readyok").map(drop)
    }

    /// The engine's move as it wrote it, and the time that it took.
    pub fn search(
        &mut self,
        position: &Position,
        go: &str,
        time_limit: Option<Duration>,
    ) -> Result<(String, Duration), Fault> {
        let (commands, wait) = (format!("position fen {position}\n{go}"), time_limit.unwrap_or(self.timeout));
        let asked = Instant::now();
        self.process.send(&commands)?;
        while let Some(Reply { line, at }) = self.process.receive(asked + wait)? {
            let mut words = line.split_whitespace();
            if words.next() == Some("bestmove") {
                return Ok((
                    words.next().unwrap_or_default().to_owned(),
                    at.saturating_duration_since(asked),
                ));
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
        let (deadline, mut before) = (Instant::now() + self.timeout, Vec::new());
        self.process.send(commands)?;
        while let Some(Reply { line, .. }) = self.process.receive(deadline)? {
            if line.trim() == answer {
                return Ok(before);
            }
            before.extend((before.len() < MAX_KEPT).then_some(line));
        }
        Err(Offence::Hang.because(format!("gave no {answer} within {} ms", self.timeout.as_millis())))
    }
}

fn is_wanted(line: &str) -> bool {
    !line.starts_with("info ") || line.starts_with("info string ")
}
