//! Entrants that are Python classes with `getMove`.

use serde_json::json;

use crate::class::{MINIMAX, QUICK, classroom, standing};
use crate::support::{Folder, Run, windows_forms};

fn duel(folder: &Folder, entrant: &str, flags: &str) -> Run {
    folder.run(&format!(
        "match 'name=a protocol=getmove {entrant}' Style=random {QUICK} --json --logs . {flags}"
    ))
}

#[track_caller]
fn assert_plays(run: &Run) {
    let report = run.json();
    assert_eq!((&standing(&report, "a")["forfeits"], &report["games"]), (&json!({}), &json!(2)), "{run:?}");
}

#[test]
fn a_class_plays_as_it_was_handed_in() {
    let folder = classroom();
    std::fs::create_dir(folder.path("a")).unwrap();
    // It stands in for no module of the bridge's.
    folder.write("a/inspect.py", "raise SystemExit");
    for source in windows_forms(MINIMAX).into_iter().take(1).chain([MINIMAX.into()]) {
        folder.write("a/my player.py", source);
        for flags in ["--size 8", "--size 5 --plies 0 --dark-corner top-left"] {
            assert_plays(&duel(&folder, "dir=a \"my player.py\"", flags));
        }
    }
    assert!(folder.read("a.log").contains("! thinking to depth 1\n"));
    assert!(!folder.path("__pycache__").exists());
    let checked = folder.run("check 'protocol=getmove dir=a \"my player.py:MinimaxPlayer\"'");
    assert!(
        checked.text().contains("protocol=getmove on 8x8") && !checked.out.contains("warning"),
        "{checked:?}"
    );
}

#[test]
fn the_ways_of_other_courses_are_understood() {
    let folder = classroom();
    let handout = folder.read("konane.py");
    // The work was done in the course's own file, which has other letters.
    folder
        .write("own.py", handout.replace("\"BW\"", "\"XO\"") + &MINIMAX.replace("from konane import *", ""));
    assert_plays(&duel(&folder, "own.py", ""));
    let late_depth = "from __future__ import annotations\nimport konane\nclass Late(konane.SimplePlayer):
    def initialize(self: Late, side, depth, weights): self.side = side; assert (depth, weights) == (1, [2, 3])";
    folder.write("late.py", late_depth);
    assert_plays(&duel(&folder, "weights=[2,3] late.py", ""));
    let pairs = "import konane\nclass Pairs:
    def __init__(self, symbol, depth): self.side = {'x': 'B', 'o': 'W'}[symbol]
    def first(self, board):
        return konane.Konane(6).generateMoves([[{'x': 'B', 'o': 'W', ' ': '.'}[at] for at in row] for row in board], self.side)[0]
    def selectInitialX(self, board): return tuple(self.first(board)[:2])
    selectInitialO = selectInitialX
    def getMove(self, board): r1, c1, r2, c2 = self.first(board); assert (r1, c1) != (r2, c2); return (r1, c1), (r2, c2)";
    folder.write("pairs.py", pairs);
    assert_plays(&duel(&folder, "pairs.py", "--plies 0"));
    let run = duel(&folder, "konane.py:SimplePlayer", "");
    assert_plays(&run);
    run.assert_fails(0, "a has no parameter for a depth");
}

#[test]
fn a_class_that_cannot_be_used_is_broken_and_the_cause_is_named() {
    let folder = classroom();
    folder.write("minimax.py", MINIMAX);
    folder.write("two.py", format!("{MINIMAX}class Other(SimplePlayer): pass"));
    folder.write("old.py", "print 'hello'");
    folder.write("needy.py", MINIMAX.replace("size, depthLimit)", "size, depthLimit, time_limit)"));
    for (entrant, flags, code, cause) in [
        ("", "", 2, "takes one FILE.py or FILE.py:CLASS"),
        ("python3 minimax.py", "", 2, "takes one FILE.py or FILE.py:CLASS"),
        ("missing.py", "", 1, "there is no file missing.py"),
        ("minimax.py:Best", "", 1, "it has no class Best with getMove"),
        ("starter_engine.py", "", 1, "it has no class with getMove"),
        ("two.py", "", 1, "FILE.py:CLASS: MinimaxPlayer, Other"),
        ("old.py", "", 1, "SyntaxError"),
        ("needy.py", "", 1, "put time_limit=VALUE before the file"),
        ("dpeth=2 minimax.py", "", 1, "MinimaxPlayer has no parameter dpeth"),
        ("minimax.py", "--size 6x4", 1, "needs a square board"),
    ] {
        duel(&folder, entrant, flags).assert_fails(code, cause);
    }
}

#[test]
fn a_bad_move_or_an_exception_forfeits() {
    for (answer, offence, reason) in [
        ("[]", "illegal", "answered with no move"),
        ("None", "illegal", "played 'None', but that is not a move"),
        ("[0, 0, -2, 0]", "illegal", "played '[0, 0, -2, 0]', but that is not a move"),
        ("[0, 0, 1, 1]", "illegal", "played 'a6-b5' on its mirrored board, but"),
        ("1 / 0", "crash", "ZeroDivisionError"),
        ("input()", "crash", "EOFError"),
    ] {
        let folder = classroom();
        folder.write("bad.py", MINIMAX.replace("return [", &format!("return {answer} #")));
        let run = duel(&folder, "bad.py", "");
        assert_eq!(standing(&run.json(), "a")["forfeits"], json!({ offence: 2 }));
        run.assert_fails(0, reason);
    }
}
