//! The `konane` program, with a module for each subcommand.

mod arena;
mod bench;
mod check;
mod columns;
mod completions;
mod course;
mod flags;
mod heap;
mod input;
mod matches;
mod perft;
mod play;
mod puzzle;
mod review;
mod signals;
mod solve;
mod stdio;
mod train;
mod tune;
mod usage;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use konane::notation::printable;

const EXAMPLES: &str = r"Examples:
  konane --size 8                                     Speak the protocol on an 8x8 board
  printf 'remove c3\ngenmove\nshowboard\n' | konane   Remove a stone and see the reply
  konane solve 6 --moves                              Prove who wins a small board
  echo help | konane                                  List the native commands
  konane help course                                  Explain a subcommand

Exit status: 0 on success, 1 on failure, 2 for a wrong command line.
Logs go to stderr when RUST_LOG is set, as in RUST_LOG=debug.";

/// An engine for Kōnane, the Hawaiian jumping game
///
/// With no subcommand it answers commands on stdin and stdout: UGI if the first one is `ugi` or `uci`, and
/// otherwise its native protocol, which is GTP with Kōnane's commands added.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    /// Ignored: cutergames passes it to every engine
    #[arg(long, hide = true)]
    game: Option<String>,
    #[command(flatten)]
    engine: flags::EngineFlags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Solve(solve::Solve),
    Compact(solve::Compact),
    Book(solve::MakeBook),
    Bench(bench::Bench),
    Match(Box<matches::Match>),
    Check(Box<check::Check>),
    Review(review::Review),
    Puzzle(puzzle::Puzzles),
    Perft(perft::Perft),
    Course(course::Course),
    Completions(completions::Completions),
    Train(train::Train),
    Tune(tune::Tune),
}

/// Writes a line to stderr. Work goes on whether or not anyone reads it, where `eprintln` would panic.
/// It may quote other programs and their files, so nothing in it can steer the terminal.
fn say(text: &str) {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    writeln!(io::stderr(), "{}", lines.join("\n")).ok();
}

fn main() -> ExitCode {
    heap::return_large_blocks();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let cli = Cli::try_parse().unwrap_or_else(|error| usage::made_plain(error).exit());
    if cli.game.is_some() && cli.command.is_some() {
        usage::refuse("--game cannot come before a subcommand");
    }
    let outcome = match cli.command {
        Some(Command::Play(play)) => play.run(&cli.engine),
        Some(Command::Bench(bench)) => bench.run(&cli.engine),
        Some(Command::Match(contest)) => contest.run(&cli.engine),
        Some(Command::Check(check)) => check.run(&cli.engine),
        Some(Command::Review(review)) => review.run(&cli.engine),
        Some(Command::Puzzle(puzzles)) => puzzles.run(&cli.engine),
        Some(Command::Perft(perft)) => perft.run(&cli.engine),
        Some(Command::Course(course)) => course.run(&cli.engine),
        Some(Command::Completions(completions)) => completions.run(),
        Some(Command::Solve(solve)) => solve.run(&cli.engine),
        Some(Command::Compact(compact)) => compact.run(&cli.engine),
        Some(Command::Book(book)) => book.run(&cli.engine),
        Some(Command::Train(train)) => train.run(&cli.engine),
        Some(Command::Tune(tune)) => tune.run(&cli.engine),
        None => stdio::speak(&cli.engine),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of the output has seen all that it wants.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            say(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
