//! The file in which a course referee gives the board.

use std::fs::File;
use std::io::Read;

use anyhow::{Context, bail, ensure};

use crate::files::SizeLimit;
use crate::notation::Lines;
use crate::protocol::input::{self, Line};
use crate::protocol::words;
use crate::rules::{Colour, Position, Size, Square};

const LIMIT: SizeLimit = SizeLimit { bytes: 1 << 20, name: "1 MiB" };

/// Reads rows of `B`, `W` and `O`, the top rank first.
pub fn read(file: &std::path::Path, size: Size, turn: Colour) -> anyhow::Result<Position> {
    let mut bytes = Vec::new();
    // A referee may give a pipe, whose size is known only once it is read.
    File::open(file)?.take(LIMIT.bytes + 1).read_to_end(&mut bytes)?;
    LIMIT.check(bytes.len() as u64)?;
    let (mut ranks, mut stones) = ((0..size.height()).rev(), Vec::new());
    for line in Lines::new(&bytes[..]) {
        let Line { number, text, fault } = input::line(line)?;
        if let Some(fault) = fault {
            bail!(fault);
        }
        let Ok((_, row)) = words::phrase(&text) else { continue };
        let row: Vec<_> = row
            .chars()
            .filter(|c| !c.is_whitespace())
            .map(stone)
            .collect::<Result<_, _>>()
            .with_context(|| format!("line {number}"))?;
        ensure!(
            row.len() == usize::from(size.width()),
            "line {number} has {} squares, but the board is {size} (see --size)",
            row.len()
        );
        let rank =
            ranks.next().with_context(|| format!("line {number} is a row too many for the {size} board"))?;
        stones.extend((0..).zip(row).filter_map(|(file, stone)| Some((Square::new(file, rank), stone?))));
    }
    ensure!(
        ranks.len() == 0,
        "it has {} rows, but the board is {size}",
        usize::from(size.height()) - ranks.len()
    );
    Ok(Position::new(size, &stones, turn)?)
}

fn stone(letter: char) -> anyhow::Result<Option<Colour>> {
    match letter.to_ascii_uppercase() {
        'B' => Ok(Some(Colour::Dark)),
        'W' => Ok(Some(Colour::Light)),
        'O' | '0' | '.' => Ok(None),
        _ => bail!("'{}' is not B, W or O", letter.escape_debug()),
    }
}
