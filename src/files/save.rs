//! Writing a file whole or not at all.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, bail};

use super::open_any_size;
use crate::notation::printable;

/// Replaces a file so that, whenever the program or the machine stops, it has all of its old contents or all
/// that `write` gave it. If `write` fails, the old stay. A symbolic link is followed, and the file keeps its
/// permissions.
#[cfg(not(target_family = "wasm"))]
pub fn save_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    /// Links may form a loop.
    const MOST_LINKS: usize = 40;

    // `canonicalize` would fail on a link to a file that is yet to be made.
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.as_ref().to_owned()), target);
    let path = chain.take(MOST_LINKS).last().unwrap_or_default();
    // A rename would replace a device, or a file that may not be written.
    if let Ok(old) = path.metadata() {
        super::open::check_regular(&old)?;
        if old.permissions().readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
    }
    let mut new = atomic_write_file::AtomicWriteFile::open(path)?;
    write(&mut new)?;
    new.commit()
}

/// A browser has no files.
#[cfg(target_family = "wasm")]
pub fn save_atomically(
    _: impl AsRef<Path>,
    _: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// Fails now if [`save_atomically`] could not start later, after long work. It changes nothing.
pub fn check_savable(path: &Path) -> io::Result<()> {
    let given_up = save_atomically(path, |_| Err(ErrorKind::Interrupted.into()));
    given_up.or_else(|error| if error.kind() == ErrorKind::Interrupted { Ok(()) } else { Err(error) })
}

/// A file that is written whole, after work that may take hours.
pub struct Replacement {
    path: PathBuf,
    /// Refuses a file that is not of our kind.
    check: fn(File) -> anyhow::Result<()>,
    /// When the file that passed was last changed.
    checked: Option<SystemTime>,
}

impl Replacement {
    /// Finds out now whether the file may be replaced, and can be.
    pub fn claim(path: PathBuf, check: fn(File) -> anyhow::Result<()>) -> anyhow::Result<Replacement> {
        let unchecked = Replacement { path, check, checked: None };
        let checked =
            unchecked.check().and_then(|checked| Ok(check_savable(&unchecked.path).map(|()| checked)?));
        Ok(Replacement { checked: checked.with_context(|| cannot_write(&unchecked.path))?, ..unchecked })
    }

    pub fn save(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        self.check()
            .and_then(|_| Ok(save_atomically(&self.path, write)?))
            .with_context(|| cannot_write(&self.path))
    }

    fn check(&self) -> anyhow::Result<Option<SystemTime>> {
        let file = match open_any_size(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock_shared() {
            bail!("it is in use as a checkpoint");
        }
        let about = file.metadata()?;
        let modified = about.modified()?;
        if about.len() > 0 && self.checked != Some(modified) {
            (self.check)(file)?;
        }
        Ok((about.len() > 0).then_some(modified))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", printable(&path.to_string_lossy()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn saving_replaces_a_file_whole_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.pgn");
        for text in ["a long first text", "second"] {
            save_atomically(&path, |file| write!(file, "{text}")).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
        let failed = save_atomically(&path, |file| write!(file, "half").and(Err(io::Error::other("full"))));
        assert_eq!(failed.unwrap_err().to_string(), "full");
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert!(save_atomically(folder.path(), |_| Ok(())).is_err());
        assert!(save_atomically(folder.path().join("no/such"), |_| Ok(())).is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_whether_or_not_its_file_exists() {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("game", folder.path().join("link")).unwrap();
        for text in ["first", "second"] {
            save_atomically(folder.path().join("link"), |file| write!(file, "{text}")).unwrap();
            assert_eq!(fs::read_to_string(folder.path().join("game")).unwrap(), text);
        }
    }
}
