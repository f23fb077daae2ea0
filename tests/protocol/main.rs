//! The protocols, tested from outside: through the pipes of a real `konane` process.

mod clients;
mod command_line;
mod course;
mod files;
mod gui;
mod hunts;
mod input;
mod manual;
mod native;
mod pitfalls;
mod pondering;
mod process;
#[path = "../seeded/mod.rs"]
mod seeded;
mod soak;
mod transcript;
mod ugi;

use konane::rules::{DarkCorner, Game, Opening, Position};

/// A new game, for a test to referee with.
fn new_game(size: &str) -> Game {
    Game::new(Position::start(size.parse().unwrap(), DarkCorner::BottomLeft, Opening::Standard))
}

/// Plays a move that the engine gave, which must be legal and written with every landing.
#[track_caller]
fn play(game: &mut Game, text: &str) {
    let played = text.parse().ok().and_then(|path| game.play(&path).ok());
    assert_eq!(played.map(|legal| legal.to_string()).as_deref(), Some(text), "in {}", game.position());
}

/// The command that sets up `game` in UGI.
fn position_command(game: &Game) -> String {
    game.moves().iter().fold(format!("position fen {} moves", game.start()), |text, m| format!("{text} {m}"))
}
