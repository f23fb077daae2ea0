//! Whole games, driven the way that real clients drive them.

use konane::rules::Colour;

use crate::process::Konane;
use crate::{new_game, play};

/// What both of GoGui's programs ask of a new process.
fn gogui_process(size: &str) -> Konane {
    let mut engine = Konane::start(&["--size", size, "--hash", "1"]);
    assert_eq!((engine.ok("name"), engine.ok("protocol_version")), ("konane".into(), "2".into()));
    assert!(engine.ok("list_commands").lines().any(|name| name == "gogui-interrupt"));
    engine.ok("gogui-interrupt");
    engine.ok("setdepth 2");
    engine
}

/// One process plays, and another is told the whole game again after every click and asked about the rules.
#[test]
fn gogui_plays_a_person_against_the_engine() {
    for (size, side) in [("6", "6"), ("10x3", "10"), ("4x5", "5")] {
        let (mut player, mut rules, mut clicks) =
            (gogui_process(size), gogui_process(size), Vec::<String>::new());
        assert_eq!(
            (rules.ok("gogui-rules_game_id"), rules.ok("gogui-rules_board_size")),
            ("Konane".into(), side.into())
        );
        [&format!("boardsize {side}"), "clear_board", "komi 6.5"]
            .iter()
            .for_each(|line| drop(player.ok(line)));
        loop {
            rules.ok("clear_board");
            clicks.iter().for_each(|click| drop(rules.ok(click)));
            // The last click comes twice.
            assert!(clicks.last().is_none_or(|last| rules.ask(last).starts_with("? illegal move")));
            assert_eq!(rules.ok("gogui-rules_board"), player.ok("gogui-rules_board"));
            let (clickable, marks) = (rules.ok("gogui-rules_legal_moves"), rules.ok("gogui-rules_board_gfx"));
            let Some(first) = clickable.split_terminator(' ').next() else { break };
            let (colour, point) = if rules.ok("gogui-rules_side_to_move") == "black" {
                let point = marks
                    .strip_prefix("COLOR #40c040 ")
                    .map_or(first, |green| green.split_whitespace().next().unwrap());
                player.ok(&format!("play B {point}"));
                ("B", point.to_owned())
            } else {
                ("W", player.ok("genmove w"))
            };
            assert!(clickable.split(' ').any(|allowed| allowed == point), "{point} is not in {clickable}");
            clicks.push(format!("play {colour} {point}"));
        }
        assert!(clicks.len() > 6 && rules.ok("gogui-rules_final_result").contains(" wins"));
        clicks.iter().for_each(|_| drop(player.ok("undo")));
        assert_eq!(player.ok("getboard"), new_game(size).position().to_string());
        assert!(player.ask("undo").starts_with("? cannot undo"));
    }
}

/// The colours alternate strictly, and two passes in a row would end the game.
#[test]
fn twogtp_plays_two_engines_before_a_referee() {
    let mut engines = [(); 3].map(|()| gogui_process("6"));
    for line in ["boardsize 10", "clear_board", "komi 6.5", "time_settings 60 5 2"] {
        engines.iter_mut().for_each(|engine| drop(engine.ok(line)));
    }
    let mut last = String::new();
    for (mover, colour) in [(0, "b"), (1, "w")].into_iter().cycle() {
        let point = engines[mover].ok(&format!("genmove {colour}"));
        if point == "resign" {
            assert_eq!(engines[2].ok("final_score"), ["W+1", "B+1"][mover]);
            break;
        }
        assert_ne!((last.as_str(), point.as_str()), ("pass", "pass"));
        for other in [1 - mover, 2] {
            engines[other].ok(&format!("play {}", format!("{colour} {point}").to_uppercase()));
        }
        last = point;
    }
    let [dark, light, referee] = engines.map(|mut engine| engine.ok("getboard"));
    assert!(dark == referee && light == referee);
}

fn query(engine: &mut Konane, question: &str) -> String {
    engine.send(format!("query {question}"));
    engine.line().strip_prefix("response ").unwrap().to_owned()
}

/// It knows no rules, wraps every opening in `position fen`, and adds its own list of moves.
#[test]
fn cutegames_asks_whose_turn_it_is() {
    let mut engine = Konane::ugi(&["--size", "8"]);
    engine.send(
        "setoption name threads value 1\nsetoption name ownbook value false\nsetoption name hash value 2",
    );
    engine.send("setoption name debug value false\nisready");
    assert_eq!(engine.until("readyok").len(), 2);
    for (opening, size, played) in
        [("startpos moves d4 d5", "8", "d4 d5"), ("oxox/xoxo/o..x/xoxo x", "4", "b2 c2")]
    {
        let (mut game, mut line) = (new_game(size), format!("position fen {opening}"));
        played.split(' ').for_each(|text| play(&mut game, text));
        engine.send(format!("uginewgame\n{line}"));
        line += " moves";
        while query(&mut engine, "gameover") == "false" {
            assert_eq!(query(&mut engine, "p1turn"), (game.position().turn() == Colour::Dark).to_string());
            engine.send("isready");
            assert_eq!(engine.line(), "readyok");
            engine.send("go p1time 30 p2time 30 p1inc 1 p2inc 1");
            let best = engine.best_move();
            play(&mut game, &best);
            line += &format!(" {best}");
            engine.send(&line);
        }
        let result = if game.position().winner().unwrap() == Colour::Dark { "p1win" } else { "p2win" };
        assert_eq!(query(&mut engine, "result"), result);
    }
}

/// It passes a flag for another game, extends the position move by move, and never starts a new game.
#[test]
fn cutergames_sends_only_the_new_moves() {
    let mut engine = Konane::ugi(&["--game", "ataxx"]);
    for _ in 0..2 {
        let mut game = new_game("6");
        engine.send("position startpos");
        while query(&mut engine, "gameover") == "false" {
            engine.send("go movetime 1");
            let best = engine.best_move();
            play(&mut game, &best);
            engine.send(format!("moves {best}"));
        }
        assert!(game.position().winner().is_some());
    }
}
