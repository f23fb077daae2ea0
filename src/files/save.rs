//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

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
    // A rename would replace a device, or a file that may not be written.
    if let Ok(old) = fs::metadata(&path) {
        super::check_regular(&old)?;
        if old.permissions().readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
    }
    let mut new = AtomicWriteFile::open(path)?;
    write(&mut new)?;
    new.commit()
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
