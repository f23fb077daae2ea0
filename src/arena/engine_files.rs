//! The files that engines are given, such as scripts and weights. A game depends on what is in them.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, ensure};

use super::Entrant;
use crate::files::{self, expand_home};

/// As many as fit into a tag.
const MAX_FILES: usize = 500;

/// Every file that an argument or an option's value names, as it was when the match began.
pub struct EngineFiles(Vec<EngineFile>);

struct EngineFile {
    path: PathBuf,
    modified: Option<SystemTime>,
    /// The checksums of the path and of the contents, as a game's tag has them.
    key: String,
    checksum: String,
}

impl EngineFiles {
    pub fn of(entrants: &[Entrant]) -> EngineFiles {
        let names: BTreeSet<_> = entrants.iter().flat_map(possible_paths).collect();
        let read = |name: &String| {
            let (path, key) = (expand_home(name), format!("{:08x}", crc32fast::hash(name.as_bytes())));
            let (modified, checksum) = (modified(&path), format!("{:08x}", checksum(&path).ok()?));
            Some(EngineFile { path, modified, key, checksum })
        };
        EngineFiles(names.iter().filter_map(read).take(MAX_FILES).collect())
    }

    /// The files that have been written to since. Those that engines write, such as logs, soon are.
    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|file| file.has_changed()).map(|file| file.path.as_path())
    }

    /// The tag for a game that has just ended, if any file is as it was.
    pub fn tag(&self) -> Option<String> {
        let unchanged = self.0.iter().filter(|file| !file.has_changed());
        let entries: Vec<_> = unchanged.map(|file| format!("{}:{}", file.key, file.checksum)).collect();
        (!entries.is_empty()).then(|| entries.join(" "))
    }

    /// Fails unless the files in an earlier game's tag have the same contents now.
    pub fn check(&self, tag: &str) -> anyhow::Result<()> {
        for (key, checksum) in tag.split_whitespace().filter_map(|entry| entry.split_once(':')) {
            let file = self.0.iter().find(|file| file.key == key).context("an engine's file is gone")?;
            ensure!(file.checksum == checksum, "{:?} has changed", file.path);
        }
        Ok(())
    }
}

impl EngineFile {
    fn has_changed(&self) -> bool {
        modified(&self.path) != self.modified
    }
}

/// A path may stand alone, after the `=` of a flag, or in the command that `sh -c` is given.
fn possible_paths(entrant: &Entrant) -> Vec<String> {
    let given = entrant.arguments.iter().chain(entrant.options.iter().map(|option| &option.value));
    let words =
        given.flat_map(|text| shlex::split(text).into_iter().flatten().chain([text.trim().to_owned()]));
    let with_value = |word: String| [word.split_once('=').map(|(_, value)| value.to_owned()), Some(word)];
    words.flat_map(with_value).flatten().collect()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|about| about.modified()).ok()
}

pub fn checksum(path: &Path) -> io::Result<u32> {
    let (mut file, mut sum, mut buffer) =
        (files::open_any_size(path)?, crc32fast::Hasher::new(), [0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(sum.finalize()),
            count => sum.update(&buffer[..count]),
        }
    }
}
