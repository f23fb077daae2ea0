//! Finding a Python for the scripts that the program carries.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// That of the virtual environment that holds this program, which pipx and uv keep off the `PATH`.
pub fn own() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let is_in_environment = program.ancestors().nth(2)?.join("pyvenv.cfg").is_file();
    Some(program.with_file_name("python")).filter(|python| is_in_environment && works(python))
}

/// Each name is tried, as Windows and macOS ship a `python3` that only offers to install one.
pub fn on_path() -> Option<PathBuf> {
    ["python3", "python", "py"].map(PathBuf::from).into_iter().find(|name| works(name))
}

fn works(python: &Path) -> bool {
    let mut probe = Command::new(python);
    probe.args(["-I", "-c", "import sys; sys.exit(sys.version_info < (3, 9))"]);
    probe.stdin(Stdio::null()).output().is_ok_and(|probed| probed.status.success())
}
