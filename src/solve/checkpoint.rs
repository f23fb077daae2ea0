//! The file of a proof's finished parts. It only grows, a whole line at a time, so a kill loses none.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

use super::ResultLine;
use crate::files::{self, Journal, SIZE_LIMIT, cannot_write};
use crate::parallel::lock;

const HEADER: &str = "# konane solve checkpoint";

pub struct Checkpoint {
    journal: Mutex<Journal>,
    path: PathBuf,
}

impl Checkpoint {
    /// Gives `take` the whole lines that the file has. Returns it unchanged, with the arguments for [`Journal::mend`].
    pub fn read(path: &Path, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<(Checkpoint, u64, String)> {
        if path.exists() {
            files::open(path)?;
        }
        let journal = match Journal::open(path) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                bail!("another run is using it: give each run a checkpoint of its own")
            }
            journal => journal?,
        };
        let mut bytes = SIZE_LIMIT.read(journal.contents().context("it is not a regular file")?)?;
        let is_ours = is_checkpoint(&bytes);
        let kept = if is_ours { undamage(&mut bytes) } else { bytes.len() };
        take(&bytes)?;
        ensure!(!bytes.contains(&0), "it is not UTF-8 text: give it to --known, and name a new checkpoint");
        let mut joint = String::from(if bytes.last().is_none_or(|&last| last == b'\n') { "" } else { "\n" });
        if !is_ours || kept == 0 {
            joint += &format!("{HEADER}\n");
        }
        Ok((Checkpoint { journal: journal.into(), path: path.into() }, kept as u64, joint))
    }

    pub fn write(&self, write: impl FnOnce(&mut Journal) -> io::Result<()>) -> Result<()> {
        write(&mut lock(&self.journal)).with_context(|| cannot_write(&self.path))
    }
}

/// Writes a whole checkpoint. Its lines are sorted, so that they compress well.
pub fn write_checkpoint(lines: impl Iterator<Item = ResultLine>, out: impl Write) -> io::Result<()> {
    let (mut lines, mut out): (Vec<_>, _) =
        (lines.map(|line| line.to_string()).collect(), BufWriter::new(out));
    lines.sort_unstable();
    writeln!(out, "{HEADER}")?;
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    out.flush()
}

/// Whether a run has added to this text, or had started to. Only then can a damaged line be our own doing.
pub fn is_checkpoint(bytes: &[u8]) -> bool {
    let start = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    !start.is_empty() && HEADER.as_bytes().starts_with(start)
        || bytes.split(|&byte| byte == b'\n').any(|line| line.trim_ascii_end().ends_with(HEADER.as_bytes()))
}

/// Takes out of a checkpoint what a kill, a full disk or a power cut leaves: a last line that is cut off, and
/// zeros in place of the blocks that never reached the disk. Returns the length before the damaged end.
pub fn undamage(bytes: &mut Vec<u8>) -> usize {
    let last_line = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let written = bytes[last_line..].split(|&byte| byte == 0).next().unwrap_or_default();
    bytes.truncate(last_line + if is_cut_off(&String::from_utf8_lossy(written)) { 0 } else { written.len() });
    // The text on the two sides of zeros may be of two lines, which must not be read as one.
    for line in bytes.split_mut(|&byte| byte == b'\n').filter(|line| line.contains(&0)) {
        line.fill(b' ');
    }
    bytes.len()
}

/// The start of a line can read as a result, but it would lack its mark of trust.
fn is_cut_off(line: &str) -> bool {
    let has_format =
        line.split_whitespace().rev().nth(1).is_some_and(|key| key.eq_ignore_ascii_case("format"));
    let board = line.split(' ').next().unwrap_or_default();
    HEADER.starts_with(line) && line != HEADER || !has_format && board.chars().all(|c| "xo./".contains(c))
}
