//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Links may form a loop.
const MOST_LINKS: usize = 40;

/// Replaces a file so that, whenever the program or the machine stops, it has all of its old contents or all
/// that `write` gave it. If `write` fails, the old stay. A symbolic link is followed, and the file keeps its
/// permissions.
pub fn save_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // `canonicalize` would fail on a link to a file that is yet to be made.
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.as_ref().to_owned()), target);
    let path = chain.take(MOST_LINKS).last().unwrap_or_default();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_replaces_a_file_whole_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.pgn");
        for text in ["a long first text", "second"] {
            save_atomically(&path, |file| write!(file, "{text}")).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
        let failed = save_atomically(&path, |file| write!(file, "half").and(Err(io::Error::other("full"))));
        assert_eq!(failed.unwrap_err().to_string(), "full");
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert!(save_atomically(folder.path(), |_| Ok(())).is_err());
        assert!(save_atomically(folder.path().join("no/such"), |_| Ok(())).is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_whether_or_not_its_file_exists() {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("game", folder.path().join("link")).unwrap();
        for text in ["first", "second"] {
            save_atomically(folder.path().join("link"), |file| write!(file, "{text}")).unwrap();
            assert_eq!(fs::read_to_string(folder.path().join("game")).unwrap(), text);
        }
    }
}
