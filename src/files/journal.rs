//! A file that only grows, for work that must outlive a kill or a power cut.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// It is locked while it is open. Its owner reads it back, [mends](Journal::mend) its end, and then adds to it.
#[derive(Debug)]
pub struct Journal {
    file: File,
    /// False for a device such as `/dev/null`, which can be neither read back nor synced.
    is_regular: bool,
    /// When the oldest text that is not yet synced was written.
    unsynced_since: Option<Instant>,
}

impl Journal {
    /// Makes the file if there is none. The error is of the kind `WouldBlock` if another journal has it.
    pub fn open(path: &Path) -> io::Result<Journal> {
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        let is_regular = file.metadata()?.is_file();
        if is_regular {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Err(ErrorKind::WouldBlock.into()),
                // Some of the network file systems of clusters have no locks.
                Err(TryLockError::Error(error)) => log::warn!("cannot lock {path:?}: {error}"),
                Ok(()) => {}
            }
            // A new file's name is on the disk only once its folder is. Not every system can sync a folder.
            if let Some(folder) = path.canonicalize()?.parent() {
                File::open(folder).and_then(|folder| folder.sync_all()).ok();
            }
        }
        Ok(Journal { file, is_regular, unsynced_since: None })
    }

    /// The file to read back, unless it is a device.
    pub fn contents(&self) -> Option<&File> {
        self.is_regular.then_some(&self.file)
    }

    /// Cuts off what a crash has left after the first `kept` bytes, and adds the `joint` that new text needs.
    pub fn mend(&mut self, kept: u64, joint: &str) -> io::Result<()> {
        self.file.set_len(kept)?;
        self.file.seek(SeekFrom::End(0))?;
        self.append(joint)?;
        self.sync_after(Duration::ZERO)
    }

    /// Adds text, which a kill cannot lose. A power cut can, until it is synced.
    pub fn append(&mut self, text: &str) -> io::Result<()> {
        self.unsynced_since.get_or_insert_with(Instant::now);
        self.file.write_all(text.as_bytes())
    }

    /// Puts the text on the disk, if some has waited this long.
    pub fn sync_after(&mut self, wait: Duration) -> io::Result<()> {
        let due = self.unsynced_since.take_if(|since| since.elapsed() >= wait);
        if due.is_some() && self.is_regular { self.file.sync_data() } else { Ok(()) }
    }
}
