//! `konane check`, on sound engines and on the usual mistakes.

use crate::class::{classroom, pupil};

#[test]
fn sound_engines_are_fit_to_play() {
    let folder = classroom();
    let own = ["ugi", "native", "course"].map(|protocol| format!("protocol={protocol} --threads 1 --hash 1"));
    let pupils = ["ugi", "native", "course"].map(|protocol| pupil("", protocol, "none"));
    let starter = "'protocol=native python3 starter_engine.py' --size 7x5".to_owned();
    for entrant in own.iter().chain(&pupils).chain([&starter]) {
        let run = folder.run(&format!("check {entrant} --depth 2"));
        for step in ["handshake", "removals", "as dark", "as light", "chains", "game end", "time limit"] {
            assert!(run.text().contains(&format!("ok       {step}")), "{run:?}");
        }
        assert!(run.out.ends_with("is fit to play\n"));
    }
}

#[test]
fn a_board_with_no_room_for_an_exercise_fails_no_engine() {
    for size in ["1", "2x1", "3"] {
        let run = classroom().run(&format!("check protocol=native --size {size} --depth 1 --hash 1"));
        assert!(run.text().contains("skipped  chains      the board is too small"), "{run:?}");
    }
}

#[test]
fn each_mistake_fails_its_step_and_shows_what_was_sent_received_and_expected() {
    let folder = classroom();
    for (protocol, flaw, flags, shown) in [
        (
            "ugi",
            "unflushed",
            "--timeout 0.5",
            ["handshake", "sent        ugi", "Does it flush", "the line 'ugiok'"],
        ),
        (
            "ugi",
            "bare",
            "--movetime 1 --margin 300",
            ["removals", "sent        go movetime 1", "received    a1", "'bestmove a1', "],
        ),
        (
            "native",
            "illegal",
            "--depth 1",
            ["removals", "sent        genmove", "received    = a1-a2", "'= a1', '= c3'"],
        ),
        (
            "native",
            "one-hop",
            "--depth 1",
            ["chains", "sent        play ", "received    = ", "a line with a legal move"],
        ),
        (
            "native",
            "turning",
            "--depth 1",
            ["chains", "only round a corner", "the jump turns a corner", "to move"],
        ),
        (
            "native",
            "sore",
            "--depth 1",
            ["game end", "sent        genmove", "stderr      cannot lose", "'= resign'"],
        ),
        (
            "native",
            "no-setdepth",
            "--movetime 60s",
            ["setdepth", "sent        setdepth 2", "received    ? unknown", "the line '='"],
        ),
        (
            "native",
            "slow",
            "--movetime 5 --margin 60s",
            ["time limit", "sent        genmove", "received    = ", "a move within movetime 5"],
        ),
        (
            "course",
            "modest",
            "",
            ["game end", "the last move of a game", "received    nothing", "a line with a legal move"],
        ),
        (
            "course",
            "crashing",
            "",
            ["handshake", "from the board BWBWBWBW/", "stderr      RuntimeError", "such as 'D5'"],
        ),
    ] {
        let run = folder.run(&format!("check {} {flags}", pupil("", protocol, flaw)));
        run.assert_fails(1, "is not fit to play");
        let (_, failure) =
            run.out.split_once(&format!("FAILED   {}", shown[0])).unwrap_or_else(|| panic!("{run:?}"));
        let failure = failure.split("\n\n").next().unwrap();
        assert!(
            run.is_orderly() && shown[1..].iter().all(|text| failure.contains(text)),
            "{flaw}: {failure}"
        );
    }
    folder.run("check ./missing").assert_fails(1, "It fails at: handshake");
}
