//! What the tests of the tools share.

use konane::rules::{Game, Position};
use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn scale() -> u32 {
    std::env::var("KONANE_TEST_SCALE").map_or(1, |text| text.parse().unwrap())
}

/// A seeded run of `cases` cases, times `KONANE_TEST_SCALE`.
pub fn config(cases: u32) -> Config {
    Config {
        cases: cases * scale(),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Random moves until the game is over or has `plies` of them.
pub fn random_game(start: Position, plies: usize, seed: u64) -> Game {
    let (mut game, mut rng) = (Game::new(start), Xoshiro256PlusPlus::seed_from_u64(seed));
    for _ in 0..plies {
        let Some(&chosen) = game.position().legal_moves().choose(&mut rng) else { break };
        game.play(&chosen.into()).unwrap();
    }
    game
}

pub fn full_board(size: &str) -> Position {
    Position::start(size.parse().unwrap(), Default::default(), Default::default())
}
