//! `konane solve --proof`, and `konane book`. `tests/play/test_check_proof.py` gives the files to the checker.

use crate::solve::{nodes, value};
use crate::support::{Folder, windows_forms};

#[test]
fn a_proof_starts_with_its_root_and_reads_back_as_results() {
    let folder = Folder::new();
    let answer = folder.run("solve 5 --proof proof.txt");
    let (proof, root) = (folder.read("proof.txt"), answer.text().split(" nodes").next().unwrap());
    assert!(proof.starts_with(&format!("{root} proof root opening standard format 1\n")), "{proof}");
    assert!(proof.lines().all(|line| line.contains(" x winner dark move ")) && answer.err.is_empty());
    assert_eq!(nodes(folder.run("solve 5 --known proof.txt").text()), 0);
}

#[test]
fn a_limit_keeps_the_upper_plies_and_marks_the_rest_as_open() {
    let folder = Folder::new();
    let run = folder.run("solve 6 --proof proof.txt --proof-lines 200");
    let proof = folder.read("proof.txt");
    let (lines, open) = (proof.lines().count(), proof.matches(" proof open ").count());
    assert!((180..=200).contains(&lines) && open > 100, "{proof}");
    assert!(run.err.contains(&format!("{open} of its {lines} lines are open")), "{run:?}");
}

#[test]
fn a_proof_that_is_far_too_large_has_what_is_stored_and_says_what_it_rests_on() {
    let folder = Folder::new();
    folder.write("known.txt", folder.run("solve 9 --time 1").text().replace("unknown", "dark move e5"));
    let run = folder.run("solve 9 --known known.txt --proof proof.txt");
    let proof = folder.read("proof.txt");
    assert!(run.err.contains("1 of its 2 lines are open"), "{run:?}");
    assert!(proof.lines().all(|line| value(line, "trusted") == "yes"), "{proof}");
}

#[test]
fn a_proof_that_runs_out_of_time_still_has_all_that_is_stored() {
    let folder = Folder::new();
    folder.run("solve 7 --threads 1 --checkpoint saved.txt").text();
    folder.run("solve 7 --checkpoint saved.txt --proof proof.txt --proof-lines 100000 --time 1").text();
    let (proof, saved) = (folder.read("proof.txt"), folder.read("saved.txt"));
    let open: Vec<_> = proof.lines().filter(|line| line.contains(" proof open ")).collect();
    let is_stored = |line: &&str| saved.contains(&format!("{} move ", line.split(" proof").next().unwrap()));
    assert!(!open.is_empty() && !open.iter().any(is_stored), "{proof}");
}

#[test]
fn a_wrong_known_result_gives_no_proof() {
    let folder = Folder::new();
    folder.write("known.txt", "oxox/xoxo/oxox/xoxo x winner dark move a1 format 1");
    folder.run("solve 4 --known known.txt --proof proof.txt").assert_fails(1, "a known result is wrong");
    folder.run("solve 10 --time 1 --proof proof.txt").assert_fails(1, "the time ran out");
    assert!(!folder.path("proof.txt").exists());
}

#[test]
fn only_an_empty_file_or_a_proof_is_replaced_and_that_is_known_before_any_work() {
    let folder = Folder::new();
    let result = folder.run("solve 4 --proof proof.txt").out;
    let proof = folder.read("proof.txt");
    for old in windows_forms(&proof).into_iter().chain([Vec::new()]) {
        folder.write("proof.txt", old);
        folder.run("solve 4 --proof proof.txt").text();
        assert_eq!(folder.read("proof.txt"), proof);
    }
    let checkpoint = "# konane solve checkpoint\n".into();
    for old in [
        "notes".into(),
        result,
        checkpoint,
        format!("{proof}notes"),
        format!("{proof}# notes"),
        proof.repeat(2),
    ] {
        folder.write("proof.txt", &old);
        folder.run("solve 25 --proof proof.txt").assert_fails(1, "neither empty nor a proof");
        assert_eq!(folder.read("proof.txt"), old);
    }
    folder.run("solve 25 --proof no/folder.txt").assert_fails(1, "cannot write no/folder.txt");
    folder.run("solve 25 --proof .").assert_fails(1, "not a regular file");
    folder.run("solve 25 24 --proof new.txt").assert_fails(1, "a proof is of one position");
}

#[test]
fn a_book_is_made_from_a_proof_and_replaces_only_a_book() {
    let folder = Folder::new();
    folder.run("solve 5 --proof proof.txt").text();
    let made = || {
        folder.run("book 5x5.book proof.txt").text();
        std::fs::read(folder.path("5x5.book")).unwrap()
    };
    let (book, proof) = (made(), folder.read("proof.txt"));
    assert!(
        book.starts_with(b"konanebook\0\0\x01\x05\x05")
            && (100..=proof.lines().count() * 8 + 16).contains(&book.len())
    );
    for text in windows_forms(&proof) {
        folder.write("proof.txt", text);
        assert_eq!(made(), book);
    }
    folder.run("book proof.txt 5x5.book").assert_fails(1, "neither empty nor a book");
    for (text, cause) in [
        (format!("{proof}xo. x winner dark"), "a book is for one board"),
        (format!("{proof}{}", proof.lines().last().unwrap().replace("dark", "light")), "both sides the win"),
        ("9/9/9/9/9/9/9/9/9 x winner light".into(), "9x9 has more than 64 squares"),
        (String::new(), "no lost position"),
    ] {
        folder.write("bad.txt", text);
        folder.run("book 5x5.book bad.txt").assert_fails(1, cause);
    }
    assert_eq!(std::fs::read(folder.path("5x5.book")).unwrap(), book);
}

#[test]
fn a_book_from_a_checkpoint_has_the_costly_part_of_one_strategy() {
    let folder = Folder::new();
    folder.run("solve 7 --threads 1 --checkpoint saved.txt").text();
    folder.write("empty.txt", "");
    // What the results lack is proven, and what the winner never reaches is left out.
    folder.write("other.txt", "..x..../7/7/7/7/7/7 o winner dark");
    for results in ["saved.txt other.txt", "empty.txt"] {
        folder.run(&format!("book 7x7.book {results} --root 7 --threads 1")).text();
        let book = std::fs::read(folder.path("7x7.book")).unwrap();
        let (positions, fewest_stones) = ((book.len() - 16) / 8, book[15]);
        assert!((5..200).contains(&positions) && (30..46).contains(&fewest_stones), "{:?}", &book[..16]);
    }
    folder.run("book new.book saved.txt --root 9").assert_fails(1, "9x9 has more than 64 squares");
}
