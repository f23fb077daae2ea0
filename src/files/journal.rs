//! Files that only grow: journals, for work that must outlive a kill or a power cut, and logs.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::identity::resolved;
use super::lock::{locked, locked_if_present, sync_name};
use super::open::cannot_write;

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
        let open = || File::options().read(true).write(true).create(true).truncate(false).open(path);
        let is_regular = !is_device(path);
        let file = if is_regular { locked(path, open)? } else { open()? };
        sync_name(&resolved(path));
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

    /// Adds text, which a kill cannot lose. A power cut can, until it is synced. It fails if a program that
    /// heeds no lock has changed the file's length or removed it, as one text or the other would be lost.
    pub fn append(&mut self, text: &str) -> io::Result<()> {
        if self.is_regular {
            let about = self.file.metadata()?;
            #[cfg(unix)]
            if std::os::unix::fs::MetadataExt::nlink(&about) == 0 {
                return Err(io::Error::other("another program has removed or replaced it"));
            }
            if about.len() != self.file.stream_position()? {
                return Err(io::Error::other("another program has changed it"));
            }
        }
        self.unsynced_since.get_or_insert_with(Instant::now);
        self.file.write_all(text.as_bytes())
    }

    /// Puts the text on the disk, if some has waited this long.
    pub fn sync_after(&mut self, wait: Duration) -> io::Result<()> {
        let due = self.unsynced_since.take_if(|since| since.elapsed() >= wait);
        if due.is_some() && self.is_regular { self.file.sync_data() } else { Ok(()) }
    }
}

/// Opens a file to which any number of runs may add lines. If it has contents, `is_log` must know their start.
pub fn open_log(path: &Path, is_log: impl FnOnce(&str) -> bool) -> anyhow::Result<File> {
    let open = || {
        let mut start = Vec::new();
        if !is_device(path)
            && let Some(old) = locked_if_present(path)?
        {
            old.take(256).read_to_end(&mut start)?;
        }
        ensure!(
            start.is_empty() || is_log(&String::from_utf8_lossy(&start)),
            "it is neither empty nor a log"
        );
        Ok(File::options().create(true).append(true).open(path)?)
    };
    open().with_context(|| cannot_write(path))
}

fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file())
}
