//! The file of a proof's finished parts. It only grows, a whole line at a time, so a kill loses none.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

use super::results;
use crate::input;
use konane::files::{self, SIZE_LIMIT};
use konane::parallel::lock;
use konane::solve::{KnownResults, ResultLine, Source};

pub const HEADER: &str = "# konane solve checkpoint";
/// The most work that a power cut should cost. To sync each line would slow a proof down.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// A checkpoint that is locked and read, and still as it was.
pub struct Unchanged {
    file: File,
    path: PathBuf,
    /// The bytes that stay: all but a line that was cut off.
    kept: u64,
    /// What must stand between them and a new line.
    joint: String,
}

pub struct Checkpoint {
    file: File,
    name: String,
    /// When the oldest line that is not yet synced was written.
    unsynced_since: Mutex<Option<Instant>>,
}

impl Unchanged {
    /// Makes the file ready for new lines.
    pub fn resume(self) -> anyhow::Result<Checkpoint> {
        let Unchanged { mut file, ref path, kept, joint } = self;
        let name = input::name(path);
        let mut mend = || {
            // Windows cannot shorten a file through a handle that appends.
            OpenOptions::new().write(true).open(path)?.set_len(kept)?;
            file.write_all(joint.as_bytes())?;
            file.sync_all()
        };
        mend().with_context(|| format!("cannot write {name}"))?;
        // A new file's name is on the disk only once its folder is. Not every system can sync a folder.
        if let Some(folder) = path.canonicalize()?.parent() {
            File::open(folder).and_then(|folder| folder.sync_all()).ok();
        }
        Ok(Checkpoint { file, name, unsynced_since: Mutex::default() })
    }
}

impl Checkpoint {
    /// Adds the results that the file already has to `known`. A file with anything else in it is refused.
    pub fn read(path: &Path, known: &mut KnownResults) -> anyhow::Result<Unchanged> {
        read(path, known).with_context(|| format!("cannot use the checkpoint {}", input::name(path)))
    }

    pub fn add(&self, line: &ResultLine) -> anyhow::Result<()> {
        // The lock also keeps another thread's line out of one that takes two writes.
        let mut unsynced_since = lock(&self.unsynced_since);
        unsynced_since.get_or_insert_with(Instant::now);
        (&self.file).write_all(format!("{line}\n").as_bytes()).with_context(|| self.failure())
    }

    pub fn sync_if_due(&self) -> anyhow::Result<()> {
        self.sync_after(SYNC_INTERVAL)
    }

    pub fn sync(&self) -> anyhow::Result<()> {
        self.sync_after(Duration::ZERO)
    }

    fn sync_after(&self, wait: Duration) -> anyhow::Result<()> {
        let due = lock(&self.unsynced_since).take_if(|since| since.elapsed() >= wait);
        due.map_or(Ok(()), |_| self.file.sync_data()).with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.name)
    }
}

fn read(path: &Path, known: &mut KnownResults) -> anyhow::Result<Unchanged> {
    match files::open(path) {
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            bail!("it is larger than {}", SIZE_LIMIT.name)
        }
        Err(error) if error.kind() != ErrorKind::NotFound => bail!(error),
        _ => {}
    }
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            bail!("another run is using it: give each run a checkpoint of its own")
        }
        // Some of the network file systems of clusters have no locks.
        Err(TryLockError::Error(error)) => log::warn!("cannot lock {}: {error}", input::name(path)),
        Ok(()) => {}
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;

    let is_ours = is_checkpoint(&bytes);
    let kept = if is_ours { undamage(&mut bytes) } else { bytes.len() };
    results::read(&bytes[..], Source::Own, known)?;
    ensure!(!bytes.contains(&0), "it is not UTF-8 text: give it to --known, and name a new checkpoint");
    let mut joint = String::from(if bytes.last().is_none_or(|&last| last == b'\n') { "" } else { "\n" });
    if !is_ours || kept == 0 {
        joint += &format!("{HEADER}\n");
    }
    Ok(Unchanged { file, path: path.into(), kept: kept as u64, joint })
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
