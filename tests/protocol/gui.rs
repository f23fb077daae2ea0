//! One process does all that a GUI needs.

use konane::rules::{Game, Position};
use serde_json::{Value, json};

use crate::play;
use crate::process::{Konane, replies, script};

const FLAGS: [&str; 4] = ["--hash", "8", "--threads", "2"];

#[track_caller]
fn ask_json(engine: &mut Konane, command: &str) -> Value {
    serde_json::from_str(&engine.ok(command)).unwrap()
}

/// The words of an `info` line after `key`.
#[track_caller]
fn after<'a>(line: &'a str, key: &str) -> Vec<&'a str> {
    line.split_once(&format!(" {key} ")).unwrap_or_else(|| panic!("no {key}: {line}")).1.split(' ').collect()
}

/// The game that an `info` line expects, each move of which must be legal.
fn played_out(line: &str) -> Game {
    let mut game = Game::new(after(line, "fen")[..2].join(" ").parse::<Position>().unwrap());
    after(line, "line").into_iter().for_each(|text| play(&mut game, text));
    game
}

/// Sends `command` in the midst of a live analysis, whose lines must all be for the position before it.
/// Returns the state after it.
#[track_caller]
fn interrupt_with(engine: &mut Konane, command: &str) -> Value {
    let before = ask_json(engine, "state");
    engine.send("7 analyze-live 2");
    assert_eq!(engine.line(), "=7");
    let mut lines = vec![engine.line()];
    engine.send(command);
    lines.extend(std::iter::repeat_with(|| engine.line()).take_while(|line| !line.is_empty()));
    for line in lines {
        assert!(line.starts_with("info move "), "{line}");
        assert_eq!(played_out(&line).start().to_string(), before["fen"]);
        assert_eq!(after(&line, "ply")[0], before["ply"].to_string());
    }
    let reply = engine.reply();
    assert!(reply.starts_with('='), "{command}: {reply}");
    ask_json(engine, "state")
}

#[test]
fn every_step_of_a_gui_interrupts_a_live_analysis() {
    let engine = &mut Konane::start(&FLAGS);
    let game = |state: Value| (state["moves"].clone(), state["ply"].as_u64().unwrap());
    interrupt_with(engine, "newgame 10");
    interrupt_with(engine, "play a1");
    interrupt_with(engine, "play a2");
    let opening = json!(["a1", "a2"]);
    assert_eq!(game(interrupt_with(engine, "goto 1")), (opening.clone(), 1));
    assert_eq!(game(interrupt_with(engine, "goto 2")), (opening.clone(), 2));
    assert_eq!(game(interrupt_with(engine, "goto 0")), (opening.clone(), 0));
    assert_eq!(game(interrupt_with(engine, "play a1")), (opening, 1));
    assert_eq!(game(interrupt_with(engine, "play b1")), (json!(["a1", "b1"]), 2));
    assert_eq!(game(interrupt_with(engine, "undo")), (json!(["a1"]), 1));

    let record = json!("[Size \"10\"]\n[Dark \"Ana #1\"]\n\n1. e5 f5 {a comment} 2. c5-e5 *\n");
    let moves = json!(["e5", "f5", "c5-e5"]);
    let state = interrupt_with(engine, &format!("setrecord {record}"));
    assert_eq!((&state["tags"], &state["last_captures"]), (&json!({"Dark": "Ana #1"}), &json!(["d5"])));
    interrupt_with(engine, "goto 1");
    interrupt_with(engine, "save game.pgn");
    let saved = std::fs::read_to_string(engine.folder().join("game.pgn")).unwrap();
    assert!(saved.contains("1. e5 f5 {a comment} 2. c5-e5 *"), "{saved}");
    assert_eq!(ask_json(engine, "getrecord"), saved);

    let edited = "xo.o./...../xo... x";
    let state = interrupt_with(engine, &format!("setboard {edited}"));
    assert_eq!((&state["start"], &state["tags"]), (&json!(edited), &json!({})));
    assert_eq!(game(interrupt_with(engine, "load game.pgn")), (moves, 3));

    interrupt_with(engine, "time_increment 20.5");
    interrupt_with(engine, "time_settings 0.25 0 0");
    let state = interrupt_with(engine, "time_left dark 0.125 0");
    let clock = |seconds| json!({"seconds": seconds, "moves": 0});
    assert_eq!(state["clocks"], json!({"dark": clock(0.125), "light": clock(0.25), "increment": 20.5}));
    let state = interrupt_with(engine, "genmove");
    assert!((20.5..20.75).contains(&state["clocks"]["light"]["seconds"].as_f64().unwrap()), "{state}");
    let state = interrupt_with(engine, "resign time");
    assert_eq!(state["result"], json!({"winner": "light", "termination": "time"}));
}

#[test]
fn state_has_all_that_is_drawn() {
    let engine = &mut Konane::start(&FLAGS);
    engine.ok("setboard xo.o./...../xo... x");
    let wanted = json!({
        "fen": "xo.o./...../xo... x", "turn": "dark", "winner": null,
        "legal": ["a1-c1", "a3-c3", "a3-c3-e3"],
        "captures": {"a1-c1": ["b1"], "a3-c3": ["b3"], "a3-c3-e3": ["b3", "d3"]},
        "move_counts": {"dark": 3, "light": 0},
        "start": "xo.o./...../xo... x", "moves": [], "ply": 0, "last_captures": [], "result": null,
        "clocks": {"dark": null, "light": null, "increment": 0.0}, "tags": {},
    });
    assert_eq!(ask_json(engine, "state"), wanted);
    engine.ok("play a1-c1");
    assert_eq!(ask_json(engine, "state")["winner"], "dark");
    assert_eq!(engine.ask("resign"), "? illegal move: the game is over: dark has won");
    engine.ok("goto 0");
    let state = ask_json(engine, "state");
    assert_eq!(state["winner"], Value::Null);
    assert_eq!(state["result"], json!({"winner": "dark", "termination": "normal"}));
    assert_eq!(engine.ask("goto 2"), "? cannot go there: the game has no ply 2, as it ends at 1");
}

#[test]
fn a_resignation_and_tags_go_out_and_come_back() {
    let engine = &mut Konane::start(&FLAGS);
    let name = json!("Kō \"#1\"\n\u{202e}");
    for command in ["play c3", "play d3", &format!("settag Light {name}"), "resign light", "goto 1"] {
        engine.ok(command);
    }
    let record = engine.ok("getrecord");
    assert!(record.is_ascii(), "{record}");
    engine.ok("play c4");
    assert_eq!(ask_json(engine, "state")["result"], Value::Null);
    engine.ok(&format!("setrecord {record}"));
    let state = ask_json(engine, "state");
    assert_eq!(state["result"], json!({"winner": "dark", "termination": "resignation"}));
    assert_eq!((&state["tags"]["Light"], &state["ply"]), (&name, &json!(2)));
    for bad in ["settag Result 1-0", "setrecord \"1. c3", "setrecord c3 c3", &format!("setrecord {record} 2")]
    {
        assert!(engine.ask(bad).starts_with('?'), "{bad}");
        assert_eq!(ask_json(engine, "state"), state);
    }
}

#[test]
fn an_opening_rule_must_fit_the_moves_that_lie_ahead() {
    let engine = &mut Konane::start(&FLAGS);
    for command in ["play a1", "play b1", "goto 0", "setoption Opening centre", "goto 2"] {
        engine.ok(command);
    }
    assert!(engine.ok("getrecord").contains("standard"));
}

#[test]
fn every_option_can_be_listed_read_and_set_back() {
    let engine = &mut Konane::start(&FLAGS);
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/src/eval/weights/play-8x8.weights");
    std::fs::copy(weights, engine.folder().join("a # b")).unwrap();
    engine.ok("setoption Weights \"a # b\"");
    let options = ask_json(engine, "options");
    let hash =
        json!({"name": "Hash", "type": "spin", "value": "8", "default": "64", "min": "1", "max": "16777216"});
    assert!(options.as_array().unwrap().contains(&hash), "{options}");
    for option in options.as_array().unwrap() {
        let name = option["name"].as_str().unwrap();
        let value = engine.ok(&format!("getoption {name}"));
        assert_eq!(value.trim_matches('"'), option["value"]);
        engine.ok(&format!("setoption {name} {value}"));
    }
    assert_eq!(ask_json(engine, "options"), options);
    assert_eq!(engine.ask("getoption Thread"), "? unknown option: 'Thread' (did you mean Threads?)");
}

#[test]
fn a_live_analysis_ends_with_the_input_and_is_empty_in_a_finished_game() {
    let output = script(&FLAGS, "newgame 12\n1 analyze-live\n");
    assert!(replies(&output)[1].starts_with("=1\ninfo move "), "{output}");
    assert_eq!(script(&FLAGS, "setboard x. o\nanalyze-live\nwinner"), "=\n\n=\n\n= dark\n\n");
}

#[test]
fn proven_moves_are_ranked_and_played_out() {
    let engine = &mut Konane::start(&["--threads", "1"]);
    engine.ok("setrecord a1 b1 a3-a1");
    engine.send("analyze-live all");
    let is_whole =
        |line: &String| line.contains(" proven ") && played_out(line).position().winner().is_some();
    let mut update = Vec::new();
    while update.is_empty() || !update.iter().all(|line| is_whole(line) || line.contains(" mate ")) {
        let first = std::iter::repeat_with(|| engine.line()).find(|line| line.contains(" rank 1 ")).unwrap();
        let count = after(&first, "of")[0].parse().unwrap();
        update = std::iter::once(first).chain(std::iter::repeat_with(|| engine.line())).take(count).collect();
    }
    let proven = update.iter().filter(|line| line.contains(" proven "));
    let mut ranks = Vec::new();
    for line in proven {
        let (wins, game) = (line.contains(" proven win "), played_out(line));
        assert_eq!(game.position().winner() == Some(game.start().turn()), wins, "{line}");
        ranks.push((wins, after(line, "estimate")[0].parse::<i32>().unwrap()));
    }
    assert!(
        ranks.is_sorted_by(|a, b| a >= b) && ranks.windows(2).any(|pair| pair[0].1 != pair[1].1),
        "{update:?}"
    );
}

#[test]
fn one_line_shows_the_best_win_and_not_the_first_to_be_proven() {
    let answer = |command: &str| {
        let record = "c3 d3 a3-c3 f3-d3-b3 e1-e3 d5-d3 e3-c3 f5-d5 b4-d4 f1-f3";
        let flags = ["--threads", "1", "--own-book", "false"];
        replies(&script(&flags, format!("setrecord {record}\n{command}")))[1].to_owned()
    };
    for command in ["analyze 1", "analyze all"] {
        assert_eq!(after(&answer(command), "move")[0], "c1-e1");
    }
    assert!(answer("hint").contains("a1-a3"), "a search for a move stops at its first proven win");
}

#[test]
fn a_loaded_forfeit_is_withdrawn_for_good_with_its_tags() {
    let engine = &mut Konane::start(&FLAGS);
    let record = r#"setrecord "[Size \"6\"] [Winner \"A\"] [Reason \"it crashed\"] 1. c3 d3 1-0""#;
    for (commands, result) in [("undo|play d3", "*"), ("play a3-c3|undo", "*"), ("resign dark", "0-1")] {
        engine.ok(record);
        commands.split('|').for_each(|command| drop(engine.ok(command)));
        let text = engine.ok("getrecord");
        assert!(text.contains(&format!("c3 d3 {result}")), "{text}");
        assert!(!text.contains("Winner") && !text.contains("Reason"), "{text}");
    }
}
