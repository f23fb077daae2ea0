//! The inputs of `tests/data/cases`, which the first release got wrong.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, Run};

/// A folder with a copy of every case.
fn cases() -> Folder {
    let folder = Folder::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cases").read_dir().unwrap().flatten()
    {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

fn replies(folder: &Folder, commands: &str) -> Vec<String> {
    let mut engine = folder.command("--threads 1").stdin(Stdio::piped()).spawn().unwrap();
    engine.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
    Run::from(engine.wait_with_output().unwrap()).text().split_terminator("\n\n").map(String::from).collect()
}

fn reviews(folder: &Folder, arguments: &str) -> Vec<Value> {
    let run = folder.run(&format!("review {arguments} --json --time 1 --threads 1 --hash 4"));
    run.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The result lines, up to their moves and counts.
fn solved(folder: &Folder, arguments: &str) -> Vec<String> {
    let run = folder.run(&format!("solve {arguments} --threads 1"));
    run.text().lines().map(|line| line.split(' ').take(4).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn cutegames_calls_its_first_player_white() {
    let folder = cases();
    let pairing = &folder.run("match --report cutegames-default.pgn --json").json()["pairings"][0];
    assert_eq!(
        [&pairing["first"], &pairing["wins"], &pairing["losses"]],
        [&json!("strong"), &json!(4), &json!(0)]
    );
    assert_eq!(reviews(&folder, "cutegames-default.pgn --game 1")[0]["dark"], "strong");
    assert_eq!(replies(&folder, "load cutegames-default.pgn\nsave game"), ["="; 2]);
    assert!(folder.read("game").contains("[Dark \"strong\"]\n[Light \"classic\"]"));
}

#[test]
fn mirror_images_with_different_winners_are_refused() {
    let folder = cases();
    let swapped: String =
        folder.read("mirrored-results.txt").lines().rev().map(|line| format!("{line}\n")).collect();
    folder.write("swapped.txt", swapped);
    for file in ["mirrored-results.txt", "swapped.txt"] {
        folder.run(&format!("solve 6 --own-book false --known {file}")).assert_fails(1, "mirror");
    }
}

#[test]
fn a_fragment_with_one_gap_has_a_removal_unless_there_is_no_opening() {
    assert_eq!(solved(&cases(), "'xo.oxo o'"), ["xo.oxo o winner light"]);
    assert_eq!(solved(&cases(), "'xo.oxo o' --opening none"), ["xo.oxo o winner dark"]);
}

#[test]
fn a_save_loses_neither_games_nor_notes() {
    let folder = cases();
    let before = folder.read("two-games.pgn");
    assert!(replies(&folder, "save two-games.pgn")[0].starts_with("? cannot save file"));
    assert_eq!(folder.read("two-games.pgn"), before);
    assert_eq!(replies(&folder, "load annotated.pgn\nsave annotated.pgn"), ["="; 2]);
    let moves = "1. c3 {a good start} c4 2. a3-c3?! (2. c1-c3) d3-b3";
    assert!(folder.read("annotated.pgn").contains(&format!("{moves} *")));
    let played = replies(&folder, "load annotated.pgn\nsetdepth 1\ngenmove\nsave annotated.pgn").remove(2);
    assert!(folder.read("annotated.pgn").contains(&format!("{moves} 3. {} *", &played[2..])));
}

#[test]
fn games_end_where_they_should() {
    let folder = cases();
    for (file, end) in [
        ("dark-on-a8.txt", ".o.o..xo/...x..../..x....o/o.o...../..x.x.../o......x/..x....o/.....x.x x"),
        ("twogtp.sgf", ".......x/.......o/..o.o..x/x......o/......../......x./......../x...x..o o"),
        ("gogui.sgf", "oxoxoxox/xox.xoxo/oxo.oxox/xoxoxoxo/oxoxoxox/xox.xoxo/oxo.oxox/xoxoxoxo x"),
        ("arrows.txt", "oxoxox/x.xoxo/o.oxox/x...xo/oxoxox/xoxoxo o"),
    ] {
        assert_eq!(replies(&folder, &format!("load {file}\ngetboard")), ["=", &format!("= {end}")]);
        let size = if file == "arrows.txt" { "--size 6" } else { "" };
        let review = reviews(&folder, &format!("{file} {size}")).remove(0);
        assert_eq!(review["moves"].as_array().unwrap().last().unwrap()["position"], end);
    }
}

#[test]
fn boards_are_read_in_each_form() {
    let folder = cases();
    assert_eq!(
        solved(&folder, "grid-bwo.txt grid-xo.txt bars.txt --turn dark"),
        ["xoxo/o..x/xoxo/oxox x winner light"; 3]
    );
    assert_eq!(solved(&folder, "counters.txt"), ["xo.o. x winner dark"; 2]);
    folder.run("solve grid-bwo.txt").assert_fails(1, "--turn dark");
}

#[test]
fn a_book_gives_two_openings_in_either_form() {
    let folder = cases();
    for book in ["openings-moves.txt", "openings.pgn"] {
        let flags = format!("--openings {book} --games 6 --depth 1 --threads 1 --hash 1 --json");
        assert_eq!(folder.run(&format!("match '' '' {flags}")).json()["repeated_pairs"], 1);
    }
}

#[test]
fn foreign_tags_and_letters_are_kept() {
    let folder = cases();
    assert_eq!(reviews(&folder, "foreign-tags.pgn").len(), 2);
    assert_eq!(folder.records("foreign-tags.pgn")[1].tag("Opening"), Some("Centre game"));
    let run = folder.run("review latin-1.pgn");
    assert!(
        run.text().starts_with("Game 1") && run.err.starts_with("warning: latin-1.pgn: line 1 "),
        "{run:?}"
    );
}

#[test]
fn pairs_of_numbers_are_ambiguous() {
    let run = cases().run("review number-pairs.txt");
    ["ambiguous", "as in d4 or a3-a5"].iter().for_each(|words| run.assert_fails(1, words));
}
