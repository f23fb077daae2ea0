//! The command line, with one file for each subcommand.

mod bench;
mod flags;
mod perft;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An engine for Kōnane, the Hawaiian jumping game
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    engine: flags::EngineFlags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Bench(bench::Bench),
    Perft(perft::Perft),
}

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        Some(Command::Bench(bench)) => bench.run(&cli.engine),
        Some(Command::Perft(perft)) => perft.run(&cli.engine),
        None => Err(anyhow::anyhow!("give a subcommand")),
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
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
