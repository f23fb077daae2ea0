//! An entrant as it takes part in one run: how it is started, and what the run has learned of it.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::entrant::{Entrant, PositionForm};
use super::fault::Fault;
use super::log::Log;
use super::process::{Process, Wiring};
use super::version::Version;
use konane::engine::Stop;

pub struct Player {
    pub entrant: Entrant,
    pub version: Version,
    pub log: Log,
    /// What its trial showed that it can read, if it speaks UGI.
    pub position_form: OnceLock<PositionForm>,
    withdrawn: AtomicBool,
}

impl Player {
    /// `others` are the folders of the other entrants.
    pub fn new(entrant: Entrant, others: &[&Path], log: Log) -> Player {
        let folder = &entrant.folder;
        let has_own_folder = folder != Path::new("") && !others.iter().any(|other| other.starts_with(folder));
        let position_form = entrant.position_form.map_or_else(OnceLock::new, OnceLock::from);
        Player {
            version: Version::of(&entrant, has_own_folder),
            entrant,
            log,
            position_form,
            withdrawn: false.into(),
        }
    }

    pub fn name(&self) -> &str {
        &self.entrant.name
    }

    /// Takes it out of the games that have not begun, and returns whether it was in them.
    pub fn withdraw(&self) -> bool {
        !self.withdrawn.swap(true, Ordering::Relaxed)
    }

    pub fn is_playing(&self) -> bool {
        !self.withdrawn.load(Ordering::Relaxed)
    }

    /// Runs its command, with `more` arguments.
    pub fn spawn(&self, more: &[OsString], wiring: Wiring, stop: &Stop) -> Result<Process, Fault> {
        let started = self.command().and_then(|mut command| {
            command.args(more);
            Process::start(command, wiring, self.entrant.memory, &self.log, stop)
        });
        let process = started.map_err(|error| Fault::Unusable(not_run(&self.entrant, &error)))?;
        // Its games would be counted for the program that was there before.
        match self.version.changed_code() {
            Some(path) => Err(Fault::Unusable(format!("is another program now, as {path:?} has changed"))),
            None => Ok(process),
        }
    }

    fn command(&self) -> io::Result<Command> {
        let Entrant { program, arguments, folder, .. } = &self.entrant;
        let (path, has_folder) = (self.entrant.program_path(), folder != Path::new(""));
        // Systems differ on where a relative path starts once the folder is changed.
        let mut command = Command::new(if path == *program { path } else { std::path::absolute(path)? });
        if has_folder {
            command.current_dir(folder);
        }
        command.args(arguments);
        Ok(command)
    }
}

/// Says which file was tried, which the command does not show if it has a `~`, a relative path or a bare name.
fn not_run(entrant: &Entrant, error: &io::Error) -> String {
    let (program, folder) = (&entrant.program_path(), &entrant.folder);
    if folder != Path::new("") && !folder.is_dir() {
        return format!("cannot be run: its folder {folder:?} is not there");
    }
    let is_bare = program.parent() == Some(Path::new(""));
    let tried = if is_bare { which::which(program).ok() } else { std::path::absolute(program).ok() };
    match tried {
        Some(path) if path.is_file() && error.kind() == io::ErrorKind::NotFound => {
            format!("cannot be run: {path:?} is there, but its interpreter is not")
        }
        Some(path) => format!("cannot be run: {path:?}: {error}"),
        None if folder.join(program).is_file() => {
            format!(
                "cannot be run: {program:?} is not on the PATH, and the file here is {:?}",
                Path::new(".").join(program)
            )
        }
        None => format!("cannot be run: {program:?} is not on the PATH"),
    }
}
