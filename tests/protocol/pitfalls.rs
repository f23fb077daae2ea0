//! Ten ways in which engines have broken their clients.

use crate::process::{Konane, script};
use crate::{new_game, play, position_command};

#[test]
fn every_message_is_flushed_while_stdin_stays_open() {
    let mut engine = Konane::start(&[]);
    for (command, reply) in [("ugi", "ugiok"), ("isready", "readyok"), ("query gameover", "response false")] {
        engine.send(command);
        assert_eq!(engine.until(reply).pop().unwrap(), reply);
    }
    assert_eq!(Konane::start(&[]).ask("name"), "= konane");
}

#[test]
fn a_flood_of_isready_is_answered_during_a_search_and_splits_no_line() {
    let mut engine = Konane::ugi(&["--size", "16", "--style", "classic", "--multi-pv", "3"]);
    engine.send(format!("go depth 200{}", "\nisready".repeat(2000)));
    for _ in 0..2000 {
        let mut lines = engine.until("readyok");
        assert_eq!(lines.pop().unwrap(), "readyok");
        for line in lines {
            assert!(
                line.starts_with("info depth ") && line.contains(" pv ") && !line.contains("ready"),
                "{line}"
            );
        }
    }
    engine.send("isready");
    assert!(engine.until("readyok").iter().all(|line| !line.starts_with("bestmove")));
    engine.send("stop");
    play(&mut new_game("16"), &engine.best_move());
}

#[test]
fn a_stop_while_idle_prints_nothing_and_spares_the_next_search() {
    let mut engine = Konane::ugi(&["--size", "8", "--style", "classic"]);
    for _ in 0..2 {
        engine.send("stop\nstop\nisready");
        assert_eq!(engine.line(), "readyok");
        engine.send("stop\ngo depth 9");
        assert!(engine.until("bestmove").iter().any(|line| line.starts_with("info depth 9 ")));
    }
    assert!(engine.finish().is_empty());
}

#[test]
fn go_infinite_waits_for_stop_even_in_a_solved_position() {
    let mut engine = Konane::ugi(&[]);
    engine.send("position fen xo. x\ngo infinite");
    let mut lines = engine.until("info");
    for _ in 0..200 {
        engine.send("isready");
        lines.extend(engine.until("readyok"));
    }
    assert!(lines.iter().all(|line| !line.starts_with("bestmove")));
    engine.send("stop");
    assert_eq!(engine.best_move(), "a1-c1");
}

#[test]
fn closing_stdin_ends_an_infinite_search() {
    let mut engine = Konane::ugi(&["--size", "16"]);
    engine.send("go infinite");
    engine.until("info");
    assert!(engine.finish().pop().unwrap().starts_with("bestmove "));
}

#[test]
fn an_empty_or_negative_clock_gets_a_legal_move() {
    let mut engine = Konane::ugi(&["--size", "16"]);
    for limits in ["p1time 0 p2time 0", "p1time -250 p2time -1 p1inc 0 p2inc 0", "movetime 0", "nodes 0"] {
        // The depth alone would never be reached, and it rules out the default time.
        engine.send(format!("go depth 200 {limits}"));
        let lines = engine.until("bestmove");
        assert!(lines.iter().all(|line| !line.contains("error")), "{lines:?}");
        play(&mut new_game("16"), &lines.last().unwrap()["bestmove ".len()..]);
    }
}

#[test]
fn a_whole_game_on_the_largest_board_is_one_position_line() {
    let mut game = new_game("25");
    while let Some(&first) = game.position().legal_moves().first() {
        game.play(&first.into()).unwrap();
    }
    assert!(game.moves().len() > 400);
    let mut engine = Konane::ugi(&[]);
    engine.send(position_command(&game) + "\nquery gameover");
    assert_eq!(engine.line(), "response true");
}

#[test]
fn case_and_crlf_make_no_difference() {
    let native =
        "play black a1\nplay w a2\ngogui-interrupt\nplay b c1\nplay w pass\nplay dark a1\ngetboard\n";
    let ugi = "ugi\nposition startpos moves a1 a2 c1-a1\nquery p1turn\n";
    for (input, end) in [(native, "/.xoxox/x..oxo o\n\n"), (ugi, "ugiok\nresponse false\n")] {
        let output = script(&[], input.to_uppercase().replace('\n', "\r\n"));
        assert!(output.ends_with(end) && !output.contains(['\r', '?']), "{output}");
        assert_eq!(output, script(&[], input));
    }
}

#[test]
fn an_illegal_move_in_position_is_reported_and_the_next_position_is_taken() {
    let mut engine = Konane::ugi(&[]);
    engine.send("position startpos moves a1 a2 a1-a3");
    assert!(engine.line().ends_with("illegal move: move 3, a1-a3: not your stone: a1 is empty"));
    engine.send("position fen xo. x\ngo depth 1");
    assert_eq!(engine.best_move(), "a1-c1");
}

#[test]
fn a_game_finishes_with_stderr_on_a_pipe_that_nobody_reads() {
    let (mut engine, mut game) = (Konane::ugi(&["--size", "12"]), new_game("12"));
    while game.position().winner().is_none() {
        // More complaints than a pipe holds, had they gone to stderr.
        engine.send("no such command\n".repeat(40) + &position_command(&game) + "\ngo depth 2");
        play(&mut game, &engine.best_move());
    }
    assert!(engine.finish().is_empty());
}
