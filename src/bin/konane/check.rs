//! `konane check`.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::ensure;
use clap::Args;

use super::flags::EngineFlags;
use super::signals::{exit_interrupted, stop_on_signals};
use crate::arena::check::{self, Failure, Outcome};
use crate::arena::{self, Channel, Entrant, Limit, Protocol, Timeouts};
use konane::engine::Options;
use konane::notation::{Diagram, excerpt, printable};
use konane::rules::{Opening, Size};

const EXAMPLES: &str = "\
Examples:
  konane check 'protocol=native python3 engine.py' --size 8 --movetime 1000
  konane check 'protocol=course ./agent'
  konane check './rival --ugi' --clock 10+0.1";

/// Try whether an engine is fit to play in a match
///
/// It tries the handshake, removals, both colours, chains, the end of a game and the time limit, and exits with 1 if
/// any of them fails. For protocol=course, --size defaults to 8.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Check {
    /// KEY=VALUE settings and then a command, in one argument, as for `konane match`
    #[arg(value_name = "ENGINE")]
    engine: Entrant,
    /// The overrun that is let pass [default: 0 on a clock, 1000 on a move time]
    #[arg(long, value_name = "MS", value_parser = arena::milliseconds)]
    margin: Option<Duration>,
    /// The wait for the engine to get ready, or for a move under no time limit
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = arena::seconds)]
    timeout: Duration,
    #[command(flatten, next_help_heading = "Limits, if the engine has none of its own")]
    limit: Limit,
}

impl Check {
    pub fn run(mut self, flags: &EngineFlags) -> anyhow::Result<()> {
        let mut defaults = Options::default();
        if self.engine.protocol == Protocol::Course {
            defaults.size = Size::new(8, 8)?;
        }
        let options = flags.over(defaults)?;
        ensure!(options.opening != Opening::None, "under --opening none a full board has no move");
        let is_limit_given = self.engine.limit.given().or(self.limit.given()).is_some();
        self.engine.share(self.limit, flags.given());
        let (stop, timeouts) = (stop_on_signals()?, Timeouts { margin: self.margin, answer: self.timeout });
        let check = check::Check { start: options.start_position(), timeouts, is_limit_given, stop: &stop };
        let mut failed = Vec::new();
        check.run(&self.engine, |step, outcome| {
            failed.extend(matches!(outcome, Outcome::Failed(_)).then_some(step));
            // The exit status holds whether or not anyone reads on.
            write_step(&mut io::stdout(), step, &outcome).ok();
        });
        if stop.is_raised() {
            exit_interrupted("the check is not complete");
        }
        let name = excerpt(&self.engine.name);
        ensure!(failed.is_empty(), "'{name}' is not fit to play. It fails at: {}", failed.join(", "));
        Ok(writeln!(io::stdout(), "'{name}' is fit to play")?)
    }
}

fn write_step(out: &mut impl Write, step: &str, outcome: &Outcome) -> io::Result<()> {
    let (mark, text) = match outcome {
        Outcome::Passed(seen) => ("ok", seen.clone()),
        Outcome::Warning(warning) => ("warning", format!("it {warning}")),
        Outcome::Skipped(reason) => ("skipped", reason.clone()),
        Outcome::Failed(failure) => ("FAILED", format!("at {}, it {}", failure.title, failure.reason)),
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
