//! Where all that an engine is told and says goes: to a file under its name, or to memory for a check.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::Context;

use super::fault::quote;
use konane::files::open_log;
use konane::notation::printable;

/// The lines that are kept in memory, and how many of them may be of one kind in a row.
const MAX_KEPT: usize = 14;
const MAX_IN_A_ROW: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Channel {
    #[strum(to_string = ">")]
    Stdin,
    #[strum(to_string = "<")]
    Stdout,
    #[strum(to_string = "!")]
    Stderr,
    /// The runner's own remarks.
    #[strum(to_string = "#")]
    Note,
}

/// Clones write to the same place. By default that is only the debug log.
#[derive(Clone, Default)]
pub struct Log(Option<Arc<Mutex<Sink>>>);

enum Sink {
    File {
        file: File,
        path: PathBuf,
        opened: Instant,
        /// The bytes that this run may still add, by channel, so that chatter on one cannot crowd out another.
        rooms: [u64; 3],
        /// Why lines are missing.
        gap: Option<String>,
    },
    Memory(VecDeque<(Channel, String)>),
}

impl Log {
    /// The file in `folder` for each name.
    pub fn paths(folder: &Path, names: &[String]) -> Vec<PathBuf> {
        let path = |(index, name): (usize, &String)| {
            let has_twin = names[..index].iter().any(|other| other.to_lowercase() == name.to_lowercase());
            folder.join(file_name(name, has_twin))
        };
        names.iter().enumerate().map(path).collect()
    }

    /// Adds to what the file holds, in a folder that is made if need be. Only notes may pass `limit_mib`.
    pub fn in_file(path: &Path, limit_mib: NonZeroU64) -> anyhow::Result<Log> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {folder:?}"))?;
        }
        let file = open_log(path, |start| {
            matches!(start.splitn(4, ' ').collect::<Vec<_>>()[..], [seconds, process, ">" | "<" | "!" | "#", _]
                if seconds.parse::<f64>().is_ok() && process.parse::<u32>().is_ok())
        })?;
        let rooms = [limit_mib.get().saturating_mul(1 << 20); 3];
        Ok(Log::to(Sink::File { file, path: path.into(), opened: Instant::now(), rooms, gap: None }))
    }

    pub fn in_memory() -> Log {
        Log::to(Sink::Memory(VecDeque::new()))
    }

    /// `process` tells apart the games that an engine plays at once.
    pub fn write(&self, process: u32, channel: Channel, line: &str) {
        log::debug!("{process} {channel} {}", printable(line));
        let Some(mut sink) = self.sink() else { return };
        match &mut *sink {
            Sink::File { file, path, opened, rooms, gap } => {
                let seconds = opened.elapsed().as_secs_f64();
                let text = format!("{seconds:.3} {process} {channel} {}\n", printable(line));
                let has_room = rooms.get_mut(channel as usize).is_none_or(|room| {
                    *room = room.saturating_sub(text.len() as u64);
                    *room > 0
                });
                let written = match has_room {
                    true => file.write_all(text.as_bytes()),
                    false => Err(io::Error::other("they pass --log-limit")),
                };
                if let Err(cause) = written {
                    gap.get_or_insert_with(|| format!("the log {path:?} lacks lines: {cause}"));
                }
            }
            Sink::Memory(_) if line.trim().is_empty() => {}
            Sink::Memory(lines) => {
                let run = lines.iter().rev().take_while(|(kind, _)| *kind == channel).count();
                if run == MAX_IN_A_ROW {
                    lines.remove(lines.len() - run);
                } else if lines.len() == MAX_KEPT {
                    lines.pop_front();
                }
                lines.push_back((channel, quote(line)));
            }
        }
    }

    /// The latest lines, if they are kept in memory.
    pub fn lines(&self) -> Vec<(Channel, String)> {
        match self.sink().as_deref() {
            Some(Sink::Memory(lines)) => lines.iter().cloned().collect(),
            _ => Vec::new(),
        }
    }

    pub fn clear(&self) {
        if let Some(Sink::Memory(lines)) = self.sink().as_deref_mut() {
            lines.clear();
        }
    }

    /// Why lines are missing from the file.
    pub fn failure(&self) -> Option<String> {
        match &*self.sink()? {
            Sink::File { gap, .. } => gap.clone(),
            _ => None,
        }
    }

    fn to(sink: Sink) -> Log {
        Log(Some(Arc::new(Mutex::new(sink))))
    }

    fn sink(&self) -> Option<MutexGuard<'_, Sink>> {
        Some(self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Keeps letters, digits and plain inner marks. A checksum tells apart the names that lose anything, and those
/// that differ only in case, which many file systems ignore.
fn file_name(name: &str, has_twin: bool) -> String {
    let kept = |(index, c): (usize, char)| {
        if c.is_alphanumeric() || "-_. ".contains(c) && index > 0 { c } else { '_' }
    };
    let stem: String = name.chars().take(50).enumerate().map(kept).collect();
    match stem == name && !has_twin {
        true => format!("{stem}.log"),
        false => format!("{stem}-{:08x}.log", crc32fast::hash(name.as_bytes())),
    }
}
