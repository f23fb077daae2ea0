//! The locks by which runs keep out of each other's files.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use super::identity::is_at;
use super::open::check_regular;

/// A check or a save holds a lock for a moment, and a run for as long as it lasts.
const TRIES: usize = 50;
const PAUSE: Duration = Duration::from_millis(10);

/// Locks the file that `open` gives for `path`. The error is of the kind `WouldBlock` if another has it.
pub(super) fn locked(path: &Path, open: impl Fn() -> io::Result<File>) -> io::Result<File> {
    for _ in 0..TRIES {
        let file = open()?;
        match file.try_lock() {
            Ok(()) if is_at(&file, path) => return Ok(file),
            // Some of the network file systems of clusters have no locks.
            Err(TryLockError::Error(error)) => {
                log::warn!("cannot lock {path:?}: {error}");
                return Ok(file);
            }
            _ => std::thread::sleep(PAUSE),
        }
    }
    Err(io::Error::new(ErrorKind::WouldBlock, "it is in use by another run"))
}

/// Locks the file at `path`, if there is one. It must be regular and writable, which a rename would not ask.
pub(super) fn locked_if_present(path: &Path) -> io::Result<Option<File>> {
    let open = || {
        let about = path.metadata()?;
        check_regular(&about)?;
        if about.permissions().readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
        File::options().read(true).write(true).open(path)
    };
    match locked(path, open) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        file => file.map(Some),
    }
}

/// A new name is on the disk only once its folder is. Not every system can sync a folder.
pub(super) fn sync_name(resolved: &Path) {
    resolved.parent().and_then(|folder| File::open(folder).and_then(|folder| folder.sync_all()).ok());
}
