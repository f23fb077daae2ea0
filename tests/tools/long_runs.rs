//! `konane solve` with checkpoints, and with results taken on trust.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::time::Duration;

use crate::solve::{nodes, value};
use crate::support::{Folder, Run, windows_forms};

const HEADER: &str = "# konane solve checkpoint\n";
/// A position of the third ply.
const EARLY: &str = "oxoxox/xoxoxo/oxoxox/x.x..o/oxoxox/xoxoxo o";

fn is_trusted(line: &str) -> bool {
    line.contains(" trusted yes ")
}

#[test]
fn a_killed_proof_goes_on_from_its_checkpoint() {
    let (folder, command) = (Folder::new(), "solve 7 --threads 1 --checkpoint saved.txt");
    folder.write("saved.txt", "");
    let mut child = folder.command(command).spawn().unwrap();
    while !folder.read("saved.txt").contains(" move ") {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let saved = folder.read("saved.txt");
    folder.write("saved.txt", format!("{saved}xoxoxox/oxo"));

    let part = saved.lines().find(|line| line.contains(" move ")).unwrap();
    let again =
        folder.run(&format!("solve '{}' --checkpoint saved.txt", part.split(" winner").next().unwrap()));
    assert_eq!((value(again.text(), "move"), nodes(again.text())), (value(part, "move"), 0));
    assert_eq!(value(folder.run(command).text(), "winner"), "dark");
    assert!(folder.read("saved.txt").starts_with(&saved));
    let last = folder.run(command);
    assert!(nodes(last.text()) == 0 && !is_trusted(last.text()), "{last:?}");
}

#[test]
fn a_checkpoint_opens_wherever_a_power_cut_has_ended_it() {
    let (folder, whole) = (Folder::new(), "xo.o.. x winner dark format 1\n");
    let text = format!("{HEADER}{whole}xo.o. x winner dark move a1-c1-e1 trusted yes format 1");
    for (end, zeros) in
        (1..text.len()).flat_map(|end| [(end, 0), (end, if end % 9 == 0 { 2 << 20 } else { 7 })])
    {
        let damaged = [&text.as_bytes()[..end], &vec![0; zeros]].concat();
        folder.write("saved.txt", &damaged);
        let copy = folder.run("solve 'xo.o. x' --threads 1 --known saved.txt");
        let run = folder.run("solve 'xo.o. x' --threads 1 --checkpoint saved.txt");
        assert!(nodes(run.text()) > 0 && nodes(copy.text()) > 0, "{end}");
        let has_whole = end >= HEADER.len() + whole.len() - 1;
        assert_eq!(folder.read("saved.txt"), format!("{HEADER}{}", if has_whole { whole } else { "" }));
    }
}

#[test]
fn lines_on_the_two_sides_of_lost_blocks_are_not_joined() {
    let folder = Folder::new();
    folder.write(
        "saved.txt",
        format!("{HEADER}xo.o. x winner \0\0\0light format 1\nxo.o.. x winner dark move a1-c1-e1 format 1\n"),
    );
    let run = folder.run("solve 'xo.o. x' 'xo.o.. x' --checkpoint saved.txt");
    let found: Vec<_> = run.text().lines().map(|line| (value(line, "winner"), nodes(line) == 0)).collect();
    assert_eq!(found, [("dark", false), ("dark", true)]);
}

#[test]
fn a_checkpoint_serves_one_run_at_a_time() {
    let folder = Folder::new();
    folder.write("saved.txt", HEADER);
    let held = File::open(folder.path("saved.txt")).unwrap();
    held.lock().unwrap();
    folder.run("solve 4 --checkpoint saved.txt").assert_fails(1, "another run is using it");
    assert_eq!(value(folder.run("solve 4 --known saved.txt").text(), "winner"), "light");
    folder.run("solve 4 --checkpoint new.txt --proof new.txt").assert_fails(1, "named for something else");
}

#[test]
fn a_checkpoint_of_the_first_release_opens_whole() {
    let (folder, old) = (Folder::new(), include_str!("../data/format-1.checkpoint.txt"));
    folder.write("saved.txt", old);
    let run = folder.run("solve 7 --checkpoint saved.txt");
    assert_eq!((value(run.text(), "move"), nodes(run.text()), is_trusted(run.text())), ("d4", 0, false));
    assert_eq!(folder.read("saved.txt"), old);
}

#[test]
fn results_that_contradict_one_another_are_refused_in_either_order() {
    let folder = Folder::new();
    for [one, other] in [
        // Mirror images: of a nearly full board, of a sparse one, and in the other colouring.
        ["xoxox/oxoxo/xoxox/oxoxo/..xox x winner dark", "xoxo./oxox./xoxox/oxoxo/xoxox x winner light"],
        ["xo.../o..../...../...../..... x winner dark", "...../...../...../....o/...ox x winner light"],
        ["xo../..../..../.... x winner dark", "..ox/..../..../.... x winner light"],
        // A position, and the one after its move.
        ["xo.o. x winner light", "..xo. o winner dark"],
        ["xo.o.o x winner dark losing a1-c1,a1-c1-e1 format 1", "xo. x winner dark"],
    ] {
        for text in [format!("{one}\n{other}"), format!("{other}\n{one}")] {
            folder.write("results.txt", &text);
            for flag in ["--known", "--checkpoint"] {
                folder.run(&format!("solve 3 {flag} results.txt")).assert_fails(1, "both sides the win");
            }
            assert_eq!(folder.read("results.txt"), text);
        }
    }
}

#[test]
fn a_result_that_contradicts_the_book_is_refused() {
    let folder = Folder::new();
    folder.write("results.txt", "oxoxox/xoxoxo/oxoxox/xoxoxo/oxoxox/xoxoxo x winner dark");
    folder.run("solve 3 --known results.txt").assert_fails(1, "both sides the win");
}

#[test]
fn only_an_answer_that_rests_on_known_results_says_so() {
    let folder = Folder::new();
    let own = folder.run(&format!("solve '{EARLY}' --own-book false"));
    assert!(!is_trusted(own.text()));
    for text in windows_forms(own.text()) {
        folder.write("known.txt", text);
        let run =
            folder.run(&format!("solve '{EARLY}' 'startpos moves a1 a2' --own-book false --known known.txt"));
        assert_eq!(run.text().lines().map(is_trusted).collect::<Vec<_>>(), [true, false]);
    }
    for (flag, trusted) in [("--known", true), ("--checkpoint", false)] {
        folder.write("known.txt", own.text());
        let object = folder.run(&format!("solve '{EARLY}' --own-book false --json {flag} known.txt")).json();
        assert_eq!((&object["trusted"], &object["nodes"]), (&trusted.into(), &0.into()));
    }
}

#[test]
fn trust_stays_with_what_a_checkpoint_gets_from_it() {
    let folder = Folder::new();
    folder.write("known.txt", folder.run("solve 'startpos moves a1' --own-book false").text());
    let command = "solve 6 --own-book false --threads 1 --checkpoint saved.txt";
    let first = folder.run(&format!("{command} --known known.txt"));
    assert!(is_trusted(first.text()) && nodes(first.text()) > 1000, "{first:?}");
    assert!(is_trusted(folder.read("saved.txt").lines().last().unwrap()));
    let later = folder.run(command);
    assert!(is_trusted(later.text()) && nodes(later.text()) == 0, "{later:?}");
}

#[test]
fn a_compacted_checkpoint_says_as_much_in_fewer_lines() {
    let (folder, command) = (Folder::new(), "solve 7 --threads 1 --checkpoint");
    let whole = folder.run(&format!("{command} saved.txt"));
    let (saved, compact) = (folder.read("saved.txt"), folder.run("compact saved.txt saved.txt").out);
    assert!(compact.lines().count() < saved.lines().count() && !compact.contains(" move "), "{compact}");
    folder.write("compact.txt", &compact);
    assert_eq!(folder.run("compact compact.txt").text(), compact);
    let wins = saved.lines().filter(|line| line.contains(" move "));
    folder.write("wins.txt", wins.collect::<Vec<_>>().join("\n"));
    let again = folder.run("solve wins.txt --checkpoint compact.txt");
    assert!(again.text().lines().all(|line| line.contains(" move ") && nodes(line) == 0), "{again:?}");

    let few = folder.run("compact saved.txt --keep 3").out;
    assert_eq!(few.lines().filter(|line| line.contains("format") && !line.contains("trying")).count(), 3);
    folder.write("few.txt", few);
    assert!(nodes(folder.run(&format!("{command} few.txt")).text()) < nodes(whole.text()));
}

#[test]
fn compacting_keeps_trust_bare_wins_and_the_latest_open_attempt() {
    let folder = Folder::new();
    let kept = [
        "..xo.. o winner light trusted yes format 1\n",
        "xo...... x winner dark format 1\n",
        "xo.o. x winner unknown trying a1-c1-e1 format 1\n",
    ];
    let dropped = "xo.o. x winner unknown trying a1-c1 format 1\n\
        xo...... x winner unknown trying a1-c1 format 1\n";
    folder.write("saved.txt", format!("{HEADER}{dropped}{}xo.o. x win\0\0", kept.concat()));
    assert_eq!(folder.run("compact saved.txt").text(), format!("{HEADER}{}", kept.concat()));
    folder.write("other.txt", "......ox x winner light");
    folder.run("compact saved.txt other.txt").assert_fails(1, "both sides the win");
    assert!(folder.run("compact other.txt").text().ends_with("winner light trusted yes format 1\n"));
}

#[test]
fn the_log_tells_how_much_is_done() {
    let run: Run = Folder::new()
        .command("solve 9 --threads 1 --time 1500")
        .env("RUST_LOG", "info")
        .output()
        .unwrap()
        .into();
    assert!(value(run.text(), "winner") == "unknown" && run.err.contains("1/1: 0.0% done, "), "{run:?}");
}

#[test]
fn results_that_have_lost_the_break_between_them_are_refused() {
    let (folder, joined) = (Folder::new(), include_str!("../data/cases/joined-results.txt"));
    for text in [joined, joined.split(" winner dark").next().unwrap(), "xo x winner unknown xo x winner dark"]
    {
        folder.write("known.txt", text);
        folder.run("solve 3 --known known.txt").assert_fails(1, "a line of its own");
    }
}

#[test]
fn a_checkpoint_that_began_as_a_long_file_of_results_is_known_as_one() {
    let (folder, line) = (Folder::new(), "xo.o.. x winner dark format 1\n");
    folder.write("saved.txt", line.repeat(1000));
    folder.run("solve 3 --checkpoint saved.txt").text();
    folder.write("saved.txt", folder.read("saved.txt") + "xo.o. x win");
    assert_eq!(folder.run("compact saved.txt").text(), format!("{HEADER}{line}"));
}

#[test]
fn only_an_answer_that_rests_on_the_book_says_so() {
    let folder = Folder::new();
    let run = folder.run(&format!("solve 'startpos moves a1' 8x2 '{EARLY}' '6/6/6/6/6/xo.o.. x' --size 8"));
    assert_eq!(
        Vec::from_iter(run.text().lines().map(|line| line.contains(" book yes "))),
        [true, false, true, false]
    );
    for own_book in [true, false] {
        assert_eq!(folder.run(&format!("solve 6 --json --own-book {own_book}")).json()["book"], own_book);
    }
    // Here the book has only a part of the proof, and a checkpoint remembers that.
    let command = "solve 6 --opening any --checkpoint saved.txt";
    let [first, again] = ["true", "false"].map(|book| folder.run(&format!("{command} --own-book {book}")));
    assert!(
        first.text().contains(" book yes ") && again.text().contains(" book yes "),
        "{first:?} {again:?}"
    );
    assert!(nodes(first.text()) > 0 && nodes(again.text()) == 0, "{first:?} {again:?}");
}

#[test]
fn only_a_long_proof_says_so_and_keeps_a_checkpoint_unasked() {
    let folder = Folder::new();
    for short in ["solve 7", "solve 12 --time 1", "solve 'startpos moves a1' --size 8"] {
        assert!(folder.run(short).err.is_empty() && !folder.path("solve.txt").exists(), "{short}");
    }
    folder.write("solve.txt", "notes");
    let mut child = folder.command("solve 12 --threads 1 --hash 1").spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let said: Vec<_> = lines.take(2).map(Result::unwrap).collect();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        said[0].contains("this proof will take") && said[1].contains("--checkpoint solve-2.txt"),
        "{said:?}"
    );
    assert!(folder.read("solve-2.txt").starts_with(HEADER) && folder.read("solve.txt") == "notes");
}
