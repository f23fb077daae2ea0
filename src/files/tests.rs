use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::*;

fn claim(path: &Path) -> Replacement {
    Replacement::claim(path.into(), |_| Ok(())).unwrap()
}

fn save(file: &Replacement, text: &str) -> Result<(), String> {
    file.save(|out| write!(out, "{text}")).map_err(|error| format!("{error:#}"))
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn saving_replaces_a_file_whole_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    let file = claim(&path);
    for text in ["a long first text", "second"] {
        save(&file, text).unwrap();
        assert_eq!(read(&path), text);
    }
    let failed = file.save(|out| write!(out, "half").and(Err(io::Error::other("full"))));
    assert_eq!((failed.unwrap_err().root_cause().to_string(), read(&path)), ("full".into(), "second".into()));
    for path in [folder.path().into(), folder.path().join("no/such")] {
        assert!(Replacement::claim(path, |_| Ok(())).is_err());
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_next_save_removes_what_a_killed_one_has_left() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut left) = (claim(&folder.path().join("game")), None);
    let look = |_: &mut dyn io::Write| {
        left = fs::read_dir(folder.path())?.next().transpose()?;
        assert!(save(&file, "another").unwrap_err().contains("in use"), "a save that is alive is left alone");
        Ok(())
    };
    file.save(look).unwrap();
    fs::write(left.unwrap().path(), "half of a longer text").unwrap();
    save(&file, "whole").unwrap();
    assert_eq!(read(folder.path().join("game")), "whole");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_change_is_seen_at_the_moment_of_replacing_whatever_its_time_and_length() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w");
    fs::write(&path, "old").unwrap();
    let (file, time) = (claim(&path), path.metadata().unwrap().modified().unwrap());
    for kept in ["w.kept-1", "w.kept-2"] {
        let refused = file.save_or_keep(|out| {
            fs::write(&path, "new")?;
            File::options().write(true).open(&path)?.set_modified(time)?;
            write!(out, "{kept}")
        });
        assert!(format!("{:#}", refused.unwrap_err()).contains(kept));
        assert_eq!([read(&path), read(folder.path().join(kept))], ["new", kept]);
    }
}

#[test]
fn an_open_journal_is_safe_from_every_other_writer_even_if_it_is_empty() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["games", "link"].map(|name| folder.path().join(name));
    let (earlier, _journal) = (claim(&path), Journal::open(&path).unwrap());
    fs::hard_link(&path, &link).unwrap();
    assert!(save(&earlier, "page").unwrap_err().contains("in use"));
    assert!(Replacement::claim(link.clone(), |_| Ok(())).is_err());
    assert!(Journal::open(&link).is_err() && open_log(&link, |_| true).is_err());
}

#[cfg(unix)]
#[test]
fn a_journal_stops_once_another_program_has_changed_or_removed_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let mut journal = Journal::open(&path).unwrap();
    journal.append("first").unwrap();
    fs::write(&path, "somebody's notes").unwrap();
    assert!(journal.append("second").is_err() && read(&path) == "somebody's notes");
    journal.mend(0, "").unwrap();
    fs::remove_file(&path).unwrap();
    assert!(journal.append("third").is_err());
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_whether_or_not_its_file_exists_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [game, link] = ["game", "link"].map(|name| folder.path().join(name));
    symlink("game", &link).unwrap();
    save(&claim(&link), "first").unwrap();
    fs::set_permissions(&game, fs::Permissions::from_mode(0o600)).unwrap();
    save(&claim(&link), "second").unwrap();
    assert_eq!((&*read(&game), game.metadata().unwrap().permissions().mode() & 0o777), ("second", 0o600));
}

#[cfg(unix)]
#[test]
fn a_file_is_known_by_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("old"), "").unwrap();
    fs::hard_link(at("old"), at("hard")).unwrap();
    for (target, link) in [("old", "soft"), ("new", "dangling"), (".", "here")] {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    for (one, other) in
        [("old", "hard"), ("hard", "soft"), ("new", "./new"), ("new", "dangling"), ("a/new", "here/a/new")]
    {
        assert!(keep_apart([at(one)], [at(other)]).is_err(), "{other}");
        assert!(keep_apart([at("third")], [at(one), at(other)]).is_err(), "{other}");
        keep_apart([at(one), at(other)], [at("third")]).unwrap();
    }
    keep_apart(["/dev/null"], ["/dev/null"; 2]).unwrap();
}
