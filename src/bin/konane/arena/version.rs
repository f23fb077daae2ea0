//! Which program an entrant is. A game counts for it only while its code, its settings and its files stay the same.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use walkdir::{DirEntry, WalkDir};

use super::Entrant;
use konane::files::{self, expand_home};

/// As many as fit into a tag.
const MAX_FILES: usize = 500;
/// The endings of programs and of what they load, which no engine writes as it plays.
const CODE: [&str; 15] =
    ["py", "js", "mjs", "cjs", "ts", "class", "jar", "rb", "pl", "lua", "jl", "sh", "so", "dll", "exe"];
/// The endings of code that is compiled first.
const SOURCE: [&str; 10] = ["java", "kt", "scala", "cs", "c", "h", "cc", "cpp", "go", "rs"];
/// The endings of what a compiler writes, which may also have none.
const COMPILED: [&str; 4] = ["class", "jar", "out", "bin"];
const CODE_DEPTH: usize = 6;

/// An entrant's files as they were when the run began.
pub struct Version {
    program: Option<EngineFile>,
    /// The code in its folder, if it has that to itself.
    code: Vec<EngineFile>,
    /// Those that an argument or an option's value names.
    named: Vec<EngineFile>,
    /// A checksum of the settings, the program and the code.
    base: String,
    /// Fixed by its first game, which shows whether a named file is its own log.
    tag: OnceLock<String>,
}

struct EngineFile {
    path: PathBuf,
    /// The length and the time of the last write.
    stamp: Option<(u64, SystemTime)>,
    /// It is code or weights, and so not a log.
    is_code: bool,
    /// The checksums of its name and of its contents.
    key: String,
    checksum: u32,
}

impl Version {
    pub fn of(entrant: &Entrant, has_own_folder: bool) -> Version {
        let program =
            which::which(entrant.program_path()).ok().and_then(|path| EngineFile::read(path, "", true));
        let read_named = |name: &String| {
            let is_weights =
                entrant.options.iter().any(|option| option.is_named("Weights") && option.value == *name);
            let path = entrant.folder.join(expand_home(name));
            EngineFile::read(path.clone(), name, is_weights || is_code(&path))
        };
        let named: Vec<_> = possible_paths(entrant).iter().filter_map(read_named).take(MAX_FILES).collect();
        let code = if has_own_folder { code_in(&entrant.folder) } else { Vec::new() };
        let mut version = Version { program, code, named, base: String::new(), tag: OnceLock::new() };
        let manner = [
            entrant.protocol.to_string(),
            entrant.corner.map(|corner| corner.to_string()).unwrap_or_default(),
            entrant.position_form.map(|form| form.to_string()).unwrap_or_default(),
        ];
        let code = version.code.iter().map(EngineFile::entry);
        version.base = checksum_of(version.description(entrant).chain(manner).chain(code));
        version
    }

    /// The program by its contents, and its arguments, options and limits.
    pub fn description(&self, entrant: &Entrant) -> impl Iterator<Item = String> {
        let build = self.program.as_ref().map(|file| file.checksum.to_string());
        [build.unwrap_or(entrant.program.display().to_string())]
            .into_iter()
            .chain(entrant.arguments.iter().cloned())
            .chain(entrant.options.iter().map(|option| format!("{}={}", option.name, option.value)))
            .chain([entrant.limit.to_string()])
            .chain(entrant.memory.map(|mib| format!("memory {mib}")))
    }

    /// The tag for a game that has just ended. The first call leaves out the files that it has written to.
    pub fn tag(&self) -> &str {
        self.tag.get_or_init(|| {
            let inputs = self.named.iter().filter(|file| file.is_code || !file.has_changed());
            [self.base.clone()].into_iter().chain(inputs.map(EngineFile::entry)).collect::<Vec<_>>().join(" ")
        })
    }

    /// The tag of its games, if it has played any.
    pub fn known_tag(&self) -> Option<&str> {
        self.tag.get().map(String::as_str)
    }

    /// Takes an earlier game's tag for its own, unless another version played that game. An error names the file
    /// that has changed.
    pub fn recognise(&self, tag: &str) -> anyhow::Result<bool> {
        if self.known_tag() == Some(tag) {
            return Ok(true);
        }
        let (base, files) = tag.split_once(' ').unwrap_or((tag, ""));
        check_files(&[self], files)?;
        Ok(base == self.base && self.tag.set(tag.to_owned()).is_ok())
    }

    /// A file whose change makes a new process another program.
    pub fn changed_code(&self) -> Option<&Path> {
        let mut all = self.program.iter().chain(&self.code).chain(&self.named);
        all.find(|file| file.is_code && file.has_changed()).map(|file| file.path.as_path())
    }

    /// The named files that have changed, and whether each was taken for a log. None until it has played.
    pub fn changed_files(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.known_tag().into_iter().flat_map(|tag| {
            let changed = self.named.iter().filter(|file| file.has_changed());
            changed.map(move |file| (file.path.as_path(), !tag.contains(&file.entry())))
        })
    }
}

/// Fails unless each file in a tag belongs to one of `versions`, and has the same contents now.
pub fn check_files(versions: &[&Version], tag: &str) -> anyhow::Result<()> {
    for entry in tag.split_whitespace() {
        let mut named = versions.iter().flat_map(|version| &version.named);
        let file = named.find(|file| entry.starts_with(&file.key)).context("an engine's file is gone")?;
        ensure!(file.entry() == entry, "{:?} has changed", file.path);
    }
    Ok(())
}

pub fn checksum_of(texts: impl IntoIterator<Item = String>) -> String {
    let mut sum = crc32fast::Hasher::new();
    texts.into_iter().for_each(|text| sum.update((text + "\0").as_bytes()));
    format!("{:08x}", sum.finalize())
}

impl EngineFile {
    fn read(path: PathBuf, name: &str, is_code: bool) -> Option<EngineFile> {
        let key = format!("{:08x}", crc32fast::hash(name.as_bytes()));
        Some(EngineFile { stamp: stamp(&path), checksum: checksum(&path).ok()?, path, is_code, key })
    }

    fn entry(&self) -> String {
        format!("{}:{:08x}", self.key, self.checksum)
    }

    fn has_changed(&self) -> bool {
        let (now, length) = (stamp(&self.path), |stamp: Option<(u64, _)>| stamp.map(|(length, _)| length));
        let is_same = || checksum(&self.path).is_ok_and(|sum| sum == self.checksum);
        now != self.stamp && (length(now) != length(self.stamp) || !is_same())
    }
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

fn is_compiled(path: &Path) -> bool {
    path.extension().is_none() || ends_in(path, &COMPILED)
}

fn is_code(path: &Path) -> bool {
    let is_program = || is_compiled(path) && which::which(Path::new(".").join(path)).is_ok();
    ends_in(path, &CODE) || ends_in(path, &SOURCE) || is_program()
}

/// What a script may import or run, or a Java program load. Sources stand for what is compiled from them, as an
/// entrant may do that at each start.
fn code_in(folder: &Path) -> Vec<EngineFile> {
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries =
        WalkDir::new(folder).max_depth(CODE_DEPTH).sort_by_file_name().into_iter().filter_entry(is_shown);
    let read = |entry: DirEntry| {
        let name = entry.path().strip_prefix(folder).ok()?.to_string_lossy().into_owned();
        EngineFile::read(entry.into_path(), &name, true)
    };
    let code: Vec<_> = entries.flatten().filter(|entry| is_code(entry.path())).collect();
    let has_sources = code.iter().any(|entry| ends_in(entry.path(), &SOURCE));
    code.into_iter().filter(|entry| !(has_sources && is_compiled(entry.path()))).filter_map(read).collect()
}

/// A path may stand alone, after the `=` of a flag, or in the command that `sh -c` is given.
fn possible_paths(entrant: &Entrant) -> BTreeSet<String> {
    let given = entrant.arguments.iter().chain(entrant.options.iter().map(|option| &option.value));
    let words =
        given.flat_map(|text| shlex::split(text).into_iter().flatten().chain([text.trim().to_owned()]));
    let with_value = |word: String| [word.split_once('=').map(|(_, value)| value.to_owned()), Some(word)];
    words.flat_map(with_value).flatten().collect()
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    path.metadata().and_then(|about| Ok((about.len(), about.modified()?))).ok()
}

fn checksum(path: &Path) -> io::Result<u32> {
    let (mut file, mut sum, mut buffer) =
        (files::open_any_size(path)?, crc32fast::Hasher::new(), [0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(sum.finalize()),
            count => sum.update(&buffer[..count]),
        }
    }
}
