//! The native protocol.

use crate::process::{Konane, replies, script};
use crate::transcript::{self, matches};
use crate::{new_game, play};

#[test]
fn a_game_is_played_and_described() {
    transcript::run(include_str!("transcripts/game.txt"));
}

#[test]
fn errors_name_their_cause() {
    transcript::run(include_str!("transcripts/errors.txt"));
}

#[test]
fn moves_are_made_by_clicks() {
    transcript::run(include_str!("transcripts/clicks.txt"));
}

#[test]
fn a_front_end_gets_its_opponents_puzzles_and_summaries() {
    transcript::run(include_str!("transcripts/front_end.txt"));
}

#[test]
fn nothing_is_printed_unasked_and_nothing_is_served_after_quit() {
    assert_eq!(script(&[], "\n# interrupt\n  # a comment\n"), "");
    assert_eq!(script(&["--size", "2"], "solve\nquit\nname\n"), "= light\n\n=\n\n");
    let mut engine = Konane::start(&[]);
    engine.send("quit");
    assert_eq!(engine.wait(), ["=", ""]);
}

#[test]
fn analysis_scores_every_move_once_and_plays_none() {
    let mut engine = Konane::start(&["--style", "classic", "--multi-pv", "2"]);
    ["remove c3", "remove b3", "setdepth 4"].iter().for_each(|command| drop(engine.ok(command)));
    let (board, legal, analysis) = (engine.ok("getboard"), engine.ok("legal"), engine.ok("analyze all"));
    assert!(
        analysis.lines().all(|line| matches("move ... score cp ... depth 4 line ...", line)),
        "{analysis}"
    );
    let rows: Vec<Vec<_>> = analysis.lines().map(|line| line.split(' ').collect()).collect();
    assert!(rows.is_sorted_by_key(|row| -row[4].parse::<i32>().unwrap()));
    assert_eq!(engine.ok("hint"), rows[0][1]);
    let mut moves: Vec<_> = rows.iter().map(|row| row[1]).collect();
    moves.sort_unstable();
    assert_eq!(moves.join(" "), legal);
    assert_eq!((engine.ok("analyze").lines().count(), engine.ok("analyze 1").lines().count()), (2, 1));
    assert_eq!(engine.ok("getboard"), board);
}

#[test]
fn a_loss_counts_its_plies() {
    let output = script(&["--style", "classic"], "setboard xo.o x\nsetdepth 5\nanalyze\n");
    assert_eq!(replies(&output)[2], "= move a1-c1 score mate -2 winprob 0.000 depth 2 line a1-c1 d1-b1");
}

#[test]
fn the_move_from_solve_wins_whatever_the_limits() {
    let mut engine = Konane::start(&["--size", "5x4", "--own-book", "false"]);
    ["setdepth 1", "settime 1", "time_settings 0 0 0"].iter().for_each(|command| drop(engine.ok(command)));
    let mut winner = None;
    while engine.ok("winner") == "none" {
        let verdict = engine.ok("solve 0");
        let (side, winning) = verdict.split_once(' ').unwrap_or((&verdict, ""));
        assert_eq!(winner.get_or_insert(side.to_owned()), side);
        engine.ok(&if winning.is_empty() { "genmove".into() } else { format!("play {side} {winning}") });
    }
    assert_eq!(Some(engine.ok("winner")), winner);
}

#[test]
fn stop_ends_every_earlier_search_and_no_later_one() {
    for (stop, stop_replies) in [("stop", 1), ("# interrupt", 0)] {
        let input = format!("setdepth 200\nsolve\nhint\n{stop}\nsetdepth 6\nhint\nlastsearch\nsolve 1\n");
        let output = script(&["--size", "16", "--style", "classic"], input);
        let replies = replies(&output);
        assert_eq!(replies.len(), 7 + stop_replies);
        assert_eq!(replies[1], "= unknown");
        play(&mut new_game("16"), &replies[2][2..]);
        assert!(replies[5 + stop_replies].starts_with("= depth 6 "), "{output}");
        assert_eq!(replies[6 + stop_replies], "= unknown");
    }
}

#[test]
fn each_kind_of_time_limit_ends_a_search_that_has_no_other_end() {
    for limits in
        ["settime 2", "time_settings 0 0 0", "time_settings 9999 0 0\ntime_left b -3 0", "time_left b 0 1"]
    {
        let output = script(&["--size", "16"], format!("setdepth 200\n{limits}\ngenmove b\n"));
        assert!(!output.contains('?'), "{output}");
        play(&mut new_game("16"), &replies(&output).pop().unwrap()[2..]);
    }
}

#[test]
#[cfg(unix)]
fn the_engine_exits_in_mid_search_when_nobody_reads() {
    let mut engine = Konane::start_reading(&["--size", "16"], 2);
    engine.send("name\nsolve");
    assert_eq!(engine.wait(), ["= konane", ""]);
}
