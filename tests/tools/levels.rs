//! The `Level` option, and the `random` style.

use konane::engine::{Engine, Limits, Options, Score, Stop, Style};
use konane::rules::{Game, Move, Position};
use proptest::prelude::*;

use crate::support::{config, full_board, random_game};

fn engine(level: u8, seed: u64) -> Engine {
    let mut options = Options::default();
    (options.level, options.seed, options.threads) = (level, seed, 1);
    Engine::new(options)
}

fn choice(engine: &mut Engine, position: &Position) -> Option<Move> {
    engine.set_position(*position);
    engine.choose(&Limits::default(), &Stop::new(), |_| {}).unwrap().best_move()
}

/// The first level plays dark.
fn game(size: &str, levels: [u8; 2], seed: u64) -> Game {
    let (mut game, mut engines) = (Game::new(full_board(size)), levels.map(|level| engine(level, seed)));
    while let Some(next) = choice(&mut engines[game.moves().len() % 2], game.position()) {
        game.play(&next.into()).unwrap();
    }
    game
}

#[test]
fn every_fifth_level_beats_the_fifth_before() {
    for (weaker, stronger) in [(1, 6), (6, 11), (11, 16)] {
        let is_won = |&seed: &u64| {
            let levels = if seed % 2 == 0 { [stronger, weaker] } else { [weaker, stronger] };
            game("8", levels, seed).moves().len() as u64 % 2 != seed % 2
        };
        assert!((0..20).filter(is_won).count() >= 15, "{stronger}");
    }
}

#[test]
fn the_seed_varies_a_game() {
    for level in [1, 10, 20] {
        assert!((1..6).any(|seed| game("6", [level; 2], seed) != game("6", [level; 2], 0)), "{level}");
    }
}

#[test]
fn the_random_style_is_uniform_over_seeds_and_over_positions_and_repeats() {
    let place = |position: &Position, seed| {
        let mut engine = engine(0, seed);
        engine.set_option("Style", "random").unwrap();
        let chosen = choice(&mut engine, position);
        assert_eq!(choice(&mut engine, position), chosen);
        position.legal_moves().into_iter().position(|legal| Some(legal) == chosen).unwrap()
    };
    let reached = (0..).map(|seed| *random_game(full_board("8"), 12, seed).position());
    let mut with_four_moves = reached.filter(|position| position.legal_moves().len() == 4);
    let (mut by_seed, mut by_position) = ([0; 4], [0; 4]);
    for seed in 0..800 {
        by_seed[place(&full_board("8"), seed)] += 1;
        by_position[place(&with_four_moves.next().unwrap(), 0)] += 1;
    }
    assert!(
        [by_seed, by_position].concat().iter().all(|count| (160..240).contains(count)),
        "{by_seed:?} {by_position:?}"
    );
}

#[test]
fn a_win_in_one_comes_before_the_other_wins_that_the_solver_has_proven() {
    for fen in ["oxoxox/x.x..o/oxo.ox/x.xo.o/o.ox.x/xoxoxo x", "oxox.x/x.x.../.xo.o./..x..o/....../x....o o"]
    {
        let position: Position = fen.parse().unwrap();
        for level in 15..=20 {
            let chosen = choice(&mut engine(level, 0), &position).unwrap();
            assert_eq!(position.after(chosen).winner(), Some(position.turn()), "level {level} in {fen}");
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_move_depends_only_on_the_position_the_level_and_the_seed(
        (width, height) in (1..=13u8, 1..=10u8),
        (plies, level, seed) in (0..40usize, 1..=18u8, any::<u64>()),
    ) {
        let position = *random_game(full_board(&format!("{width}x{height}")), plies, seed).position();
        let mut options = engine(level, seed).options().clone();
        (options.threads, options.hash, options.style) = (3, 1, Style::Classic);
        let mut other = Engine::new(options);
        other.set_position(position);
        other.analyse(&Limits::default().with_depth(3), 2, &Stop::new(), |_| {}).unwrap();
        let chosen = choice(&mut engine(level, seed), &position);
        prop_assert_eq!(chosen.is_some(), position.winner().is_none());
        prop_assert_eq!(chosen, choice(&mut other, &position));
    }

    #[test]
    fn every_level_takes_a_win_in_one(level in 1..=20u8, seed in any::<u64>()) {
        let game = random_game(full_board("6"), usize::MAX, seed);
        let (position, _) = game.history().last().unwrap();
        let mut engine = engine(level, seed);
        engine.set_position(*position);
        let report = engine.choose(&Limits::default(), &Stop::new(), |_| {}).unwrap();
        prop_assert_eq!(report.lines[0].score, Score::Win(Some(1)));
    }
}
