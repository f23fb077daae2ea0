//! A file that is written whole, after work that may take hours.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, bail};

use super::{check_savable, open_any_size, save_atomically};
use crate::notation::printable;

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
