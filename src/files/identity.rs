//! Which names stand for the same file.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use same_file::Handle;

use super::open::{cannot_write, expand_home};

#[derive(PartialEq)]
enum Identity {
    File(Handle),
    /// Where a file would be made.
    Absent(PathBuf),
}

impl Identity {
    /// Devices and pipes have none, as they hold nothing that could be lost.
    fn of(path: &Path) -> Option<Identity> {
        match path.metadata() {
            Ok(about) => about.is_file().then(|| Handle::from_path(path).ok().map(Identity::File))?,
            Err(_) => Some(Identity::Absent(resolved(path))),
        }
    }
}

/// Refuses an output that is also one of the `inputs`, another output, or where this process prints, by whatever
/// name or link. The files need not exist. Among the inputs, `-` is standard input and `~` the home folder.
pub fn keep_apart(
    inputs: impl IntoIterator<Item: AsRef<Path>>,
    outputs: impl IntoIterator<Item: AsRef<Path>>,
) -> anyhow::Result<()> {
    let stream = |handle: std::io::Result<Handle>| handle.ok().map(Identity::File);
    let mut written: Vec<(Identity, PathBuf)> = Vec::new();
    let refuse = |written: &[(Identity, PathBuf)], other: &Option<Identity>, role: &str| {
        let Some((_, path)) = written.iter().find(|(file, _)| Some(file) == other.as_ref()) else {
            return Ok(());
        };
        Err(anyhow!("it is named for something else too: {role}")).context(cannot_write(path))
    };
    for path in outputs {
        let (path, file) = (path.as_ref(), Identity::of(path.as_ref()));
        refuse(&written, &file, &format!("the output {path:?}"))?;
        written.extend(file.map(|file| (file, path.to_owned())));
    }
    for path in inputs {
        match path.as_ref() {
            path if path == Path::new("-") => refuse(&written, &stream(Handle::stdin()), "standard input")?,
            path => refuse(&written, &Identity::of(&expand_home(path)), &format!("the input {path:?}"))?,
        }
    }
    refuse(&written, &stream(Handle::stdout()), "standard output")?;
    refuse(&written, &stream(Handle::stderr()), "standard error")
}

/// Whether `path` still names the open `file`.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    file.try_clone()
        .and_then(Handle::from_file)
        .is_ok_and(|file| Identity::of(path) == Some(Identity::File(file)))
}

/// The path without links and dots. Unlike `canonicalize`, it serves for files and folders that are yet to be made.
pub(super) fn resolved(path: &Path) -> PathBuf {
    /// Links may form a loop.
    const MOST_LINKS: usize = 40;
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let path = std::iter::successors(std::path::absolute(path).ok(), target).take(MOST_LINKS).last();
    let path = path.unwrap_or_default();
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?));
    path.ancestors().skip(1).find_map(real).unwrap_or(path)
}
