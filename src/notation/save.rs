//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces a file so that, whenever the program or the machine stops, it has all of its old contents or all
/// that `write` gave it. If `write` fails, the old stay. A symbolic link is followed, and the file keeps its
/// permissions.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("game.pgn");
/// konane::notation::save_atomically(&path, |file| writeln!(file, "c3 d3"))?;
/// assert_eq!(std::fs::read_to_string(&path)?, "c3 d3\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn save_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().to_owned());
    let old = fs::metadata(&path).ok();
    // A rename would replace a device, or a file that may not be written.
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(old) if old.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
        _ => {}
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made by `File` itself, it has the usual permissions and not a temporary file's private ones.
    let mut new =
        tempfile::Builder::new().prefix(".konane").make_in(folder, |name| fs::File::create_new(name))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    let mut buffered = BufWriter::new(new.as_file_mut());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    new.persist(&path).map(drop).map_err(|failure| failure.error)
}
