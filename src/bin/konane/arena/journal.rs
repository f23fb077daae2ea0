//! The file of a match's games, from which it resumes.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};

use super::resumption::Resumption;
use super::{Plan, tags};
use crate::input::create_numbered;
use konane::files;
use konane::notation::{Record, Records};

/// More than any one game of ours takes.
const TAIL_BYTES: u64 = 1 << 16;

/// It is locked while it is open, and games are only ever added to it.
pub struct Journal {
    file: files::Journal,
    path: PathBuf,
}

impl Journal {
    /// Starts the first of `match.pgn`, `match-2.pgn` and so on that does not exist.
    pub fn create() -> anyhow::Result<Journal> {
        Journal::open(
            &create_numbered("match", "pgn")
                .context("cannot make match.pgn here: choose a file with --out")?,
        )
    }

    pub fn open(path: &Path) -> anyhow::Result<Journal> {
        match files::Journal::open(path) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                bail!("another match is writing to {path:?}")
            }
            file => Ok(Journal {
                file: file.with_context(|| format!("cannot write {path:?}"))?,
                path: path.into(),
            }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives `count` the games of earlier runs. A game that a crash tore is cut off, to be played again. A file that
    /// holds anything else is refused and left as it is.
    pub fn resume(
        &mut self,
        plan: &Plan,
        count: impl FnMut(&Record) -> anyhow::Result<()>,
    ) -> anyhow::Result<Resumption> {
        self.read_back(plan, count).with_context(|| format!("cannot resume from {:?}", self.path))
    }

    pub fn append(&mut self, record: &Record) -> anyhow::Result<()> {
        let synced =
            self.file.append(&record.to_string()).and_then(|()| self.file.sync_after(Duration::ZERO));
        synced.with_context(|| format!("cannot write {:?}", self.path))
    }

    fn read_back(
        &mut self,
        plan: &Plan,
        mut count: impl FnMut(&Record) -> anyhow::Result<()>,
    ) -> anyhow::Result<Resumption> {
        let (mut tail, mut earlier) = (Vec::new(), Resumption::default());
        let Some(mut file) = self.file.contents() else { return Ok(earlier) };
        let length = file.metadata()?.len();
        file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
        file.read_to_end(&mut tail)?;
        let torn = torn_bytes(&tail, &plan.id);
        let (whole, tail) = (length - torn as u64, &tail[..tail.len() - torn]);
        if tail.contains(&0) {
            bail!("it is not UTF-8 text, so no game can be added to it");
        }
        file.rewind()?;
        for (record, number) in Records::new(BufReader::new(file.take(whole))).zip(1..) {
            let record = record?;
            if earlier.add(plan, &record, number)? {
                count(&record)?;
            }
        }
        earlier.check(plan)?;
        let line_ends = tail.iter().rev().take(2).take_while(|&&byte| byte == b'\n').count();
        self.file.mend(whole, if tail.is_empty() { "" } else { &"\n\n"[line_ends..] })?;
        Ok(earlier)
    }
}

/// The length of the unfinished game of a match at the end of `tail`, or 0 if it has none.
fn torn_bytes(tail: &[u8], id: &str) -> usize {
    let is_end = |bytes: &[u8]| bytes == b"1-0\n\n" || bytes == b"0-1\n\n";
    let rest = &tail[tail.windows(5).rposition(is_end).map_or(0, |at| at + 5)..];
    // After a power cut, a file may have grown by zeros in place of what was written.
    let whole_text = String::from_utf8_lossy(rest);
    let text = whole_text.trim_end_matches('\0');
    // Earlier games show whose file it is, and their id may be that of other entrants than there are now.
    let follows_game = rest.len() < tail.len();
    let head = format!("[Format \"1\"]\n[{} \"{}", tags::MATCH, if follows_game { "" } else { id });
    let is_ours = head.starts_with(text) || text.starts_with(&head) && !text.contains("\n[Format ");
    // An editor may have dropped the empty line after a whole game.
    let has_result = whole_text.split_once("\n\n").is_some_and(|(_, moves)| {
        ["1-0", "0-1"].iter().any(|result| moves.split_whitespace().last() == Some(result))
    });
    if is_ours && !has_result && (!text.is_empty() || follows_game) { rest.len() } else { 0 }
}
