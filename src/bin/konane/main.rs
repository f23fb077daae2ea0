//! The `konane` program, with a module for each subcommand.

mod arena;
mod bench;
mod check;
mod columns;
mod course;
mod flags;
mod input;
mod matches;
mod messages;
mod perft;
mod play;
mod puzzle;
mod python;
mod review;
mod signals;
mod solve;
mod stdio;
mod train;
mod tune;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::messages::say;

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
    /// Print a script that completes konane's subcommands and flags in a shell
    #[command(after_help = "Examples:
  konane completions bash > ~/.local/share/bash-completion/completions/konane
  konane completions fish > ~/.config/fish/completions/konane.fish")]
    Completions {
        /// The shell
        shell: Shell,
    },
    Train(train::Train),
    Tune(tune::Tune),
}

fn main() -> ExitCode {
    return_large_blocks();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let cli = Cli::try_parse().unwrap_or_else(|error| messages::made_plain(error).exit());
    if cli.game.is_some() && cli.command.is_some() {
        messages::refuse("--game cannot come before a subcommand");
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
        Some(Command::Completions { shell }) => print_completions(shell),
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

fn print_completions(shell: Shell) -> anyhow::Result<()> {
    // The generator panics if a write fails, as one to a pipe may.
    let mut script = Vec::new();
    let game_flags = play::FLAGS.map(|name| Arg::new(name).long(name).action(ArgAction::SetTrue));
    let mut command = Cli::command().mut_subcommand("play", |play| play.args(game_flags));
    clap_complete::generate(shell, &mut command, "konane", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Once glibc has freed one large block, it keeps up to twice that much for each thread that there ever was. On
/// large boards that passed 100 MiB. A fixed threshold makes it give large blocks back at once.
/// `MALLOC_MMAP_THRESHOLD_` in the environment does the same, and prevails. Only glibc has such a threshold.
fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if std::env::var_os("MALLOC_MMAP_THRESHOLD_").is_none() {
        // SAFETY: `mallopt` takes two integers, and only changes where later blocks come from. It is called
        // before any other thread starts.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10) };
    }
}
