//! The game file of a match: kept as the games finish, and picked up again.

use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::stand_in::{assert_no_process_is_left, duel, stage, wait_until};
use crate::support::{Folder, Run};

const FLAGS: &str = "--games 8 --depth 1 --out games.pgn --json";

/// A match that is stuck in its fifth game.
fn stuck_match(folder: &Folder) -> Child {
    let runner = folder.command(&duel("", "hang 3", FLAGS)).spawn().unwrap();
    wait_until(|| {
        folder.path("hanging").exists() && folder.read("games.pgn").matches("1-0\n\n").count() == 4
    });
    runner
}

fn assert_is_whole(folder: &Folder) {
    let games = folder.records("games.pgn");
    let place =
        |game: &konane::notation::Record| ["Round", "Dark"].map(|tag| game.tag(tag).unwrap()).concat();
    assert_eq!(games.iter().map(place).collect::<Vec<_>>(), ["1a", "1b", "2a", "2b", "3a", "3b", "4a", "4b"]);
}

#[test]
fn an_interrupted_match_reports_ends_its_engines_and_resumes() {
    for signal in [Signal::INT, Signal::TERM] {
        let folder = stage();
        let runner = stuck_match(&folder);
        folder.run(&duel("", "hang 3", FLAGS)).assert_fails(1, "another match is writing to");
        kill_process(Pid::from_child(&runner), signal).unwrap();
        let run = Run::from(runner.wait_with_output().unwrap());
        run.assert_fails(130, "--out games.pgn resumes");
        assert!(run.out.contains("\"games\":4,"), "{run:?}");
        assert_no_process_is_left(&folder);

        let before = folder.read("games.pgn");
        assert_eq!(folder.run(&duel("", "hang 3", FLAGS)).json()["games"], 8);
        assert!(folder.read("games.pgn").starts_with(&before));
        assert_is_whole(&folder);
    }
}

#[test]
fn a_torn_last_game_is_played_again() {
    let folder = stage();
    folder.run(&duel("", "", FLAGS)).json();
    let whole = folder.read("games.pgn");
    let last = whole.rfind("[Format").unwrap();
    for (cut, filler) in [(3, ""), (last, "\0\0\0"), (last + 1, ""), (last + 40, "\0"), (whole.len() - 4, "")]
    {
        folder.write("games.pgn", format!("{}{filler}", &whole[..cut]));
        assert_eq!(folder.run(&duel("", "", FLAGS)).json()["games"], 8);
        assert_is_whole(&folder);
    }
}

#[test]
fn a_finished_match_is_reported_again_and_can_be_made_longer() {
    let folder = stage();
    let first = folder.run(&duel("", "", &FLAGS.replace('8', "4"))).json();
    assert_eq!(folder.run(&duel("", "", &FLAGS.replace('8', "4"))).json(), first);
    assert_eq!(folder.run("match --report games.pgn --json").json(), first);
    folder.run(&duel("", "", FLAGS)).json();
    assert_is_whole(&folder);
}

#[test]
fn a_file_with_anything_else_in_it_is_refused_and_kept() {
    let folder = stage();
    folder.run(&duel("depth=2", "", FLAGS)).json();
    let other_match = folder.read("games.pgn");
    for (text, cause) in [
        (&other_match[..], "game 1 is from a match with other engines"),
        (&other_match[..other_match.len() - 20], "game 1 is from a match with other engines"),
        ("my notes", "line 1: 'my' is not a move"),
        ("\0\0\0", "it is not UTF-8 text"),
    ] {
        folder.write("games.pgn", text);
        folder.run(&duel("", "", FLAGS)).assert_fails(1, cause);
        assert_eq!(folder.read("games.pgn"), text);
    }
}

#[test]
fn a_match_does_not_go_on_with_another_script_or_other_weights() {
    for (settings, fault, file) in
        [("", "", "stand_in.sh"), ("Book=net", "", "net"), ("", "--net=net", "net")]
    {
        let (folder, longer) = (stage(), duel(settings, fault, FLAGS));
        folder.write("net", "first");
        folder.run(&longer.replace('8', "4")).json();
        let (games, contents) = (folder.read("games.pgn"), folder.read(file));
        folder.write(file, format!("{contents}# changed\n"));
        folder.run(&longer).assert_fails(1, &format!("\"{file}\" has changed since game 1 was played"));
        assert_eq!(folder.read("games.pgn"), games);
        folder.write(file, contents);
        folder.run(&longer).json();
        assert_is_whole(&folder);
    }
}

#[test]
fn an_engines_log_does_not_keep_a_match_from_going_on() {
    let folder = stage();
    folder.write("a.log", "");
    for games in ["2", "4", "8"] {
        let run = folder.run(&duel("", "--log=a.log", &FLAGS.replace('8', games)));
        assert!(run.code == Some(0) && !run.err.contains("changed"), "{run:?}");
    }
    assert_is_whole(&folder);
}

#[test]
fn a_file_that_changes_during_a_match_is_mentioned() {
    let folder = stage();
    folder.write("net", "first");
    let runner = folder.command(&duel("Book=net", "wait 3", FLAGS)).spawn().unwrap();
    wait_until(|| folder.path("hanging").exists());
    std::fs::remove_file(folder.path("net")).unwrap();
    folder.write("released", "");
    let run = Run::from(runner.wait_with_output().unwrap());
    assert_eq!(run.err.matches("warning: \"net\" has changed").count(), 1, "{run:?}");
}

#[test]
fn a_file_that_is_only_touched_in_the_first_game_is_still_checked() {
    let folder = stage();
    folder.write("net", "first");
    let runner = folder.command(&duel("Book=net", "wait 1", FLAGS)).spawn().unwrap();
    wait_until(|| folder.path("hanging").exists());
    folder.write("net", "first");
    folder.write("released", "");
    assert!(!Run::from(runner.wait_with_output().unwrap()).err.contains("\"net\""));
    folder.write("net", "other");
    folder.run(&duel("Book=net", "wait 1", FLAGS)).assert_fails(1, "\"net\" has changed");
}

#[test]
fn without_a_named_file_each_match_gets_a_new_one() {
    let folder = stage();
    for games in [2, 4] {
        folder.run(&duel("", "", &format!("--depth 1 --games {games}"))).text();
    }
    assert_eq!(["match.pgn", "match-2.pgn"].map(|name| folder.records(name).len()), [2, 4]);
    assert_eq!(folder.run(&duel("", "", "--depth 1 --games 2 --out /dev/null --json")).json()["games"], 2);
}
