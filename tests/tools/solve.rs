//! `konane solve`.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Folder, Run, config, full_board, windows_forms};

fn rows(table: &str) -> Vec<(&str, &str)> {
    table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect::<Vec<_>>())
        .map(|row| (row[0], row[1]))
        .collect()
}

pub fn value<'a>(line: &'a str, key: &str) -> &'a str {
    line.split_whitespace()
        .skip_while(|&word| word != key)
        .nth(1)
        .unwrap_or_else(|| panic!("no {key} in {line}"))
}

pub fn nodes(line: &str) -> u64 {
    value(line, "nodes").parse().unwrap()
}

#[test]
fn every_published_result_matches_on_any_threads_and_with_a_tiny_hash() {
    let folder = Folder::new();
    let rows =
        [rows(include_str!("../data/solved.tsv")), rows(include_str!("../data/endgames-8x8.tsv"))].concat();
    folder.write("all.txt", rows.iter().map(|(fen, _)| format!("{fen}\n")).collect::<String>());
    for flags in ["--threads 1", "--threads 4", "--threads 2 --hash 1"] {
        let run = folder.run(&format!("solve all.txt --own-book false {flags}"));
        let found: Vec<_> = run
            .text()
            .lines()
            .map(|line| (line.split(" winner").next().unwrap(), value(line, "winner")))
            .collect();
        assert_eq!(found, rows, "{flags}");
    }
}

#[test]
fn every_move_gets_its_verdict() {
    let (folder, fen) = (Folder::new(), "oxoxox/xoxoxo/oxoxox/xo.oxo/oxoxox/xoxoxo o");
    let run = folder.run(&format!("solve '{fen}' --moves"));
    assert!(
        value(run.text(), "winning").contains("d3") && value(run.text(), "losing").contains("b3"),
        "{run:?}"
    );
    let object = folder.run(&format!("solve '{fen}' --moves --json")).json();
    assert_eq!(
        (&object["position"], &object["winner"], &object["format"]),
        (&json!(fen), &json!("light"), &json!(1))
    );
    assert_eq!(object["moves"][0], json!({"move": "b3", "winner": "dark"}));
}

#[test]
fn a_list_may_give_positions_by_their_moves() {
    let folder = Folder::new();
    folder.write("list.txt", "STARTPOS moves c3 b3\n");
    let run = folder.run("solve list.txt");
    assert!(run.text().starts_with("oxoxox/xoxoxo/oxoxox/x..oxo/oxoxox/xoxoxo x winner dark"), "{run:?}");
    for text in [&b"STARTPOS moves c3 b3 E3 - C3\n"[..], b"# caf\xe9\rstartpos moves c3, b3, e3xc3\r\n"] {
        folder.write("list.txt", text);
        let run = folder.run("solve list.txt");
        assert!(run.text().starts_with("oxoxox/xoxoxo/oxoxox/x.x..o/oxoxox/xoxoxo o winner"), "{run:?}");
    }
}

#[test]
fn a_pipe_gets_each_answer_before_its_next_line() {
    let folder = Folder::new();
    let mut child = folder.command("solve -").stdin(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for text in ["xo. x", "what?\nx.. o", "startpos moves c3 b3"] {
        writeln!(child.stdin.as_ref().unwrap(), "{text}").unwrap();
        assert_eq!(value(&answers.next().unwrap().unwrap(), "winner"), "dark");
    }
    Run::from(child.wait_with_output().unwrap()).assert_fails(1, "1 of the 4 positions got no answer");
}

#[test]
fn a_bad_entry_in_a_pipe_costs_no_other_its_answer() {
    let (folder, long) = (Folder::new(), "x".repeat(2 << 20));
    for bad in [
        &b"oxq/xo. x"[..],
        b"xx. x",
        b"xo./ox.",
        b"startpos moves c3 f6",
        b"c3 f6 z99",
        b"1-0",
        b"\xff\xfe?",
        long.as_bytes(),
        b"xoxo\no?.x\nxoxo\noxox\nx",
        b"xoxo\nx..x\nxoxo\noxox\nx",
    ] {
        folder.write("given", [b"xo. x\n", bad, b"\nxo.o. x\n", bad, b"\n\nxo\n..\nx\n"].concat());
        let given = File::open(folder.path("given")).unwrap();
        let run = Run::from(folder.command("solve -").stdin(given).output().unwrap());
        let answered: Vec<_> = run.out.lines().map(|line| line.split(" winner").next().unwrap()).collect();
        assert_eq!(answered, ["xo. x", "xo.o. x", "xo/.. x"], "{run:?}");
        run.assert_fails(1, "standard input: line ");
        run.assert_fails(1, "2 of the 5 positions");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::new();
    folder.run("solve 8 --split 12").assert_fails(1, "sequences of moves: give at most 9");
    folder.write("list.txt", "xo. x\n".repeat(1_000_001));
    folder.run("solve list.txt").assert_fails(1, "list.txt: line 1000001: the limit is 1000000 positions");
}

#[test]
fn a_proof_that_runs_out_of_time_is_unknown() {
    let folder = Folder::new();
    assert_eq!(value(folder.run("solve 10 --time 10").text(), "winner"), "unknown");
    assert_eq!(folder.run("solve 10 --time 10 --json").json()["winner"], Value::Null);
}

#[test]
fn jobs_that_are_solved_apart_combine_in_any_encoding() {
    let folder = Folder::new();
    let (mut parts, command) = (String::new(), "solve 6 --own-book false --known parts.txt");
    // A job that turns out otherwise than expected calls for another round.
    for round in 0.. {
        folder.write("parts.txt", &parts);
        let jobs = folder.run(&format!("{command} --split 5"));
        if jobs.text().is_empty() {
            assert!(round > 0);
            break;
        }
        assert!(round < 20);
        folder.write("jobs.txt", jobs.text());
        parts += folder.run("solve jobs.txt --own-book false").text();
    }
    for text in windows_forms(&parts.to_uppercase()) {
        folder.write("parts.txt", text);
        let run = folder.run(command);
        assert!(value(run.text(), "winner") == "light" && nodes(run.text()) < 100, "{run:?}");
    }
}

#[test]
fn the_results_of_first_removals_combine() {
    let folder = Folder::new();
    for (size, winner) in [("7x5", "dark"), ("6x5", "light")] {
        let whole = folder.run(&format!("solve {size} --moves --threads 1"));
        folder.write("whole.txt", whole.text());
        let again = folder.run(&format!("solve {size} --known whole.txt"));
        assert_eq!((value(again.text(), "winner"), nodes(again.text())), (winner, 0));
        assert_eq!(folder.run(&format!("solve {size} --known whole.txt --split 4")).text(), "");
        folder.write("part.txt", folder.run(&format!("solve 'startpos moves a1' --size {size}")).text());
        let rest = folder.run(&format!("solve {size} --known part.txt --threads 1"));
        assert!(
            value(rest.text(), "winner") == winner && nodes(rest.text()) < nodes(whole.text()),
            "{rest:?}"
        );
    }
    folder.write("wide.txt", format!("{} winner dark", full_board("12")));
    assert_eq!(value(folder.run("solve 12 --known wide.txt --time 1").text(), "winner"), "dark");
    folder.write("wrong.txt", format!("xo.o. x winner light\n{} winner dark", full_board("4")));
    folder.run("solve 4 --known wrong.txt").assert_fails(1, "a known result is wrong");
    folder.run("solve 'xo.o. x' --moves --known wrong.txt").assert_fails(1, "a known result is wrong");
}

#[test]
fn bad_input_is_named_before_any_work_and_left_alone() {
    let folder = Folder::new();
    folder.write("list.txt", "oxo/x../oxo x\n\noxq x\n");
    folder.run("solve 25 list.txt").assert_fails(1, "list.txt: line 3");
    folder.run("solve missing.txt").assert_fails(1, "'missing.txt' is not a file, a size or a FEN");
    for (text, cause) in [
        ("my notes", "line 1: 'my notes' names no winner"),
        ("xo. x winner", "'winner' has no value"),
        ("xo. x winner dark move a1-a3 format 1", "off the 3x1 board"),
        ("xo.o. x winner dark move a1-c1", "may have been cut off"),
        ("xo. x winner dark\nxo. x winner light\n", "both sides the win in xo. x"),
        ("xo x winner dark\nxo x winner light\n", "both sides the win in xo x"),
        ("xo. x winner: dark", "names no winner"),
        ("# konane solve checkpoint\nxo. x winner dark format 2", "needs a newer konane"),
        ("{\"winner\": \"dark\"}", "without --json"),
    ] {
        folder.write("notes.txt", text);
        folder.run("solve 25 --known notes.txt").assert_fails(1, cause);
        folder.run("solve 25 --checkpoint notes.txt").assert_fails(1, cause);
        assert_eq!(folder.read("notes.txt"), text);
    }
}

/// Lines that start well, and go on with any of the words of lists and results.
const LINES: &str = concat!(
    r"((xo\.o\. x|startpos|[xo.3/]{1,5} [xo])( (winner (dark|light)|winner|move|moves|winning|losing|format|",
    r"format 1|opening|any|a1-c1|a1|a1-e1,a1-c1|-|9{11}|#|.)){0,5}\r?\n){0,3}"
);

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn any_list_or_results_are_used_or_get_an_error(text in LINES, place in "|3 --known|3 --checkpoint") {
        let folder = Folder::new();
        folder.write("given", &text);
        let run = folder.run(&format!("solve --size 3 --hash 1 --threads 1 {place} given"));
        prop_assert!(run.is_orderly() && (run.code == Some(0)) == run.err.is_empty(), "{:?}", run);
        prop_assert!(run.code == Some(0) || run.out.is_empty() && folder.read("given") == text, "{:?}", run);
    }
}

#[test]
fn a_board_with_one_gap_says_once_that_it_is_read_as_an_opening() {
    let folder = Folder::new();
    let run = folder.run("solve 'xo. o' 'xoxo. o'");
    assert!(
        value(run.text(), "winner") == "light" && run.err.matches("--opening none").count() == 1,
        "{run:?}"
    );
    for plain in ["'xo. o' --opening none", "'xo. o' --opening standard", "'xo. x'", "'startpos moves a1'"] {
        assert_eq!(folder.run(&format!("solve {plain}")).err, "", "{plain}");
    }
}
