//! Opening files within a size limit.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::notation::printable;

/// The limit for games, weights and checkpoints.
pub(crate) const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 1 << 30, name: "1 GiB" };

pub(crate) struct SizeLimit {
    pub bytes: u64,
    pub name: &'static str,
}

impl SizeLimit {
    /// The error is of the kind `FileTooLarge`.
    pub fn check(&self, bytes: u64) -> io::Result<()> {
        let reason = || format!("it is larger than the limit of {}", self.name);
        if bytes > self.bytes { Err(io::Error::new(ErrorKind::FileTooLarge, reason())) } else { Ok(()) }
    }

    /// All the bytes of a source whose size is known only once it is read, such as a pipe.
    pub fn read(&self, source: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        source.take(self.bytes + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len() as u64).map(|()| bytes)
    }
}

/// The path with a leading `~` as the home folder, for paths that no shell has seen.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let home = || std::env::home_dir()?.into_os_string().into_string().ok();
    let path = path.as_ref();
    path.to_str().map_or(path.into(), |text| shellexpand::tilde_with_context(text, home).as_ref().into())
}

/// Opens a regular file that is within [`SIZE_LIMIT`].
pub(crate) fn open(path: impl AsRef<Path>) -> io::Result<File> {
    let file = open_any_size(path.as_ref())?;
    SIZE_LIMIT.check(file.metadata()?.len()).map(|()| file)
}

/// Opens only a regular file, as a pipe or a terminal could keep the caller waiting for ever.
pub fn open_any_size(path: &Path) -> io::Result<File> {
    check_regular(&path.metadata()?).and_then(|()| File::open(path))
}

pub(super) fn check_regular(about: &std::fs::Metadata) -> io::Result<()> {
    if about.is_file() { Ok(()) } else { Err(io::Error::other("it is not a regular file")) }
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", printable(&path.to_string_lossy()))
}
