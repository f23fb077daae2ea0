//! `konane perft`.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::bail;
use clap::Args;

use super::flags::EngineFlags;
use super::input::{self, PositionReader};

/// Count the move sequences of a given length, move by move, on one thread
#[derive(Args)]
#[command(after_help = "Examples:\n  konane perft 10 --size 8\n  konane perft 6 'oxox/x..o/oxox/xoxo x'")]
pub struct Perft {
    /// Plies in each sequence; a removal is a ply
    depth: u8,
    /// A FEN, 'startpos moves ...', a size for its full board, or a file with one position [default: the full board of --size]
    position: Option<String>,
    #[command(flatten)]
    turn: input::Turn,
}

impl Perft {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let position = match &self.position {
            None => flags.options()?.start_position(),
            Some(text) => match PositionReader::new(flags, self.turn)?.argument(text)?[..] {
                [position] => position,
                ref others => {
                    bail!("perft takes one position, and {} has {}", input::name(text.as_ref()), others.len())
                }
            },
        };
        let (mut out, started, mut total) = (io::stdout().lock(), Instant::now(), 1);
        if let Some(below) = self.depth.checked_sub(1) {
            total = 0;
            for first in position.legal_moves() {
                let leaves = position.after(first).perft(below.into());
                writeln!(out, "{first} {leaves}")?;
                total += leaves;
            }
        }
        writeln!(out, "{total} leaves {:.4} seconds", started.elapsed().as_secs_f64())?;
        Ok(())
    }
}
