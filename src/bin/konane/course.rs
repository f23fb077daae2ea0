//! `konane course`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::flags::EngineFlags;
use super::{say, stdio};
use konane::engine::{Limits, Options};
use konane::protocol::Session;
use konane::rules::{Colour, Opening, Size};

/// Play as the agent of a course referee: moves in turn on stdout and stdin
///
/// The agent prints its move at once, as D5 or H5-B5, then reads a move and prints one, in turn. The board
/// gives its own size, and --opening defaults to centre.
#[derive(Args)]
#[command(after_help = "Examples:\n  konane course board.txt B\n  konane course --time 9000 board.txt W")]
pub struct Course {
    /// The board: a line for each rank from the top, of B, W and O for empty
    file: PathBuf,
    /// The side to play, which is to move
    #[arg(value_name = "B|W")]
    side: Colour,
    /// The time for each move [default: 1000, or no limit with --depth]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    time: Option<u32>,
    /// Search to this depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    depth: Option<u8>,
}

impl Course {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let (mut defaults, mut limits) = (Options::default(), Limits::default());
        (defaults.size, defaults.opening) = (Size::new(8, 8)?, Opening::Centre);
        let time = self.time.map(|time| Duration::from_millis(time.into()));
        (limits.time, limits.depth) = (time, self.depth);
        let options = flags.over(defaults)?;
        let size = flags.has("Size").then_some(options.size);
        let session = Session::course(options, &self.file, size, self.side, limits, stdio::send, say)?;
        stdio::serve(session, stdio::lines())
    }
}
