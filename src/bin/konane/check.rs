//! `konane check`.

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;

use super::flags::EngineFlags;
use super::input;
use super::signals::{exit_interrupted, stop_on_signals};
use crate::arena::check::{self, Failure, Outcome};
use crate::arena::{self, Channel, Entrant, Limit, Protocol, Timeouts};
use konane::engine::{Options, Stop};
use konane::notation::{Diagram, excerpt, printable};
use konane::rules::{Opening, Size};

const EXAMPLES: &str = "\
Examples:
  konane check 'protocol=native python3 engine.py' --size 8 --movetime 1000
  konane check 'protocol=course ./agent'
  konane check 'protocol=getmove minimax.py:MinimaxPlayer' --depth 2
  konane check --entrants class.txt --size 8 --depth 2
  konane check './rival --ugi' --clock 10+0.1";

/// Try whether an engine is fit to play in a match
///
/// It tries the handshake, removals, both colours, chains, the end of a game and the time limit, and exits with 1 if
/// any of them fails. For protocol=course and getmove, --size defaults to 8.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Check {
    /// KEY=VALUE settings and then a command, in one argument, as for `konane match`
    #[arg(value_name = "ENGINE", required_unless_present = "entrants")]
    engine: Option<Entrant>,
    /// Try each engine in this file, one a line, and show only its warnings and its first failure
    #[arg(long, value_name = "FILE", conflicts_with = "engine")]
    entrants: Option<PathBuf>,
    /// The overrun that is let pass [default: 0 on a clock; 150 on a move time, and 1000 more to start an agent]
    #[arg(long, value_name = "MS", value_parser = arena::milliseconds)]
    margin: Option<Duration>,
    /// The wait for the engine to get ready, or for a move under no time limit
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = arena::seconds)]
    timeout: Duration,
    #[command(flatten, next_help_heading = "Limits, if the engine has none of its own and is no level")]
    limit: Limit,
    /// The most resident memory for the engine and its children
    #[arg(long, value_name = "MIB", value_parser = arena::mebibytes)]
    memory: Option<NonZeroU64>,
}

impl Check {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let stop = stop_on_signals()?;
        let Some(path) = &self.entrants else {
            let verdict = self.try_one(self.engine.clone().expect("clap requires one"), flags, &stop)?;
            return Ok(writeln!(io::stdout(), "{}", verdict.map_err(anyhow::Error::msg)?)?);
        };
        let entrants = Entrant::read_all(input::open(path)?).with_context(|| input::name(path))?;
        let (count, mut unfit) = (entrants.len(), Vec::new());
        for entrant in entrants {
            let name = excerpt(&entrant.name);
            let verdict = self.try_one(entrant, flags, &stop)?.inspect_err(|_| unfit.push(name));
            writeln!(io::stdout(), "{}", verdict.unwrap_or_else(|failure| failure + "\n")).ok();
        }
        ensure!(unfit.is_empty(), "{} of {count} entrants cannot play: {}", unfit.len(), unfit.join(", "));
        Ok(())
    }

    /// Prints the steps, and returns the verdict in words.
    fn try_one(
        &self,
        mut engine: Entrant,
        flags: &EngineFlags,
        stop: &Stop,
    ) -> anyhow::Result<Result<String, String>> {
        let mut defaults = Options::default();
        if matches!(engine.protocol, Protocol::Course | Protocol::GetMove) {
            defaults.size = Size::new(8, 8)?;
        }
        let options = flags.over(defaults)?;
        ensure!(options.opening != Opening::None, "under --opening none a full board has no move");
        let is_limit_given = engine.limit.given().or(self.limit.given()).is_some();
        engine.share(self.limit, self.memory, flags.given());
        let timeouts = Timeouts { margin: self.margin, answer: self.timeout };
        let check = check::Check { start: options.start_position(), timeouts, is_limit_given, stop };
        let (name, mut failed) = (excerpt(&engine.name), Vec::new());
        check.run(&engine, |step, outcome| {
            let is_failure = matches!(outcome, Outcome::Failed(_));
            // The exit status holds whether or not anyone reads on.
            if self.entrants.is_none() {
                write_step(&mut io::stdout(), step, "it", &outcome).ok();
            } else if is_failure && failed.is_empty() || matches!(outcome, Outcome::Warning(_)) {
                write_step(&mut io::stdout(), step, &format!("'{name}'"), &outcome).ok();
            }
            failed.extend(is_failure.then_some(step));
        });
        if stop.is_raised() {
            exit_interrupted("the check is not complete");
        }
        Ok(match failed.is_empty() {
            true => Ok(format!("'{name}' is fit to play")),
            false => Err(format!("'{name}' is not fit to play. It fails at: {}", failed.join(", "))),
        })
    }
}

fn write_step(out: &mut impl Write, step: &str, subject: &str, outcome: &Outcome) -> io::Result<()> {
    let (mark, text) = match outcome {
        Outcome::Passed(seen) => ("ok", seen.clone()),
        Outcome::Warning(warning) => ("warning", format!("{subject} {warning}")),
        Outcome::Skipped(reason) => ("skipped", reason.clone()),
        Outcome::Failed(failure) => ("FAILED", format!("at {}, {subject} {}", failure.title, failure.reason)),
    };
    writeln!(out, "{mark:7}  {step:10}  {}", printable(&text))?;
    match outcome {
        Outcome::Failed(failure) => write_failure(out, failure),
        _ => Ok(()),
    }
}

fn write_failure(out: &mut impl Write, failure: &Failure) -> io::Result<()> {
    let mut row = |label: &str, text: &str| writeln!(out, "{:9}{label:10}  {}", "", printable(text));
    for (channel, line) in &failure.exchange {
        match channel {
            Channel::Stdin => row("sent", line)?,
            Channel::Stdout => row("received", line)?,
            Channel::Stderr => row("stderr", line)?,
            Channel::Note => row("#", line)?,
        }
    }
    let mut since_sent = failure.exchange.iter().rev().take_while(|(channel, _)| *channel != Channel::Stdin);
    if !failure.exchange.is_empty() && since_sent.all(|(channel, _)| *channel != Channel::Stdout) {
        let hint = if failure.may_be_unflushed { ". Does it flush its output after each line?" } else { "" };
        row("received", &format!("nothing{hint}"))?;
    }
    if let Some(expected) = &failure.expected {
        row("expected", expected)?;
    }
    if let Some(game) = &failure.game {
        if !game.moves().is_empty() {
            row("moves", &arena::move_list(game.moves()))?;
        }
        for (index, line) in Diagram(game.position()).to_string().lines().enumerate() {
            row(if index == 0 { "board" } else { "" }, line)?;
        }
    }
    writeln!(out)
}
