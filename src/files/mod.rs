//! Opening files within a size limit, and saving them atomically.

#[cfg(not(target_family = "wasm"))]
mod save;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

#[cfg(not(target_family = "wasm"))]
pub use self::save::{check_savable, save_atomically};

/// A browser has no files.
#[cfg(target_family = "wasm")]
pub fn save_atomically(_: &Path, _: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The limit for games, weights and checkpoints.
pub const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 1 << 30, name: "1 GiB" };

pub struct SizeLimit {
    pub bytes: u64,
    pub name: &'static str,
}

impl SizeLimit {
    /// The error is of the kind `FileTooLarge`.
    pub fn check(&self, bytes: u64) -> io::Result<()> {
        let reason = || format!("it is larger than the limit of {}", self.name);
        if bytes > self.bytes { Err(io::Error::new(io::ErrorKind::FileTooLarge, reason())) } else { Ok(()) }
    }
}

/// The path with a leading `~` as the home folder, for paths that no shell has seen.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let home = || std::env::home_dir()?.into_os_string().into_string().ok();
    let path = path.as_ref();
    path.to_str().map_or(path.into(), |text| shellexpand::tilde_with_context(text, home).as_ref().into())
}

/// Opens a regular file that is within [`SIZE_LIMIT`].
pub fn open(path: impl AsRef<Path>) -> io::Result<File> {
    let file = open_any_size(path.as_ref())?;
    SIZE_LIMIT.check(file.metadata()?.len()).map(|()| file)
}

/// Whether something at `path` would be lost if it were replaced.
pub fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.len() > 0)
}

/// Opens only a regular file, as a pipe or a terminal could keep the caller waiting for ever.
pub fn open_any_size(path: &Path) -> io::Result<File> {
    check_regular(&path.metadata()?).and_then(|()| File::open(path))
}

fn check_regular(about: &std::fs::Metadata) -> io::Result<()> {
    if about.is_file() { Ok(()) } else { Err(io::Error::other("it is not a regular file")) }
}
