//! `konane completions`.

use std::io::{self, Write};

use clap::{Arg, ArgAction, Args, CommandFactory};
use clap_complete::Shell;

/// Print a script that completes konane's subcommands and flags in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  konane completions bash > ~/.local/share/bash-completion/completions/konane
  konane completions fish > ~/.config/fish/completions/konane.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator panics if a write fails, as one to a pipe may.
        let mut script = Vec::new();
        let game_flags = super::play::FLAGS.map(|name| Arg::new(name).long(name).action(ArgAction::SetTrue));
        let mut command = super::Cli::command().mut_subcommand("play", |play| play.args(game_flags));
        clap_complete::generate(self.shell, &mut command, "konane", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
