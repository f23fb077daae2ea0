//! UGI and UCI. `pitfalls` has more.

use crate::process::{Konane, script};
use crate::{new_game, play, transcript};

#[test]
fn uci_words_and_errors() {
    transcript::run(include_str!("transcripts/uci.txt"));
}

#[test]
fn each_side_is_timed_by_its_own_clock() {
    let mut engine = Konane::ugi(&["--size", "16"]);
    let endless = "900000000000";
    for (moves, own, other) in [("", "p1", "p2"), ("a1", "p2", "p1"), ("", "b", "w"), ("a1", "w", "b")] {
        engine.send(format!("position startpos moves {moves}"));
        engine.send(format!("go {own}time 20 {other}time {endless} {other}inc {endless}"));
        let mut game = new_game("16");
        moves.split_terminator(' ').for_each(|text| play(&mut game, text));
        play(&mut game, &engine.best_move());
    }
}

#[test]
fn a_node_limit_repeats_exactly_on_one_thread() {
    let mut engine = Konane::ugi(&["--size", "8", "--threads", "1", "--hash", "1"]);
    let mut search = || {
        engine.send("uginewgame\nposition startpos moves d4 d5\ngo nodes 5000");
        let last = engine.until("bestmove").into_iter().nth_back(1).unwrap();
        let (start, rest) = last.split_once(" nps ").unwrap();
        format!("{start} {}", rest.split_once(" pv ").unwrap().1)
    };
    assert_eq!(search(), search());
}

#[test]
fn a_script_is_answered_in_order_and_to_its_end() {
    let output =
        script(&["--style", "classic"], "ugi\ngo infinite\nstop\nisready\ngo depth 7\nquery gameover");
    let first_words = output.lines().filter_map(|line| line.split(' ').next());
    let replies = first_words.filter(|word| !["id", "option", "info"].contains(word));
    assert_eq!(replies.collect::<Vec<_>>(), ["ugiok", "bestmove", "readyok", "bestmove", "response"]);
    assert!(output.split_once("readyok").unwrap().1.contains("info depth 7 "));
}

#[test]
fn an_infinite_search_answers_queries_and_ends_at_quit() {
    let mut engine = Konane::ugi(&["--size", "16"]);
    engine.send("go infinite\nquery p1turn");
    assert_eq!(engine.until("response").pop().unwrap(), "response true");
    // This query is about the next position, so it has to wait.
    engine.send("position startpos moves a1\nquery p1turn\nisready");
    assert!(engine.until("readyok").iter().rev().skip(1).all(|line| line.starts_with("info")));
    engine.send("quit");
    let mut rest = engine.wait();
    assert_eq!(rest.pop().unwrap(), "response false");
    assert!(rest.pop().unwrap().starts_with("bestmove "));
}

#[test]
fn an_infinite_search_ends_when_no_stop_could_be_read() {
    let output = script(&[], format!("ugi\ngo infinite\n{}query result\n", "debug off\n".repeat(200_000)));
    assert!(output.contains("\nbestmove ") && output.ends_with("\nresponse none\n"));
}

#[test]
fn the_book_starts_off_unless_its_flag_is_given() {
    for (flags, value) in [(&[][..], "false"), (&["--own-book", "true"], "true")] {
        assert!(script(flags, "\nugi").contains(&format!("OwnBook type check default {value}\n")));
    }
}

#[test]
fn mate_counts_plies_in_ugi_and_moves_in_uci() {
    for (position, plies, moves) in [("xo./.../xo./.../.../ox. x", 3, 2), ("xo./.../.../ox. x", -2, -1)] {
        for (greeting, count) in [("ugi", plies), ("uci", moves)] {
            let output =
                script(&["--style", "classic"], format!("{greeting}\nposition fen {position}\ngo depth 9"));
            assert!(output.contains(&format!(" score mate {count} ")), "{output}");
        }
    }
}

#[test]
fn the_table_fills_and_can_be_cleared() {
    let mut engine = Konane::ugi(&["--size", "8", "--threads", "1", "--hash", "1"]);
    let mut search = |before: &str| {
        engine.send(format!("{before}\nposition startpos moves d4 d5\ngo nodes 200000"));
        let lines = engine.until("bestmove");
        let value = |line: &str, key| -> u32 {
            line.split(' ').skip_while(|&word| word != key).nth(1).unwrap().parse().unwrap()
        };
        let infos = lines.iter().filter(|line| line.starts_with("info"));
        let mut infos: Vec<_> =
            infos.map(|line| ["depth", "seldepth", "hashfull"].map(|key| value(line, key))).collect();
        // On a busy machine a line is repeated, to show that the search goes on.
        infos.dedup();
        infos
    };
    let fresh = search("");
    assert!(fresh.iter().all(|[depth, deepest, _]| deepest >= depth));
    assert!(fresh[0][2] == 0 && (1..=1000).contains(&fresh.last().unwrap()[2]), "{fresh:?}");
    assert_ne!(search(""), fresh);
    assert_eq!(search("setoption name Clear Hash"), fresh);
}

#[test]
fn a_shallow_search_that_sees_the_end_replaces_a_deeper_estimate() {
    let output = script(&["--threads", "1"], include_str!("../data/cases/decided.ugi"));
    assert!(output.lines().nth_back(1).unwrap().contains(" score mate -12 "), "{output}");
}
