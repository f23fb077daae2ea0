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
fn saving_never_replaces_several_games() {
    let mut engine = Konane::start(&[]);
    let path = engine.folder().join("games");
    for text in ["c3 a1 *\nc3 b3 *", "c3 d3 *\nc3 b3", "[Size \"6\"] c3\n[Size \"6\"] a1"] {
        fs::write(&path, text).unwrap();
        assert!(engine.ask("save games").ends_with("it holds several games, which would be lost"), "{text}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    fs::OpenOptions::new().write(true).open(&path).unwrap().set_len(2 << 30).unwrap();
    assert!(engine.ask("save games").ends_with("which would be lost"));
    assert_eq!(fs::metadata(&path).unwrap().len(), 2 << 30);
}
