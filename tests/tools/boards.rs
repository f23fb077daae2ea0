//! Positions in the forms that people have them, through the subcommands that take one.

use konane::notation::Diagram;
use proptest::prelude::*;

use crate::support::{Folder, Run, config, full_board, random_game, windows_forms};

const BOARD: &str = "xoxo/o..x/xoxo/oxox";

fn solve(text: impl AsRef<[u8]>, flags: &str) -> Run {
    let folder = Folder::new();
    folder.write("file", text);
    folder.run(&format!("solve file --threads 1 --hash 1 --time 1 {flags}"))
}

#[track_caller]
fn positions(text: impl AsRef<[u8]>, flags: &str) -> Vec<String> {
    solve(text, flags).text().lines().map(|line| line.split(" winner").next().unwrap().to_owned()).collect()
}

#[test]
fn a_drawn_board_takes_its_side_from_the_flag() {
    for text in [
        "BWBW\nWOOB\nBWBW\nWBWB",
        "x o x o\no . . x\nx o x o\no x o x\n",
        "# a puzzle\nXOXO\n\nO__X ; two gaps\n\nXOXO\n\nOXOX\n\n",
        "b,w,b,w\nw,0,0,b\nb,w,b,w\nw,b,w,b",
        "B;W;B;W\nW;O;O;B\nB;W;B;W\nW;B;W;B",
        "  A B C D\n +-------+\n4|x|o|x|o|4\n3|o|-|-|x|3\n2|x|o|x|o|2\n1|o|x|o|x|1\n +-------+",
        "xoxo|o__x|xoxo|oxox",
        "----\nxoxo\no..x\nxoxo\noxox\n----",
        "_______\nB W B W\nW O O B\nB W B W\nW B W B\n=======",
        "  0 1 2 3\n0 B W B W\n1 W . . B\n2 B W B W\n3 W B W B",
    ] {
        for bytes in windows_forms(text).into_iter().chain([text.into()]) {
            assert_eq!(positions(bytes, "--turn light"), [format!("{BOARD} o")], "{text}");
        }
        solve(text, "").assert_fails(1, "put x or o after the ranks, or give --turn dark or light");
    }
    let run = Folder::new().run("solve 'BWBW\nWOOB\nBWBW\nWBWB' --turn dark");
    assert!(run.text().starts_with(&format!("{BOARD} x winner light")));
    assert!(Folder::new().run("perft 1 'xo.o.' --turn dark").text().contains("2 leaves"));
    assert_eq!(positions("x o\no x", "--turn dark"), ["xo/ox x"]);
    assert_eq!(positions("xo-\n---", "--turn dark"), ["xo./... x"]);
}

#[test]
fn a_side_that_is_named_prevails() {
    for text in [
        "xoxo|o__x|xoxo|oxox x",
        "BWBW\nWOOB\nBWBW\nWBWB\nB",
        "B\nBWBW\nWOOB\nBWBW\nWBWB",
        "Turn: black\nxoxo\no..x\nxoxo\noxox",
        "xoxo\no..x\nxoxo\noxox x",
        "BWBW\nWOOB\nBWBW\nWBWB\n\nB",
        "xoxo\no..x\nxoxo\noxox\n\ndark to move",
        "xoxo/o..x/xoxo/oxox x D1 2; c0 text;",
    ] {
        for flags in ["", "--turn light"] {
            assert_eq!(positions(text, flags), [format!("{BOARD} x")], "{text}");
        }
    }
}

#[test]
fn one_file_holds_positions_of_every_form() {
    let text = "xo.\nox.\n\n.ox\n.xo\nxo.o. o 3 9\nxo.o. x id \"a\";\nstartpos moves a1\na1 b1\n1. d4\nc4\nd2 to d4\n\
                [Size \"3\"] a1 *";
    let wanted = [
        "xo./ox. x",
        ".ox/.xo x",
        "xo.o. o",
        "xo.o. x",
        "oxox/xoxo/oxox/.oxo o",
        "oxox/xoxo/oxox/..xo x",
        "ox.x/xox./oxo./xoxo o",
        "xox/oxo/.ox o",
    ];
    assert_eq!(positions(text, "--turn dark --size 4"), wanted);
}

#[test]
fn a_faulty_board_is_refused_whole() {
    for (text, cause) in [
        ("xoxo\noxox\nxoqo\noxox", "line 3: 'xoqo' is not a rank"),
        ("xoxo\noxo\nxoxo", "line 1: rank 2 has 3 squares, but the top rank has 4"),
        ("1 x o\n2 o x", "line 1: rank 1 is labelled 2"),
        ("x,o,,o", "line 1: 'x,o,,o' is not a rank"),
        ("xox oxo", "line 1: 'oxo' is not a colour"),
        ("xox\noxo\n---", "line 1: '---' is not clearly a rule or a rank"),
        ("xo.o. x d1 d2;", "line 1: 'd1"),
        ("dark to move", "line 1: no board follows"),
        ("(1,1)\n(1,2)", "line 1: a pair of numbers is ambiguous"),
        ("[Opening \"any\"] *", "give --opening any"),
    ] {
        solve(text, "--turn dark").assert_fails(1, cause);
    }
}

#[test]
fn with_no_opening_a_fragment_has_only_jumps() {
    let folder = Folder::new();
    assert!(folder.run("solve 'ox.xox o' --turn dark").text().contains("opening standard"));
    assert!(folder.run("solve 'xo.oxo o'").text().starts_with("xo.oxo o winner light move "));
    let run = folder.run("solve 'xo.oxo o' 3 --opening none");
    let verdicts: Vec<_> = run.text().lines().map(|line| line.split(" nodes").next().unwrap()).collect();
    assert_eq!(verdicts, ["xo.oxo o winner dark", "xox/oxo/xox x winner light"]);
    folder.run("match depth=1 depth=1 --opening none").assert_fails(1, "give --openings");
}

#[test]
fn openings_may_be_lists_of_moves_or_records() {
    for text in ["a1 a2\nc3 c4\n", "[Event \"a\"]\n\n1. a1 a2 *\n\n[Size \"6\"]\n\n1. c3 c4 *\n"] {
        let folder = Folder::new();
        folder.write("book", text);
        folder.run("match depth=1 depth=1 --openings book --games 4 --threads 1 --hash 1").text();
        let starts: Vec<_> = folder
            .records("match.pgn")
            .iter()
            .step_by(2)
            .map(|game| game.game().start().to_string())
            .collect();
        let wanted =
            ["oxoxox/xoxoxo/oxoxox/xoxoxo/.xoxox/.oxoxo x", "oxoxox/xoxoxo/ox.xox/xo.oxo/oxoxox/xoxoxo x"];
        assert_eq!(starts, wanted);
    }
}

proptest! {
    #![proptest_config(config(30))]

    #[test]
    fn diagrams_read_back(games in prop::collection::vec((2..=12u8, 2..=12u8, 0..99usize, any::<u64>()), 1..4)) {
        let last = |&(width, height, plies, seed): &(u8, u8, usize, u64)| {
            *random_game(full_board(&format!("{width}x{height}")), plies, seed).position()
        };
        let text: String = games.iter().map(|game| format!("{}\n", Diagram(&last(game)))).collect();
        prop_assert_eq!(positions(text, ""), Vec::from_iter(games.iter().map(|game| last(game).to_string())));
    }

    #[test]
    fn any_drawing_is_read_or_refused_in_good_order(text in r"([xoBW.|;, 12]{0,6}\n|dark\n|c3 ?|\(;|é){0,8}") {
        let run = solve(text, "--turn dark");
        prop_assert!(run.is_orderly(), "{:?}", run);
    }
}
