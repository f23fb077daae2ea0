//! The runner against engines that misbehave.

use konane::rules::Colour;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::stand_in::{assert_no_process_is_left, duel, stage, wait_until};
use crate::support::Run;

/// The engine commits `fault` in the first of four games.
fn assert_forfeits(fault: &str, settings: &str, flags: &str, offence: &str, reason: &str) {
    let folder = stage();
    let run = folder.run(&duel(settings, &format!("{fault} 1"), &format!("--games 4 --json {flags}")));
    let (report, games) = (run.json(), folder.records("match.pgn"));
    assert_eq!(report["engines"][0]["forfeits"], json!({ offence: 1 }), "{run:?}");
    assert_eq!(report["engines"][1]["forfeits"], json!({}));
    assert_eq!(report["pairings"][0]["pairs"], json!([1, 1, 0]));
    assert_eq!((games[0].winner(), games[0].tag("Termination")), (Some(Colour::Light), Some(offence)));
    assert_eq!(games[0].tag("Reason"), Some(reason));
    assert!(
        run.is_orderly() && run.err.contains(&format!("a forfeits against b in round 1: it {reason}")),
        "{run:?}"
    );
    // Each is started once to try it and once to play, and only the culprit a third time.
    assert_eq!(["a.log", "b.log"].map(|log| folder.read(log).matches("start").count()), [3, 2]);
    assert_no_process_is_left(&folder);
}

#[test]
fn a_crash_forfeits_with_its_last_words() {
    assert_forfeits(
        "crash",
        "depth=1",
        "--depth 1",
        "crash",
        "ended (exit status: 3), saying: out of cheese",
    );
}

#[test]
fn an_engine_that_exits_has_crashed_though_its_child_holds_the_pipe() {
    let reason = "ended (exit status: 3), saying: out of cheese";
    assert_forfeits("abandon", "", "--depth 1 --timeout 1000", "crash", reason);
    assert_forfeits("leave", "", "--depth 1 --timeout 2", "crash", "ended (exit status: 0)");
}

#[test]
fn a_launcher_may_exit_and_leave_the_pipes_to_its_engine() {
    let folder = stage();
    folder.write("launch", "exec 3<&0; sh stand_in.sh a <&3 &");
    let run = folder.run("match 'sh launch' 'sh stand_in.sh b' --openings openings --games 2 --json");
    assert_eq!(run.json()["pairings"][0]["pairs"], json!([0, 1, 0]));
}

#[test]
fn the_time_for_which_a_match_is_suspended_is_charged_to_nobody() {
    let folder = stage();
    let runner = folder.command(&duel("clock=2", "wait 1", "--games 2 --depth 1 --json")).spawn().unwrap();
    wait_until(|| folder.path("hanging").exists());
    kill_process(Pid::from_child(&runner), Signal::STOP).unwrap();
    folder.write("released", "");
    std::thread::sleep(std::time::Duration::from_millis(2500));
    kill_process(Pid::from_child(&runner), Signal::CONT).unwrap();
    assert_eq!(Run::from(runner.wait_with_output().unwrap()).json()["engines"][0]["forfeits"], json!({}));
}

#[test]
fn a_program_that_cannot_be_run_is_named_by_the_path_that_was_tried() {
    let folder = stage();
    let home = folder.path("home");
    let run = |program: &str| {
        Run::from(folder.command(&format!("match '{program}' ''")).env("HOME", &home).output().unwrap())
    };
    run("~/engine --ugi").assert_fails(1, &format!("cannot be run: {:?}: No such file", home.join("engine")));
    run("stand_in.sh").assert_fails(1, "is not on the PATH, and the file here is \"./stand_in.sh\"");
    run("./stand_in.sh").assert_fails(1, "/stand_in.sh\": Permission denied");
    std::fs::create_dir(&home).unwrap();
    folder.write("home/script", "exit 7");
    run("sh ~/script").assert_fails(1, "ended (exit status: 7)");
}

#[test]
fn a_hang_forfeits() {
    assert_forfeits("hang", "", "--depth 1 --timeout 2", "hang", "gave no move within 2000 ms");
}

#[test]
fn an_empty_clock_or_a_late_move_forfeits() {
    assert_forfeits("hang", "clock=1+0.1", "--depth 1", "time", "gave no move within 1000 ms");
    assert_forfeits("hang", "movetime=5", "--depth 1 --margin 900", "time", "gave no move within 905 ms");
}

#[test]
fn a_flood_forfeits() {
    for fault in ["flood", "endless-line"] {
        assert_forfeits(fault, "", "--depth 1", "flood", "flooded its output");
    }
}

#[test]
fn an_illegal_move_forfeits() {
    assert_forfeits("illegal", "", "--depth 1", "illegal", "played 'c1-a1', but not your stone: c1 is empty");
    assert_forfeits("nonsense", "", "--depth 1", "illegal", "played '[2Jpass', but that is not a move");
}

#[test]
fn stray_output_and_a_refusal_to_quit_cost_nothing() {
    for fault in ["chatter", "linger"] {
        let folder = stage();
        let report = folder.run(&duel("", fault, "--games 4 --depth 1 --json")).json();
        assert_eq!(report["pairings"][0]["pairs"], json!([0, 2, 0]));
        assert_no_process_is_left(&folder);
    }
}

#[test]
fn an_engine_that_cannot_start_is_an_error_and_no_game_is_played() {
    let folder = stage();
    folder
        .run(&duel("", "mute", "--timeout 0.3"))
        .assert_fails(1, "the engine 'a' gave no ugiok within 300 ms");
    folder.run("match ./missing ./missing").assert_fails(1, "the engine './missing' cannot be run");
    folder.run("match 'sh -c \"exit 4\"' ''").assert_fails(1, "ended (exit status: 4)");
    assert!(!folder.path("match.pgn").exists());
    assert_no_process_is_left(&folder);
}

#[test]
fn a_program_that_is_gone_stops_the_match_and_forfeits_no_more_games() {
    let folder = stage();
    std::os::unix::fs::symlink("/bin/sh", folder.path("shell")).unwrap();
    let engines = "'name=a ./shell stand_in.sh a vanish' 'sh stand_in.sh b'";
    let run = folder.run(&format!("match {engines} --openings openings --depth 1"));
    run.assert_fails(1, "the engine 'a' cannot be run");
    assert_eq!(folder.records("match.pgn").len(), 1);
    assert_no_process_is_left(&folder);
}

#[test]
fn the_sequential_test_ends_the_match_at_its_bound() {
    let folder = stage();
    let report = folder.run(&duel("", "illegal", "--sprt -100,100 --depth 1 --json")).json();
    // Each lost pair adds ln(10^(-100/400)) = -0.576, and the bound is -ln 19 = -2.94.
    assert_eq!(report["pairings"][0]["pairs"], json!([6, 0, 0]));
    assert_eq!(report["sprt"]["verdict"], "H0");
    assert_eq!(folder.records("match.pgn").len(), 12);
}
