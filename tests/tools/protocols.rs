//! What a match sends to the entrants of each protocol.

use serde_json::json;

use crate::class::{QUICK, classroom, pupil, sent};
use crate::support::Folder;

/// Plays `entrant` against this program, and returns what was sent to it if all games end on the board.
#[track_caller]
fn plays(folder: &Folder, entrant: &str, flags: &str) -> Vec<String> {
    std::fs::remove_dir_all(folder.path("logs")).ok();
    let run = folder.run(&format!("match {entrant} name=host {QUICK} --logs logs --json {flags}"));
    let report = run.json();
    assert_eq!([0, 1].map(|index| &report["engines"][index]["forfeits"]), [&json!({}); 2], "{run:?}");
    sent(folder, &format!("logs/{}.log", report["engines"][0]["name"].as_str().unwrap()))
}

fn has(lines: &[String], start: &str) -> bool {
    lines.iter().any(|line| line.starts_with(start))
}

#[test]
fn every_protocol_plays_on_any_board_and_either_colouring() {
    let folder = classroom();
    let boards =
        ["--size 6", "--size 6 --dark-corner top-left --plies 0", "--size 5x4 --plies 1", "--size 4x5"];
    for board in boards {
        for protocol in ["native", "course"] {
            plays(&folder, &pupil("", protocol, "none"), board);
            plays(&folder, &format!("'name=own protocol={protocol}'"), board);
        }
        plays(&folder, &pupil("corner=bottom-left", "ugi", "none"), board);
        plays(&folder, "'name=own protocol=native DarkCorner=top-left'", board);
    }
    // With an odd number of ranks, only turning the files round makes the corners dark.
    folder.write("odd", "ox../xoxo/oxox x");
    plays(&folder, &pupil("", "course", "none"), "--openings odd");
}

#[test]
fn the_starter_engine_needs_only_five_commands_and_gets_its_opening_as_moves() {
    let folder = classroom();
    folder.write("book", "c3 d3 a3-c3");
    let starter = "'name=starter protocol=native python3 starter_engine.py'";
    let lines = plays(&folder, starter, "--openings book");
    let game = lines.iter().rposition(|line| line == "newgame 6").unwrap();
    assert_eq!(lines[game + 1..][..5], ["setdepth 1", "remove c3", "remove d3", "play a3-c3", "genmove"]);

    folder.write("book", "xo. x");
    let run = folder.run(&format!("match {starter} '' --openings book"));
    run.assert_fails(1, "answered setboard with '? unknown command', so its openings must be lists of moves");
    assert!(has(&plays(&folder, "'name=own protocol=native'", "--openings book"), "setboard xo. x"));
}

#[test]
fn a_native_entrant_gets_the_clocks_that_it_knows() {
    let folder = classroom();
    let own = plays(&folder, "'name=own protocol=native clock=600.5+0.25 depth=1'", "");
    for line in ["time_settings 600.5 0 0", "time_increment 0.25", "time_left light 600.5 0"] {
        assert!(has(&own, line), "{line} is not in {own:?}");
    }
    let whole = plays(&folder, &pupil("clock=600.5", "native", "gtp-clock"), "");
    assert!(has(&whole, "time_settings 600 0 0") && has(&whole, "time_left dark 600 0"), "{whole:?}");
    assert!(!has(&plays(&folder, &pupil("clock=600", "native", "none"), ""), "time_left"));
    let run = folder.run(&format!("match {} '' {QUICK}", pupil("movetime=60s", "native", "none")));
    assert!(run.err.contains("warning: none refuses settime, so it is timed but not told"), "{run:?}");
}

#[test]
fn a_ugi_entrant_is_sent_moves_only_if_it_can_use_them() {
    let folder = classroom();
    let with_moves = |settings, flaw| {
        let lines = plays(&folder, &pupil(settings, "ugi", flaw), "");
        let games = lines.iter().skip_while(|line| !line.starts_with("go"));
        games.filter(|line| line.starts_with("position")).any(|line| line.contains(" moves "))
    };
    assert!(with_moves("", "none") && with_moves("position=moves", "no-query"));
    assert!(with_moves("position=startpos", "startpos-only"));
    assert!(
        !with_moves("", "fen-only") && !with_moves("", "no-query") && !with_moves("position=fen", "none")
    );
}

#[test]
fn an_entrant_runs_in_its_own_folder() {
    let folder = classroom();
    std::fs::create_dir(folder.path("ana")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path("ana/shell")).unwrap();
    folder.write("ana/run", "pwd > where; exec python3 ../starter_engine.py");
    plays(&folder, "'name=ana dir=ana protocol=native ./shell run'", "");
    assert!(folder.read("ana/where").ends_with("/ana\n"));
    folder.run("match 'dir=bo sh run' ''").assert_fails(1, "its folder \"bo\" is not there");
}

#[test]
fn a_setting_that_a_protocol_cannot_pass_on_is_refused_or_mentioned() {
    let folder = classroom();
    let run = |entrant: String, flags| folder.run(&format!("match {entrant} '' {QUICK} {flags}"));
    run(pupil("", "gtp", "none"), "").assert_fails(2, "protocol: 'gtp' is not one of ugi, native, course");
    run(pupil("position=fen", "native", "none"), "").assert_fails(2, "only for protocol=ugi");
    run(pupil("Hash=1", "native", "none"), "").assert_fails(1, "refused its option Hash: ? unknown command");
    run(pupil("Hash=1", "course", "none"), "").assert_fails(1, "has no option 'Hash'");
    run(pupil("", "native", "no-setdepth"), "").assert_fails(1, "answered 'setdepth 1' with '? unknown");
    run(pupil("", "course", "none"), "--plies 0").assert_fails(0, "cannot be told the opening rule standard");
}

#[test]
fn a_forfeit_quotes_the_last_words() {
    let folder = classroom();
    folder.write("book", "a1 a2");
    for (protocol, flaw, words) in [
        ("ugi", "bare", "gave no move within 1001 ms, after printing 'c1-a1'"),
        ("native", "bare", "gave no move within 1001 ms, after printing 'c1-a1'"),
        (
            "native",
            "crashing",
            "RuntimeError: the list of moves was shorter than the search had been led to believe",
        ),
        ("course", "illegal", "played 'A6-A5' on its mirrored board, but"),
    ] {
        let entrant = pupil(if flaw == "bare" { "movetime=1" } else { "" }, protocol, flaw);
        folder.run(&format!("match {entrant} '' {QUICK} --openings book --margin 1s")).assert_fails(0, words);
    }
}

#[test]
fn each_log_is_a_file_of_its_own_in_the_folder_whatever_the_name() {
    let folder = classroom();
    let names = ["Kōa", "kōa", "../up", "..\u{1b}up", "-rf", &"長".repeat(200)];
    let entrants = names.map(|name| pupil(&format!("name={name}"), "native", "crashing")).join(" ");
    folder.run(&format!("match {entrants} {QUICK} --gauntlet --logs deep/logs")).text();
    let logs: Vec<_> =
        folder.path("deep/logs").read_dir().unwrap().map(|log| log.unwrap().file_name()).collect();
    assert_eq!((logs.len(), folder.path("deep").read_dir().unwrap().count()), (names.len(), 1));
    assert!(logs.iter().all(|log| !log.to_str().unwrap().starts_with(['.', '-'])), "{logs:?}");
    let log = folder.read("deep/logs/Kōa.log");
    for line in
        ["# round 1, as dark against ../up\n", "> genmove\n", "< = \n", "! RuntimeError: ", "# it ended"]
    {
        assert!(log.contains(line), "{line} is not in {log}");
    }
    assert!(!log.contains('\u{1b}'));
}
