//! Games as other programs save them and people type them.

use konane::notation::{Record, Records};
use konane::rules::{Colour, DarkCorner, Game, Opening, Position, Square};

use crate::support::{Folder, full_board, random_game, windows_forms};

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Record>, String> {
    Records::new(text.as_ref()).collect::<Result<_, _>>().map_err(|error| error.to_string())
}

fn moves(game: &Game) -> String {
    game.moves().iter().map(|played| format!("{played} ")).collect()
}

/// The clicks of a game on a grid with this side. gogui-twogtp puts a pass between the two of a jump.
fn clicks(game: &Game, side: u8, passes: bool) -> String {
    let point =
        |at: Square| format!("{}{}", (b'a' + at.file()) as char, (b'a' + side - 1 - at.rank()) as char);
    let nodes = game.history().map(|(position, played)| {
        let (own, other) = if position.turn() == Colour::Dark { ('B', 'W') } else { ('W', 'B') };
        let (from, to) = (point(played.from()), point(played.to()));
        match played.is_removal() {
            true => format!(";{own}[{from}]PL[{other}]\n"),
            false if passes => format!(";{own}[{from}];{other}[];{own}[{to}]"),
            false => format!(";{own}[{from}]PL[{own}];{own}[{to}]PL[{other}]"),
        }
    });
    nodes.collect()
}

#[test]
fn sgf_is_read_as_clicks() {
    for (corner, passes) in [(DarkCorner::BottomLeft, true), (DarkCorner::TopLeft, false)] {
        let game = random_game(Position::start("10".parse().unwrap(), corner, Opening::Standard), 30, 1);
        let root = "(;FF[4]SZ[10]\nPB[Ana]PW[konane:1]RE[W+R]C[Result[Black\\]: W+R;\n\n(two lines)]";
        let text = format!("{root}\n{})\n", clicks(&game, 10, passes));
        for bytes in windows_forms(&text).into_iter().chain([text.repeat(2).into()]) {
            let record = read(bytes).unwrap().pop().unwrap();
            assert_eq!((record.game(), record.winner()), (&game, Some(Colour::Light)));
            assert_eq!([record.tag("Dark"), record.tag("Light")], [Some("Ana"), Some("konane:1")]);
        }
    }
    // A change of mind, a variation, and a jump that is half made.
    let text = "(;SZ[6];B[cd];W[cc];B[ad];B[cf];B[cd](;W[ac])(;W[ec];W[cc]))";
    assert_eq!(moves(read(text).unwrap()[0].game()), "c3 c4 c1-c3 ");
    let set_up = read("(;SZ[3:1]AB[ba]AW[aa]PL[W];W[aa];W[ca])").unwrap();
    assert_eq!(set_up[0].game().position().to_string(), "..o x");
}

fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn dark_names(sgf: impl AsRef<[u8]>) -> String {
    read(sgf).unwrap().iter().map(|game| game.tag("Dark").unwrap()).collect::<Vec<_>>().join("|")
}

#[test]
fn each_game_of_sgf_is_in_the_encoding_that_it_names() {
    let games: [&[u8]; 5] = [
        &case("charset.sgf"),
        b"(;PB[\xc8\xe2\xe0\xed]CA[windows-1251])\n",
        // The second bytes are those of a backslash and a bracket.
        b"(;CA[Shift_JIS]PB[\x95\x5c\x83\x5d\xb1])",
        b"(;PB[Jos\xe9])",
        "(;PB[Kōa])".as_bytes(),
    ];
    assert_eq!(dark_names(games.concat()), "José|Иван|表ゾｱ|José|Kōa");
    assert_eq!(dark_names([b"# a\r\r", games[0], b"\r", games[3]].concat()), "José|José");
    for saved_again in windows_forms("(;CA[ISO-8859-1]\nPB[José])") {
        assert_eq!(dark_names(saved_again), "José");
    }
    assert!(read(b"(;CA[UTF-8]PB[Jos\xe9])").unwrap()[0].warning().is_some());
    assert!(read(b"(;CA[runic]PB[Jos\xe9])").unwrap_err().contains("the encoding 'runic'"));
}

#[test]
fn sgf_text_loses_its_escapes_and_soft_breaks() {
    assert_eq!(dark_names(case("soft-break.sgf")), "Ana");
    for (written, name) in [
        ("An\\\r\na\\\n\r \\\rB", "Ana B"),
        ("a\\\\b\\]\\:\\\\", "a\\b]:\\"),
        ("a\\\\\nb \n c\td", "a\\ b   c d"),
    ] {
        assert_eq!(dark_names(format!("(;C[{}]PlayerBlack [{written}])", ";".repeat(20_000))), name);
    }
}

#[test]
fn sgf_is_set_up_in_order_before_the_first_move() {
    let start = |sgf: &[u8]| read(sgf).unwrap()[0].game().start().to_string();
    assert_eq!(start(&case("setup-ae.sgf")), "....../....../....../....../....../xo..x. x");
    assert_eq!(start(b"(;SZ[4:1]AB[aa:da];AW[ba][da];AE[ca:da]PL[W])"), "xo.. o");
    assert_eq!(start(b"(;SZ[4:1]AE[ca:da];B[aa];B[ca])"), "xo.. x");
}

#[test]
fn the_result_of_sgf_gives_its_reason() {
    let on_time = String::from_utf8(case("on-time.sgf")).unwrap();
    let (dark, light) = (Some(Colour::Dark), Some(Colour::Light));
    for (result, winner, termination) in [
        ("B+T", dark, Some("time")),
        ("W+Time", light, Some("time")),
        ("B+Resign", dark, Some("resignation")),
        ("W+R", light, Some("resignation")),
        ("B+F", dark, Some("forfeit")),
        ("W+0.5", light, None),
        ("Void", None, None),
    ] {
        let record = &read(on_time.replace("B+T", result)).unwrap()[0];
        assert_eq!((record.winner(), record.tag("Termination")), (winner, termination), "{result}");
    }
}

#[test]
fn a_faulty_board_of_one_rank_names_its_cause() {
    let (folder, wide) = (Folder::new(), "xo".repeat(13));
    for (board, cause) in [
        (".xo...xo. x", "does not fit the checkerboard"),
        ("1xo3xo1 x", "does not fit the checkerboard"),
        (&format!("..{wide} x"), "not 28x1"),
        (&format!("{wide}2 o"), "not 28x1"),
        (".xq. x", "is not a rank"),
    ] {
        folder.run(&format!("solve '{board}'")).assert_fails(1, cause);
    }
    assert!(read(".xo...xo. x").unwrap_err().contains("checkerboard"));
    assert!(read("[Size \"8\"] d4 d5 *\n27. b26 x b24").unwrap_err().contains("is illegal"));
}

#[test]
fn a_size_in_a_list_stands_for_its_full_board() {
    let folder = Folder::new();
    folder.write("list", "4\nc3 d3\n3 x 2 # small\n27\n5\n");
    let list = std::fs::File::open(folder.path("list")).unwrap();
    let run = crate::support::Run::from(folder.command("solve - --time 1").stdin(list).output().unwrap());
    run.assert_fails(1, "line 4: a board has 1 to 25 files");
    let lines: Vec<_> = run.out.lines().collect();
    for (line, size) in [(0, "4"), (2, "3x2"), (3, "5")] {
        assert!(lines[line].starts_with(&full_board(size).to_string()), "{run:?}");
    }
}

#[test]
fn a_rectangle_from_gogui_needs_its_size() {
    let game = random_game(full_board("7x4"), 9, 2);
    let text = format!("(;SZ[7]{})", clicks(&game, 7, false));
    let mut records = Records::new(text.as_bytes()).with_size("7x4".parse().unwrap());
    assert_eq!(records.next().unwrap().unwrap().game(), &game);
}

#[test]
fn faulty_sgf_names_its_cause() {
    for (text, cause) in [
        ("\n(;SZ[6];B[cd]", "line 2: the SGF that starts here is not valid"),
        ("(;SZ[6];B[cd];B[cc])", "move 2, c4, is illegal on 6x6: not your turn"),
        ("(;SZ[6];B[cg])", "a point off its 6x6 board"),
        ("(;SZ[6];B[33])", "is not a valid property"),
        ("(;SZ[6];B[cd];AE[aa])", "in the middle of a game"),
        (&format!("({})", ";".repeat(500_000)), "larger than the limit"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(read(format!("({})", ";".repeat(10_000))).is_ok());
}

#[test]
fn the_first_removal_shows_the_colouring() {
    let game =
        random_game(Position::start("8".parse().unwrap(), DarkCorner::TopLeft, Opening::Standard), 99, 4);
    for tags in ["", "[Size \"8\"]"] {
        assert_eq!(read(format!("{tags}{}", moves(&game).to_uppercase())).unwrap()[0].game(), &game);
    }
    let error = read(format!("[Size \"8\"][DarkCorner \"bottom-left\"]{}", moves(&game))).unwrap_err();
    assert!(error.contains("not your stone"), "{error}");
}

#[test]
fn arrows_join_squares_and_number_pairs_are_refused() {
    let record = &read("[Size \"6\"] d4 d5 d2->d4\nf3 → d3\nc3 to e3").unwrap()[0];
    assert_eq!(moves(record.game()), "d4 d5 d2-d4 f3-d3 c3-e3 ");
    for text in ["(3,3)\n(3,4)\n(3,1) to (3,3)", "1. 3,3", "[3, 1, 3, 3]", "3 3\n3 4"] {
        let error = read(text).unwrap_err();
        assert!(error.contains("ambiguous") && error.contains("a1 at the bottom left"), "{error}");
    }
}

#[test]
fn a_game_may_have_no_moves_and_an_opening_a_name() {
    let records =
        read("[Event \"a\"]\n[Round \"1\"]\n\n[Event \"b\"]\n[Opening \"Corner\"]\n\n[Size \"4\"] a1 *");
    let [first, second] = &records.unwrap()[..] else { panic!("there are two games") };
    assert_eq!((first.tag("Event"), first.game().moves().len()), (Some("a"), 0));
    assert_eq!((second.tag("Opening"), second.game().start().opening()), (Some("Corner"), Opening::Standard));
    assert_eq!(&read(second.to_string()).unwrap()[0], second);
    assert!(read("[Opening \"Corner\"][Format \"1\"] *").unwrap_err().contains("not an opening rule"));
}

#[test]
fn a_name_in_another_encoding_is_read_with_a_warning() {
    let folder = Folder::new();
    folder.write("game", b"[Size \"4\"] {\xe9}\n[Light \"Ren\xe9\"]\na1 a2 *");
    let run = folder.run("review game --json");
    assert_eq!(run.json()["light"], "Ren\u{fffd}");
    assert!(run.err.starts_with("warning: game: line 2 is not valid UTF-8"), "{run:?}");
}

#[test]
fn the_first_player_of_cutegames_is_dark_by_any_name() {
    let game = |site: &str, [first, second]: [&str; 2]| {
        let players = format!("[{first} \"new\"]\n[{second} \"old\"]\n[Winner \"new\"]");
        format!("[Site \"{site}\"]\n{players}\n[Result \"1-0\"]\n[FEN \"xo. x\"]\n\n1. a1-c1 1-0\n\n")
    };
    let folder = Folder::new();
    folder.write("games", game("CuteGames", ["white", "black"]) + &game("CuteGames", ["Black", "White"]));
    let report = folder.run("match --report games --json").json();
    assert_eq!((&report["engines"][0]["name"], &report["engines"][0]["wins"]), (&"new".into(), &2.into()));
    assert_eq!(folder.run("review games --game 1 --json").json()["dark"], "new");
    assert!(folder.records("games")[0].to_string().contains("[Dark \"new\"]\n[Light \"old\"]"));
    assert!(read(game("elsewhere", ["white", "black"])).unwrap_err().contains("the Winner tag names"));
}

#[test]
fn a_game_from_gogui_on_a_rectangle_asks_for_its_size() {
    for (size, seed) in [("6x4", 1), ("6x4", 2), ("5x8", 3), ("10x6", 4)] {
        let game = random_game(full_board(size), usize::MAX, seed);
        let side = game.start().size().width().max(game.start().size().height());
        let mut text = format!("(;SZ[{side}]");
        for (position, played) in game.history() {
            let colour = if position.turn() == konane::rules::Colour::Dark { 'B' } else { 'W' };
            for at in [played.from(), played.to()].iter().skip(played.is_removal().into()) {
                let [x, y] = [at.file(), side - 1 - at.rank()].map(|index| char::from(b'a' + index));
                text += &format!(";{colour}[{x}{y}]");
            }
        }
        let folder = Folder::new();
        folder.write("game.sgf", text + ")");
        folder.run("perft 0 game.sgf --size 3").assert_fails(1, "GoGui saves a rectangle as a square");
        folder.run(&format!("perft 0 game.sgf --size {size}")).text();
    }
}
