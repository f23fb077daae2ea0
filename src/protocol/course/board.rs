//! The file in which a course referee gives the board.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};

use crate::engine::Options;
use crate::files::{SizeLimit, expand_home};
use crate::notation::Records;
use crate::rules::{Colour, Position, Size};

const LIMIT: SizeLimit = SizeLimit { bytes: 1 << 20, name: "1 MiB" };

/// Reads one position with `turn` to move. It gives its own size, which must be `size` if that is known.
pub fn read(file: &Path, options: &Options, size: Option<Size>, turn: Colour) -> anyhow::Result<Position> {
    let mut bytes = Vec::new();
    // A referee may give a pipe, whose size is known only once it is read.
    File::open(expand_home(file))?.take(LIMIT.bytes + 1).read_to_end(&mut bytes)?;
    LIMIT.check(bytes.len() as u64)?;
    let mut records = Records::new(&bytes[..])
        .with_likely_size(options.size)
        .with_rules(options.dark_corner, options.opening)
        .holding_one_position(turn);
    let position = *records.next().context("it has no board in it")??.game().position();
    ensure!(records.next().transpose()?.is_none(), "it has more than one board in it");
    let (found, named) = (position.size(), position.turn());
    ensure!(size.is_none_or(|size| size == found), "its board is {found}, but --size is {}", options.size);
    ensure!(named == turn, "it has {named} to move, and not {turn}");
    Ok(position)
}
