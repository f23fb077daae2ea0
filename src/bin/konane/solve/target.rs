//! A file that is written whole, after work that may take hours.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, bail};

use crate::input;
use konane::files::{open_any_size, save_atomically};

pub struct Target {
    path: PathBuf,
    /// Refuses a file that is not of our kind.
    check: fn(File) -> anyhow::Result<()>,
    /// When the file that passed was last changed.
    checked: Option<SystemTime>,
}

impl Target {
    /// Finds out now whether the file may be replaced, and can be.
    pub fn claim(path: PathBuf, check: fn(File) -> anyhow::Result<()>) -> anyhow::Result<Target> {
        let mut target = Target { path, check, checked: None };
        target.checked = target.check().with_context(|| target.failure())?;
        match save_atomically(&target.path, |_| Err(ErrorKind::Interrupted.into())) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error).context(target.failure()),
            _ => Ok(target),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn save(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        self.check().and_then(|_| Ok(save_atomically(&self.path, write)?)).with_context(|| self.failure())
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

    fn failure(&self) -> String {
        format!("cannot write {}", input::name(&self.path))
    }
}
