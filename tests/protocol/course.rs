//! `konane course`.

use std::fs;
use std::process::Output;

use konane::rules::{DarkCorner, Game, Opening, Position};
use tempfile::TempDir;

use crate::input::variants;
use crate::process::{Konane, run_in};

pub fn full_board() -> String {
    "BWBWBWBW\nWBWBWBWB\n".repeat(4)
}

pub fn run(board: impl AsRef<[u8]>, arguments: &str, input: impl Into<Vec<u8>>) -> Output {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("board"), board).unwrap();
    let arguments = format!("course --style classic --hash 1 --depth 2 board {arguments}");
    run_in(folder.path(), &arguments.split(' ').collect::<Vec<_>>(), input)
}

#[test]
fn two_agents_play_a_whole_game() {
    let folder = TempDir::new().unwrap();
    let mut game = Game::new(Position::start("8".parse().unwrap(), DarkCorner::TopLeft, Opening::Centre));
    let (mut agents, mut last) = (Vec::<Konane>::new(), String::new());
    while game.position().winner().is_none() {
        let turn = game.moves().len() % 2;
        if let Some(agent) = agents.get_mut(turn) {
            agent.send(&last);
        } else {
            let (fen, path) = (game.position().to_string(), folder.path().join(turn.to_string()));
            let rows = fen[..fen.len() - 2].replace('/', "\n").replace('x', "B").replace('o', "W");
            fs::write(&path, rows.replace('.', "O")).unwrap();
            agents.push(Konane::start(&["course", "--time", "2", path.to_str().unwrap(), ["B", "W"][turn]]));
        }
        last = agents[turn].line();
        assert!(last == last.to_uppercase() && [2, 5].contains(&last.len()), "{last}");
        game.play(&last.parse().unwrap()).unwrap();
    }
    let mut loser = agents.remove(game.moves().len() % 2);
    loser.send(&last);
    assert_eq!(loser.wait(), ["You won"]);
    assert!(agents.remove(0).wait().is_empty());
}

#[test]
fn a_board_means_the_same_however_it_is_saved() {
    let board = full_board().replacen("WBWBWBWB\nBWBWBWBW\nWBWB", "WBWBWBWB\nBWBWBWBW\nWBWO", 1);
    let plain = run(&board, "W", "");
    assert!([&b"D4\n"[..], b"E5\n"].contains(&&plain.stdout[..]) && plain.status.success(), "{plain:?}");
    for variant in variants(&board).into_iter().chain([board.replace('B', " B ").into()]) {
        assert_eq!(run(&variant, "w", ""), plain, "{}", variant.escape_ascii());
    }
}

#[test]
fn a_board_gives_its_own_size_in_any_form() {
    for board in ["BWOW\nWBWB", "x o . o\n\no x o x\n", "xo.o/oxox x"] {
        assert_eq!(run(board, "B", "").stdout, b"A2-C2\n", "{board}");
    }
}

#[test]
fn a_wrong_board_is_refused_with_its_line() {
    let board = full_board();
    for (wrong, cause) in [
        (board[..63].to_owned(), "its board is 8x7, but --size is 8x8"),
        (board.repeat(4), "line 26: a board has at most 25 ranks"),
        (board.replacen("WB\n", "W\n", 1), "line 1: rank 7 has 7 squares, but the top rank has 8"),
        (board.replacen("WB\n", "WQ\n", 1), "line 2: 'WBWBWBWQ' is not a rank"),
        (board.clone() + "W", "it has light to move, and not dark"),
        (board.replacen("WB\n", "WW\n", 1), "line 1: the light stone on h7 does not fit"),
        ("\n".repeat(2 << 20), "it is larger than the limit of 1 MiB"),
    ] {
        let output = run(wrong, "B --size 8", "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.starts_with(&format!("error: cannot read 'board': {cause}")), "{message}");
        assert!(output.status.code() == Some(1) && output.stdout.is_empty());
    }
}

#[test]
fn a_wrong_move_is_reported_and_the_next_is_taken() {
    let output = run("BWOOOOBWOOOOOOBW", "B", "A1\n\nhello\np1 - n1\nYou won\n");
    assert_eq!(output.stdout, b"G1-I1\nA1-C1\n");
    let message = String::from_utf8_lossy(&output.stderr);
    let starts: Vec<_> = message.lines().map(|line| &line[..24]).collect();
    assert_eq!(starts, ["error in line 1: illegal", "error in line 3: 'hello'"]);
}
