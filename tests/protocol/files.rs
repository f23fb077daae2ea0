//! `save` and `load`.

use std::fs;

use crate::process::Konane;

#[test]
fn a_saved_game_comes_back_with_its_history() {
    let mut engine = Konane::start(&["--size", "7x5", "--opening", "any"]);
    ["play c1", "play c2", "play a1-c1"].iter().for_each(|line| drop(engine.ok(line)));
    let board = engine.ok("getboard");
    for (written, name) in
        [("Game#1.pgn # why", "Game#1.pgn"), ("#2", "#2"), ("\"Kō #3\"#why", "Kō #3"), ("“a b”", "a b")]
    {
        engine.ok(&format!("SAVE {written}"));
        assert!(engine.folder().join(name).is_file(), "{name}");
        ["newgame 4", "setoption Opening standard"].iter().for_each(|line| drop(engine.ok(line)));
        engine.ok(&format!("load {written}"));
        assert_eq!(engine.ok("getboard"), board);
    }
    (0..3).for_each(|_| drop(engine.ok("undo")));
    assert_eq!(engine.ok("perft 1"), "18");
}

#[test]
fn load_picks_a_game_or_names_the_fault() {
    let mut engine = Konane::start(&[]);
    let games = "1. a1 a2 *\n\n[Size \"8\"]\n1. h8 h7 *\n\n[Size \"8\"]\n1. h8 a2 *\n";
    for (name, text) in [("games", games), ("one", "c3 d3"), ("none", "\n")] {
        fs::write(engine.folder().join(name), text).unwrap();
    }
    engine.ok("load games 2");
    let board = engine.ok("getboard");
    assert!(board.starts_with("oxoxoxo./xoxoxox./"));
    assert!(engine.ask("load games 3").starts_with("? cannot load file: 'games': line 7: "));
    assert_eq!(engine.ask("load one 2"), "? cannot load file: 'one': its last game is number 1");
    assert_eq!(engine.ask("load none"), "? cannot load file: 'none': it holds no game");
    assert_eq!(engine.ok("getboard"), board);
}

#[test]
fn saving_a_loaded_game_keeps_its_names() {
    let mut engine = Konane::start(&[]);
    let path = engine.folder().join("game");
    fs::write(&path, "[Dark \"the \\\"new\\\" one\"]\n[PlyCount \"2\"]\n1. a1 a2 *\n").unwrap();
    let mut tags_after = |command| {
        [command, "save game"].iter().for_each(|line| drop(engine.ok(line)));
        ["[Dark \"the \\\"new\\\" one\"]", "[PlyCount"]
            .map(|tag| fs::read_to_string(&path).unwrap().contains(tag))
    };
    assert_eq!(tags_after("load game"), [true, true]);
    assert_eq!(tags_after("play c1-a1"), [true, false]);
    assert_eq!(tags_after("newgame"), [false, false]);
}

#[test]
fn saving_replaces_only_an_empty_file_or_one_game_record() {
    let mut engine = Konane::start(&[]);
    let path = engine.folder().join("file");
    let (several, foreign) = ("it holds several games", "it is neither empty nor one game record");
    for (text, cause) in [
        (&b"c3 d3 *\nc3 b3"[..], several),
        (b"[Size \"6\"] c3\n[Size \"6\"] a1", several),
        (b"[Event \"a\"]\n\n[Event \"b\"]", several),
        (b"[Result \"1-0\"]\n\n1. c3 a1\n\n[Result \"0-1\"]\n\n1. c3 d3\n", foreign),
        (b"c3 d3 *\nand some notes", foreign),
        (b"Dear Ana,", foreign),
        (b"#!/bin/sh\n# nothing but comments\n", foreign),
        (b"{\"name\": \"package\"}", foreign),
        (b"\0\0\x01\x02", foreign),
        (b"xo. x", foreign),
        (b"(;SZ[6];B[cd])", foreign),
        (b"[remote \"origin\"]\n", foreign),
        (b"# Chapter 1\nA1\n", "it has comments or variations"),
        (b"c3 d3 (b3) *", "it has comments or variations"),
        (b"c3 d3 * {well played}", "it has comments or variations"),
        (b"c3 {Ren\xe9} *", "line 1 is not valid UTF-8"),
    ] {
        fs::write(&path, text).unwrap();
        let reply = engine.ask("save file");
        assert!(reply.starts_with(&format!("? cannot save file: 'file': {cause}")), "{reply}");
        assert_eq!(fs::read(&path).unwrap(), text);
    }
    for text in ["", "\u{feff}\r\n", "[Size \"8\"] h8 h7 *", "a1 a2"] {
        fs::write(&path, text).unwrap();
        engine.ok("save file");
        assert!(fs::read_to_string(&path).unwrap().starts_with("[Format \"1\"]\n[Size \"6x6\"]"));
    }
    fs::OpenOptions::new().write(true).open(&path).unwrap().set_len(2 << 30).unwrap();
    assert!(engine.ask("save file").contains(foreign));
    assert_eq!(fs::metadata(&path).unwrap().len(), 2 << 30);
}

#[test]
fn comments_marks_and_variations_outlast_a_save() {
    let mut engine = Konane::start(&[]);
    let path = engine.folder().join("game");
    let text = "; club night\n[Annotator \"Ana\"]\n{first} 1. d4! {two\n\nlines} d5 $2 # why\n\
                2. d2-d4?! (2. b4-d4 {or} (2. f4-d4)) f3-d3 {last} * {the end}";
    let start = "{first} 1. d4! {two\n\nlines} d5 $2\n# why\n2. d2-d4?! (2. b4-d4 {or} (2. f4-d4))";
    for (commands, end) in [
        (&[][..], " f3-d3 {last} * {the end}"),
        (&["play c3-e3"], " f3-d3 {last} 3. c3-e3 * {the end}"),
        (&["undo", "play b5-d5"], " b5-d5 (2... f3-d3 {last}) * {the end}"),
        (&["undo"], " (2. d2-d4 f3-d3 {last}) * {the end}"),
    ] {
        fs::write(&path, text).unwrap();
        ["load game"].iter().chain(commands).chain(&["save game"]).for_each(|line| drop(engine.ok(line)));
        let (saved, board) = (fs::read_to_string(&path).unwrap(), engine.ok("getboard"));
        assert!(saved.starts_with("; club night\n[Format \"1\"]\n[Annotator \"Ana\"]\n"), "{saved}");
        assert!(saved.ends_with(&format!("\n\n{start}{end}\n\n")), "{saved}");
        ["save game", "load game", "save game"].iter().for_each(|line| drop(engine.ok(line)));
        assert_eq!((fs::read_to_string(&path).unwrap(), engine.ok("getboard")), (saved, board));
    }
}

#[test]
fn load_takes_a_board_and_warns_of_a_name_that_is_not_text() {
    let mut engine = Konane::start(&[]);
    fs::write(engine.folder().join("board"), "BWOW\nWBWB\nB to move\na2-c2").unwrap();
    fs::write(engine.folder().join("latin"), b"\n[Dark \"Ren\xe9\"] c3").unwrap();
    assert_eq!(engine.ok("load board"), "");
    assert_eq!(engine.ok("getboard"), "..xo/oxox o");
    assert!(engine.ok("load latin").starts_with("warning: line 2 is not valid UTF-8"));
}

#[cfg(unix)]
#[test]
fn a_tilde_is_the_home_folder() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("w"), include_bytes!("../data/format-1.weights")).unwrap();
    let mut engine = Konane::start_with(&["--weights=~/w"], &[("HOME", home.path().to_str().unwrap())]);
    ["play c3", "save ~/game", "newgame", "load \"~/game\"", "undo", "setoption Weights ~/w"]
        .iter()
        .for_each(|line| drop(engine.ok(line)));
    assert!(home.path().join("game").is_file());
}

#[test]
fn moves_after_a_rule_are_not_dropped_unseen() {
    let mut engine = Konane::start(&[]);
    assert!(engine.ask("setrecord \"c3 d3\\n-----\\na3-c3\"").starts_with("? cannot read record: line 2: "));
}

#[test]
fn loadsgf_stops_before_a_move_and_sets_the_size() {
    let mut engine = Konane::start(&[]);
    fs::write(engine.folder().join("game"), "(;SZ[4];B[ad];W[ac];B[ab])").unwrap();
    let full = "oxox/xoxo/oxox/xoxo x";
    for (command, board) in [
        ("loadsgf game", "oxox/xoxo/.xox/.oxo x"),
        ("loadsgf game 99", "oxox/xoxo/.xox/.oxo x"),
        ("loadsgf game 2", "oxox/xoxo/oxox/.oxo o"),
        ("clear_board", full),
        ("loadsgf game 1", full),
    ] {
        assert_eq!((engine.ok(command).as_str(), engine.ok("getboard").as_str()), ("", board), "{command}");
    }
    assert!(engine.ask("loadsgf absent").starts_with("? cannot load file"));
}

#[test]
fn comments_past_the_limit_are_refused_in_any_form() {
    let mut engine = Konane::start(&[]);
    let (path, words) = (engine.folder().join("game"), format!("{}\n", "word ".repeat(200)));
    for (start, middle, end) in [
        ("c3 {", words.repeat(3000), "} d3"),
        ("c3 {", "\n".repeat(3 << 20), "} d3"),
        ("c3\n", format!("# {words}").repeat(3000), "d3"),
        ("", format!("{{{}}}\nc3 ", words.repeat(1000)).repeat(3), ""),
        ("c3 d3 * {", words.repeat(3000), "}"),
        ("(;C[", words.repeat(3000), "])"),
    ] {
        fs::write(&path, [start, &middle, end].concat()).unwrap();
        for command in ["load game", "save game"] {
            assert!(engine.ask(command).contains("larger than the limit"), "{command} {start}");
        }
    }
    fs::write(&path, format!("c3 {{{}}} *\n", words.repeat(1000)).repeat(3)).unwrap();
    engine.ok("load game 3");
}

#[test]
fn a_good_game_is_read_after_a_faulty_one() {
    let mut engine = Konane::start(&[]);
    let good = "[Dark \"Ana\"]\n[Size \"4\"]\n\n1. a1 a2 *\n";
    let texts = [
        "[Size \"8\"]\n\n1. h8 a2 *\n\n",
        "[Size \"8\"]\n\n1. h8 oops\n2. a1 1-0\n",
        "[Size \"8\"]\n1. h8 oops\n",
        "[Size \"99\"]\n[Dark \"Bo\"]\n\n1. h8 h7 *\n\n",
        "[Size \"99\"]\n\n",
        "[Size \"8\"] 1. h8 oops *\n",
        "xo/xox x\n",
    ]
    .map(|faulty| format!("{faulty}{good}"));
    for text in texts.iter().map(String::as_str).chain(["(;SZ[4]B[zz])(;SZ[4]PB[Ana]B[ad];W[ac])"]) {
        fs::write(engine.folder().join("games"), text).unwrap();
        assert!(engine.ask("load games").contains(": line "), "{text}");
        engine.ok("load games 2");
        assert_eq!(engine.ok("getboard"), "oxox/xoxo/.xox/.oxo x", "{text}");
        assert!(engine.ask("load games 3").ends_with("its last game is number 2"), "{text}");
    }
}

#[test]
fn a_size_and_a_turn_fill_in_what_a_text_leaves_unsaid() {
    let mut engine = Konane::start(&[]);
    let mut board = |command: &str| {
        engine.ok(command);
        engine.ok("getboard")
    };
    assert_eq!(board(r#"setrecord "a1 a2" size 3x2"#), ".xo/.ox x");
    assert_eq!(board(r#"setrecord "[Size \"2\"] a1 a2" 1 size 8"#), ".x/.o x");
    assert_eq!(board(r#"setrecord "oxo\n.o." turn light"#), "oxo/.o. o");
    assert_eq!(board(r#"setrecord "xo.o. x" turn light"#), "xo.o. x");
    assert!(engine.ask(r#"setrecord "oxo\n.o.""#).ends_with("is missing: put x or o after the ranks"));
}

#[test]
fn a_record_may_come_as_bytes() {
    let mut engine = Konane::start(&[]);
    let hex: String = b"[Dark \"Jos\xe9\"] c3".iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(engine.ok(&format!("setrecord hex {hex}")).starts_with("warning: line 1 is not valid UTF-8"));
    assert!(engine.ask("setrecord hex 6").starts_with("? "));
}

#[test]
fn a_record_of_countless_brackets_has_no_side_lines() {
    let mut engine = Konane::start(&[]);
    engine.ok(&format!("setrecord c3 d3 {}{} *", "(".repeat(400_000), ")".repeat(400_000)));
    assert_eq!(engine.ok("variations"), "[]");
}
