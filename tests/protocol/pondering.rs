//! Thinking on the opponent's time, and searches of chosen moves.

use crate::process::{Konane, script};
use crate::{new_game, play};

const FLAGS: [&str; 6] = ["--size", "10", "--hash", "8", "--threads", "2"];

#[test]
fn go_ponder_holds_its_move_back_until_a_hit_or_a_stop() {
    let mut engine = Konane::ugi(&FLAGS);
    // The second is solved at once, and must wait all the same.
    for position in ["startpos moves e5 f5", "fen xo.o. x"] {
        for ending in ["ponderhit", "stop"] {
            engine.send(format!("position {position}\ngo ponder movetime 1"));
            engine.until("info depth");
            engine.send("query p1turn");
            let lines = engine.until("response true");
            assert!(lines.iter().all(|line| !line.starts_with("bestmove")), "{lines:?}");
            engine.send(ending);
            assert_eq!(engine.best_move().split(' ').count(), 1);
        }
    }
    engine.send("ponderhit");
    assert!(engine.finish().is_empty());
}

#[test]
fn after_a_hit_the_search_runs_to_its_limit_though_the_input_has_ended() {
    let output = script(&FLAGS, "ugi\nposition startpos moves e5 f5\ngo ponder depth 6\nponderhit\n");
    assert!(output.lines().nth_back(1).unwrap().starts_with("info depth 6 "), "{output}");
}

#[test]
fn a_hit_reaches_a_ponder_that_waits_behind_other_searches() {
    let mut engine = Konane::ugi(&FLAGS);
    engine.send(format!(
        "position startpos moves e5 f5\ngo movetime 50{}",
        "\ngo ponder movetime 1\nponderhit".repeat(2)
    ));
    (0..3).for_each(|_| assert_ne!(engine.best_move(), "none"));
}

#[test]
fn a_forced_move_is_pondered_too_and_a_finished_ponder_goes_on_reporting() {
    let mut engine = Konane::ugi(&FLAGS);
    engine.send(
        "setoption name Ponder value true\nposition startpos moves a1 a2\ngo ponder depth 3 movetime 1000",
    );
    (0..2).for_each(|_| drop(engine.until("info depth 3 ")));
    engine.send("ponderhit");
    assert!(engine.best_move().starts_with("c1-a1 ponder "));
}

#[test]
fn bestmove_names_a_reply_only_with_the_option_on() {
    let (mut engine, mut game) = (Konane::ugi(&FLAGS), new_game("10"));
    engine.send("setoption name Ponder value true\ngo depth 4");
    let best = engine.best_move();
    let (first, reply) = best.split_once(" ponder ").unwrap();
    play(&mut game, first);
    play(&mut game, reply);
    engine.send("setoption name Ponder value false\ngo depth 4");
    assert!(!engine.best_move().contains(' '));
}

#[test]
fn searchmoves_limits_the_search_and_the_solver() {
    let mut engine = Konane::ugi(&FLAGS);
    engine.send("position fen xo.o./...../xo... x\nquery legal");
    assert_eq!(engine.line(), "response a1-c1 a3-c3 a3-c3-e3");
    for (go, best) in [
        ("go searchmoves a3-c3 depth 3", "a3-c3"),
        ("go searchmoves A3 x E3 nodes 1000", "a3-c3-e3"),
        ("go searchmoves a3-c3, a1c1 movetime 100", "a1-c1"),
    ] {
        engine.send(go);
        assert_eq!(engine.best_move(), best, "{go}");
    }
    engine.send("go searchmoves a1-a3 a3-c3 depth 1");
    assert!(engine.line().starts_with("info string error in line 7: illegal move: a1-a3: "));
    assert_eq!(engine.best_move(), "a3-c3");
}

#[test]
fn go_infinite_goes_on_reporting_while_the_solver_works_and_after_it() {
    let mut engine = Konane::ugi(&FLAGS);
    engine.send("position fen xo.o. x\ngo infinite");
    let lines: Vec<_> = (0..3).map(|_| engine.line()).collect();
    assert!(lines.iter().all(|line| line.contains(" score mate 1 ")), "{lines:?}");
    engine.send("stop\nquery fen");
    assert_eq!(engine.until("response").pop().unwrap(), "response xo.o. x");
}

#[test]
fn native_pondering_shows_in_no_reply() {
    let (mut engine, mut game) = (Konane::start(&FLAGS), new_game("10"));
    engine.ok("setoption Ponder true");
    engine.ok("settime 5");
    while game.position().winner().is_none() {
        play(&mut game, &engine.ok("genmove"));
        let searched = engine.ok("lastsearch");
        assert_eq!(engine.ok("getboard"), game.position().to_string());
        assert_eq!(engine.ok("lastsearch"), searched);
    }
    assert!(engine.finish().is_empty());
}
