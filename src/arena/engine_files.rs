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
    /// The length and the time of the last write.
    stamp: Option<(u64, SystemTime)>,
    /// A `Weights` option names it, so no engine writes it.
    is_weights: bool,
    /// The checksums of the path and of the contents, as a game's tag has them.
    key: String,
    checksum: String,
}

impl EngineFiles {
    pub fn of(entrants: &[Entrant]) -> EngineFiles {
        let names: BTreeSet<_> = entrants.iter().flat_map(possible_paths).collect();
        let options = || entrants.iter().flat_map(|entrant| &entrant.options);
        let read = |name: &String| {
            let (path, key) = (expand_home(name), format!("{:08x}", crc32fast::hash(name.as_bytes())));
            let (stamp, checksum) = (stamp(&path), format!("{:08x}", checksum(&path).ok()?));
            let is_weights =
                options().any(|option| option.name.eq_ignore_ascii_case("Weights") && option.value == *name);
            Some(EngineFile { path, stamp, is_weights, key, checksum })
        };
        EngineFiles(names.iter().filter_map(read).take(MAX_FILES).collect())
    }

    /// The files that have changed since, and whether each may be one that an engine writes, such as a log.
    pub fn changed(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.0.iter().filter(|file| file.has_changed()).map(|file| (file.path.as_path(), !file.is_weights))
    }

    /// The tag for a game that has just ended, if any file cannot be a log.
    pub fn tag(&self) -> Option<String> {
        let inputs = self.0.iter().filter(|file| file.is_weights || !file.has_changed());
        let entries: Vec<_> = inputs.map(|file| format!("{}:{}", file.key, file.checksum)).collect();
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
        let (now, length) = (stamp(&self.path), |stamp: Option<(u64, _)>| stamp.map(|(length, _)| length));
        let is_same = || checksum(&self.path).is_ok_and(|sum| format!("{sum:08x}") == self.checksum);
        now != self.stamp && (length(now) != length(self.stamp) || !is_same())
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

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    path.metadata().and_then(|about| Ok((about.len(), about.modified()?))).ok()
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
