//! Writing a file whole or not at all.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, anyhow, ensure};

use super::identity::{is_at, resolved};
use super::lock::{locked, locked_if_present, sync_name};
use super::open::cannot_write;

const CHANGED: &str = "it has changed since this run began, and the change would be lost";

/// A file that is written whole, perhaps again and again or after hours of work.
///
/// Whenever the program or the machine stops, the file has all of its old contents or all of the new. A symbolic
/// link is followed, and the file keeps its permissions. Each error names the file, and its source gives the cause.
#[derive(Debug)]
pub struct Replacement {
    path: PathBuf,
    /// The fingerprint of the contents that may be replaced: those that were checked, or saved last.
    expected: AtomicU64,
}

impl Replacement {
    /// Finds out now whether the file can be written, and changes nothing. If it has contents, `check` must
    /// refuse them unless they may be lost.
    pub fn claim(
        path: PathBuf,
        check: impl FnOnce(File) -> anyhow::Result<()>,
    ) -> anyhow::Result<Replacement> {
        let checked = || {
            let old = locked_if_present(&path)?;
            drop(Draft::beside(&path)?);
            let Some(old) = old else { return Ok(EMPTY) };
            old.unlock().ok();
            let before = old.metadata()?;
            if before.len() > 0 {
                check(old.try_clone()?)?;
            }
            let contents = fingerprint(&old)?;
            ensure!(old.metadata()?.modified()? == before.modified()?, CHANGED);
            Ok(contents)
        };
        Ok(Replacement { expected: checked().with_context(|| cannot_write(&path))?.into(), path })
    }

    /// Replaces the file with what `write` gives, unless something else has written to it or holds its lock.
    pub fn save(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        self.draft(write).and_then(|draft| self.replace(&draft)).with_context(|| cannot_write(&self.path))
    }

    /// As [`Replacement::save`], for work that is costly to do again. If the file is refused, the work is kept
    /// beside it under a new name, which the error gives.
    pub fn save_or_keep(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        let saved = self.draft(write).and_then(|draft| {
            self.replace(&draft).or_else(|cause| {
                let mut names = (1..).map(|number| renamed(&draft.target, "", &format!(".kept-{number}")));
                let free = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
                draft.rename(&free).with_context(|| format!("{cause:#}"))?;
                Err(anyhow!("{cause:#}. This run's result is kept in {free:?}"))
            })
        });
        saved.with_context(|| cannot_write(&self.path))
    }

    fn draft(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<Draft> {
        let draft = Draft::beside(&self.path)?;
        let mut out = BufWriter::with_capacity(1 << 16, &draft.file);
        write(&mut out)?;
        out.into_inner().map_err(io::Error::from)?.sync_all()?;
        Ok(draft)
    }

    fn replace(&self, draft: &Draft) -> anyhow::Result<()> {
        let new = fingerprint(&draft.file)?;
        let old = locked_if_present(&draft.target)?;
        let found = old.as_ref().map_or(Ok(EMPTY), fingerprint)?;
        ensure!([EMPTY, new, self.expected.load(Relaxed)].contains(&found), CHANGED);
        // The lock lasts until the name is the new file's, but Windows may refuse to replace an open file.
        let _held = old.filter(|_| cfg!(unix));
        draft.rename(&draft.target)?;
        self.expected.store(new, Relaxed);
        Ok(())
    }
}

/// The next contents of a file, under a hidden name beside it. The name is always the same, so each save clears
/// away what a killed one has left, and its lock lets only one save go on at a time.
struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    fn beside(target: &Path) -> io::Result<Draft> {
        let target = resolved(target);
        let path = renamed(&target, ".", ".konane~");
        let create = || match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                locked_if_present(&path)?.map(|_left| fs::remove_file(&path)).transpose()?;
                File::create_new(&path)
            }
            created => created,
        };
        let draft = Draft { file: locked(&path, create)?, path, target };
        if let Some(old) =
            draft.target.metadata().ok().filter(|old| old.is_file() && !old.permissions().readonly())
        {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Anyone may keep a group of their own, and only root an owner.
                fchown(&draft.file, None, Some(old.gid()))
                    .and(fchown(&draft.file, Some(old.uid()), None))
                    .ok();
            }
            draft.file.set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    fn rename(&self, name: &Path) -> io::Result<()> {
        fs::rename(&self.path, name).map(|()| sync_name(name))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            fs::remove_file(&self.path).ok();
        }
    }
}

fn renamed(path: &Path, prefix: &str, suffix: &str) -> PathBuf {
    path.with_file_name(
        [prefix.as_ref(), path.file_name().unwrap_or_default(), suffix.as_ref()].join(OsStr::new("")),
    )
}

const EMPTY: u64 = 0;

/// The length and the checksum of a file, which show a change even if its time does not.
fn fingerprint(mut file: &File) -> io::Result<u64> {
    file.rewind()?;
    let (mut source, mut checksum) = (BufReader::with_capacity(1 << 16, file), crc32fast::Hasher::new());
    while let count @ 1.. = source.fill_buf()?.len() {
        checksum.update(source.buffer());
        source.consume(count);
    }
    Ok(file.stream_position()?.rotate_left(32) ^ u64::from(checksum.finalize()))
}
