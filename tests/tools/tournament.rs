//! An event that outlasts its entrants' faults and its own end.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::class::{QUICK, classroom, pupil, standing};
use crate::stand_in::{stage, wait_until};
use crate::support::{Folder, windows_forms};

/// Each engine's wins and losses, by name.
fn table(report: &Value) -> Vec<String> {
    let row = |engine: &Value| format!("{} {}-{}", engine["name"], engine["wins"], engine["losses"]);
    let mut rows: Vec<_> = report["engines"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows
}

fn players(folder: &Folder, skipped: usize) -> Vec<String> {
    let games = folder.records("games.pgn");
    games[skipped..].iter().map(|game| ["Dark", "Light"].map(|tag| game.tag(tag).unwrap()).concat()).collect()
}

#[test]
fn a_mixed_event_is_killed_and_resumed_and_ends_with_the_right_table() {
    let folder = classroom();
    let early = [
        "'name=konane depth=6'".into(),
        "'name=starter protocol=native depth=2 python3 starter_engine.py'".into(),
        pupil("name=agent", "course", "none"),
        "'name=missing ./missing'".into(),
        pupil("movetime=5", "native", "slow"),
        pupil("", "ugi", "illegal"),
        pupil("", "ugi", "stalling"),
        "'name=typo protocol=course python3 pupil.pi'".into(),
    ];
    let (early, late) = (early.join(" "), pupil("name=late", "native", "none"));
    let flags = format!("{QUICK} --margin 1000s --timeout 1000 --concurrency 2 --json");
    let refused = folder.run(&format!("match {early} {flags}"));
    for cause in ["'missing' cannot be run", "'typo' ended (exit status: 2), saying: ", "2 of the 8"] {
        refused.assert_fails(1, cause);
    }

    let flags = format!("{flags} --skip-broken");
    folder.write("stall", "");
    let mut runner =
        folder.command(&format!("match {early} {flags} --out games.pgn --html page")).spawn().unwrap();
    // The page shows games while one of them is stuck.
    let is_on_page =
        || folder.path("page").exists() && folder.read("page").contains("6 engines, 29 of 30 games");
    wait_until(|| folder.path("stalled").exists() && is_on_page());
    runner.kill().unwrap();
    runner.wait().unwrap();
    let before = folder.read("games.pgn");

    let report = folder.run(&format!("match {late} {early} {flags} --out games.pgn --html page")).json();
    assert!(
        folder.read("games.pgn").starts_with(&before) && folder.read("page").contains("7 engines, 42 games")
    );
    assert_eq!(players(&folder, 29).iter().filter(|names| !names.contains("late")).count(), 1);
    assert_eq!(["games", "unpaired_games", "replaced_games"].map(|key| &report[key]), [42, 0, 0]);
    assert_eq!([0, 1].map(|index| &report["broken"][index]["name"]), ["missing", "typo"]);
    assert_eq!(table(&report), table(&folder.run(&format!("match {early} {late} {flags}")).json()));
    assert_eq!(table(&report), table(&folder.run("match --report games.pgn --json").json()));
    for engine in report["engines"].as_array().unwrap() {
        let forfeits = if engine["name"] == "illegal" { json!({ "illegal": 12 }) } else { json!({}) };
        assert_eq!((&engine["forfeits"], engine["overruns"] != 0), (&forfeits, engine["name"] == "slow"));
    }
    let rating = |name| standing(&report, name)["rating"]["value"].as_f64().unwrap();
    assert!(rating("konane") > rating("agent") && rating("agent") > rating("illegal"));
}

#[test]
fn a_mended_entrant_plays_only_its_own_games_and_its_old_ones_are_kept_but_not_counted() {
    let folder = classroom();
    std::fs::create_dir(folder.path("c")).unwrap();
    folder.write("c/pupil.py", folder.read("pupil.py"));
    let (sound, flawed) =
        (folder.read("starter_engine.py"), |text: &str| text.replace("return best", "return 'pass'"));
    folder.write("c/starter_engine.py", flawed(&sound));
    let command = format!(
        "match name=a name=b {} {QUICK} --out games.pgn --json",
        pupil("name=c dir=c", "native", "none")
    );
    let first = folder.run(&command).json();
    assert_eq!(standing(&first, "c")["forfeits"], json!({ "illegal": 4 }));

    // Only a module that it imports has changed.
    folder.write("c/starter_engine.py", &sound);
    let run = folder.run(&format!("{command} --html page"));
    run.assert_fails(0, "c has changed, so it plays again");
    let second = run.json();
    assert_eq!(players(&folder, 6), ["ac", "ca", "bc", "cb"]);
    assert_eq!(["games", "replaced_games", "repeated_pairs"].map(|key| &second[key]), [6, 4, 0]);
    assert_eq!(standing(&second, "c")["forfeits"], json!({}));
    assert_eq!(folder.run("match --report games.pgn --json").json(), second);
    assert_eq!(folder.read("page").matches("{\"players\":").count(), 6);

    folder.write("c/starter_engine.py", flawed(&sound));
    assert_eq!(
        (folder.run(&command).json()["engines"].clone(), players(&folder, 0).len()),
        (first["engines"].clone(), 10)
    );
}

/// The arguments for a match between stand-ins with these names.
fn event(names: &str, flags: &str) -> String {
    let entrants: String =
        names.chars().map(|name| format!("'name={name} sh stand_in.sh {name}' ")).collect();
    format!("match {entrants} --openings openings --depth 1 --games 2 --out games.pgn --json {flags}")
}

#[test]
fn the_games_of_an_entrant_that_has_left_or_broken_still_count() {
    let folder = stage();
    let whole = folder.run(&event("abc", "--csv marks")).json();
    assert_eq!(folder.run(&event("ab", "--csv marks")).json(), whole);
    let broken = folder.run(&event("abc", "--skip-broken").replace("sh stand_in.sh c", "./gone")).json();
    assert_eq!((&broken["engines"], &broken["broken"][0]["name"]), (&whole["engines"], &json!("c")));
    for other in
        [event("xyz", ""), event("abc", "").replace("depth 1", "depth 2"), event("abc", "--opening any")]
    {
        folder.run(&other).assert_fails(1, "is from a match with other engines");
    }
    assert_eq!(players(&folder, 0).len(), 6);
}

#[test]
fn the_others_play_on_when_a_program_goes_or_changes() {
    for (harm, cause) in [("rm shell", "cannot be run"), ("echo '#' >> own.sh", "is another program now")] {
        let folder = stage();
        std::os::unix::fs::symlink("/bin/sh", folder.path("shell")).unwrap();
        folder.write("own.sh", folder.read("stand_in.sh").replace("rm shell", harm));
        let run = folder.run(&event("abc", "").replace("sh stand_in.sh a", "./shell own.sh a vanish"));
        run.assert_fails(1, &format!("broken: the engine 'a' {cause}"));
        assert_eq!(players(&folder, 0), ["ab", "bc", "cb"]);
    }
}

#[test]
fn a_program_that_a_script_in_its_folder_runs_is_part_of_an_entrant() {
    let folder = stage();
    std::fs::create_dir(folder.path("c")).unwrap();
    let command = event("abc", "").replace("sh stand_in.sh c", "dir=c sh -c \"./$(ls | grep built) c\"");
    for (ending, games) in [("", 6), ("", 6), ("# mended", 10)] {
        folder.write("c/built", format!("#!/bin/sh\nexec sh ../stand_in.sh c\n{ending}"));
        std::fs::set_permissions(folder.path("c/built"), PermissionsExt::from_mode(0o755)).unwrap();
        folder.run(&command).text();
        assert_eq!(players(&folder, 0).len(), games);
    }
}

#[test]
fn entrants_in_one_folder_are_told_apart_by_the_files_that_they_name() {
    let folder = stage();
    std::fs::create_dir(folder.path("all")).unwrap();
    let run = |names: &str| {
        let entrant = |name| format!("'name={name} dir=all sh {name}.sh' ");
        folder.run(&event("", &names.chars().map(entrant).collect::<String>())).text();
        players(&folder, 0).len()
    };
    let hand_in =
        |name: &str| folder.write(&format!("all/{name}.sh"), format!("exec sh ../stand_in.sh {name}"));
    ["a", "b"].into_iter().for_each(hand_in);
    assert_eq!(run("ab"), 2);
    hand_in("c");
    assert_eq!(run("abc"), 6);
    folder.write("all/c.sh", folder.read("all/c.sh") + " # mended");
    assert_eq!(run("abc"), 10);
}

#[test]
fn an_entrant_that_compiles_at_its_start_changes_only_with_its_source() {
    let folder = stage();
    std::fs::create_dir(folder.path("c")).unwrap();
    folder.write("c/run.sh", "echo $$ > Engine.class; exec sh ../stand_in.sh c");
    let command = event("abc", "").replace("sh stand_in.sh c", "dir=c sh run.sh");
    for (source, games) in [("first", 6), ("first", 6), ("mended", 10)] {
        folder.write("c/Engine.java", source);
        folder.run(&command).text();
        assert_eq!(players(&folder, 0).len(), games);
    }
}

#[test]
fn a_move_that_never_came_is_the_longest() {
    let folder = stage();
    let command = event("ab", "--movetime 10 --margin 1500").replace("stand_in.sh b", "stand_in.sh b hang 1");
    assert_eq!(standing(&folder.run(&command).json(), "b")["longest_ms"], 1510.0);
}

#[test]
fn a_file_of_the_first_release_is_resumed_and_takes_a_late_entrant() {
    let folder = stage();
    let first = folder.run(&event("ab", "")).json();
    let written = folder.read("games.pgn");
    let files =
        folder.records("games.pgn")[0].tag("DarkVersion").unwrap().split_once(' ').unwrap().1.to_owned();
    let as_released = |line: &str| match line {
        _ if line.contains("Version \"") => String::new(),
        _ if line.starts_with("[OpeningSet") => format!("[Files \"{files}\"]\n"),
        _ => format!("{line}\n"),
    };
    let released: String = written.lines().map(as_released).collect();
    // Its return game is yet to be played.
    folder.write("games.pgn", &released[..released.rfind("[Format").unwrap()]);
    assert_eq!(folder.run(&event("ab", "")).json()["pairings"], first["pairings"]);
    let report = folder.run(&event("abc", "")).json();
    assert_eq!(
        (&report["games"], &report["unpaired_games"], players(&folder, 0).len()),
        (&json!(6), &json!(0), 6)
    );
    folder.write("stand_in.sh", folder.read("stand_in.sh") + "#");
    folder.run(&event("abc", "")).assert_fails(1, "\"stand_in.sh\" has changed since game 1");
}

#[test]
fn a_whole_game_that_has_lost_its_last_newlines_is_not_played_again() {
    let folder = stage();
    folder.run(&event("ab", "")).text();
    let whole = folder.read("games.pgn");
    for cut in [1, 2] {
        folder.write("games.pgn", &whole[..whole.len() - cut]);
        folder.run(&event("ab", "")).assert_fails(0, "holds the whole match already");
        assert_eq!(folder.read("games.pgn"), whole);
    }
}

#[test]
fn one_name_for_two_programs_in_different_files_gets_a_warning() {
    let folder = stage();
    folder.run(&event("ab", "")).text();
    folder.run(&event("ab", "").replace("games.pgn", "more.pgn").replace("name=a", "name=a depth=2")).text();
    let run = folder.run("match --report games.pgn more.pgn --json");
    assert_eq!((run.json()["games"].as_u64(), run.err.matches("warning").count()), (Some(4), 1));
    run.assert_fails(0, "'a' is not the same program");
}

#[test]
fn entrants_are_read_from_a_file_as_people_save_it() {
    let (folder, command) =
        (stage(), "match --entrants class --openings openings --games 2 --depth 1 --json");
    let text = "# the class\n\n name=\"Kōa O'Brien\"\tsh stand_in.sh a  # late\nname=b sh stand_in.sh b";
    for bytes in windows_forms(text).into_iter().chain([text.into()]) {
        folder.write("class", bytes);
        assert_eq!(table(&folder.run(command).json()), ["\"Kōa O'Brien\" 1-1", "\"b\" 1-1"]);
    }
    for (text, cause) in [
        ("name=a\n\nname=O'Brien", "class: line 3: a quote is never closed"),
        ("name=a\nname=a", "class: line 2: an earlier line has the name 'a'"),
        ("name=a", "class: a match needs two entrants"),
        (&(0..101).map(|number| format!("name={number}\n")).collect::<String>(), "the limit is 100 entrants"),
    ] {
        folder.write("class", text);
        folder.run(command).assert_fails(1, cause);
    }
}
