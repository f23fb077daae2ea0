//! The engine's options as flags, which every subcommand takes.

use clap::Args;

use konane::engine::{OptionError, Options};

/// Checks a flag's value while clap parses, so that a bad one is a usage error.
fn option(name: &'static str) -> impl Fn(&str) -> Result<Setting, OptionError> + Clone {
    move |value| Options::default().set(name, value).map(|()| (name, value.to_owned()))
}

/// An option's name and its value.
type Setting = (&'static str, String);

#[derive(Args, Debug)]
#[command(next_help_heading = "Engine options")]
pub struct EngineFlags {
    /// The board, as files by ranks: 8, 13x20 [default: 6x6]
    #[arg(long, global = true, value_parser = option("Size"))]
    size: Option<Setting>,
    /// Which stones may be removed: standard, centre, any or none [default: standard]
    #[arg(long, global = true, value_name = "RULE", value_parser = option("Opening"))]
    opening: Option<Setting>,
    /// The corner that is dark: bottom-left or top-left [default: bottom-left]
    #[arg(long, global = true, value_name = "CORNER", value_parser = option("DarkCorner"))]
    dark_corner: Option<Setting>,
    /// strong, classic for plain minimax on the move count, or random [default: strong]
    #[arg(long, global = true, value_parser = option("Style"))]
    style: Option<Setting>,
    /// Threads to search on [default: the number of cores]
    #[arg(long, global = true, value_name = "N", value_parser = option("Threads"))]
    threads: Option<Setting>,
    /// Memory for all tables together [default: 64]
    #[arg(long, global = true, value_name = "MIB", value_parser = option("Hash"))]
    hash: Option<Setting>,
    /// Whether stored results may be used: true or false [default: true, but false under UGI and UCI]
    #[arg(long, global = true, value_name = "BOOL", value_parser = option("OwnBook"))]
    own_book: Option<Setting>,
    /// How many moves an analysis scores [default: 1]
    #[arg(long, global = true, value_name = "N", value_parser = option("MultiPV"))]
    multi_pv: Option<Setting>,
    /// Chooses among equal moves; 0 takes the first [default: 0]
    #[arg(long, global = true, value_name = "N", value_parser = option("Seed"))]
    seed: Option<Setting>,
    /// Time held back from a clock for the runner's delay, for each move [default: 10]
    #[arg(long, global = true, value_name = "MS", value_parser = option("MoveOverhead"))]
    move_overhead: Option<Setting>,
    /// A file from `konane train`, used on the boards that it serves [default: built-in]
    #[arg(long, global = true, value_name = "FILE", value_parser = option("Weights"))]
    weights: Option<Setting>,
    /// Whether to think on the opponent's time: true or false [default: false]
    #[arg(long, global = true, value_name = "BOOL", value_parser = option("Ponder"))]
    ponder: Option<Setting>,
    /// An opponent for people, from 1 to 20; 0 is full strength [default: 0]
    #[arg(long, global = true, value_name = "N", value_parser = option("Level"))]
    level: Option<Setting>,
}

impl EngineFlags {
    /// The usual defaults, changed by the flags that were given.
    pub fn options(&self) -> Result<Options, OptionError> {
        self.over(Options::default())
    }

    /// `options`, changed by the flags that were given.
    pub fn over(&self, mut options: Options) -> Result<Options, OptionError> {
        self.given().try_for_each(|(name, value)| options.set(name, value))?;
        Ok(options)
    }

    /// Whether the flag of this option was given.
    pub fn has(&self, option: &str) -> bool {
        self.given().any(|(name, _)| name == option)
    }

    /// The option and the value of each flag that was given.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let given = [
            &self.size,
            &self.opening,
            &self.dark_corner,
            &self.style,
            &self.threads,
            &self.hash,
            &self.own_book,
            &self.multi_pv,
            &self.seed,
            &self.move_overhead,
            &self.weights,
            &self.ponder,
            &self.level,
        ];
        given.into_iter().flatten().map(|(name, value)| (*name, value.as_str()))
    }
}
