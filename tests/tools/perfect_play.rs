//! On 6×6 `strong` never lets a win go. A limit in nodes stands for 100 ms, as a test cannot rely on a clock.

use konane::engine::{Engine, Limits, Options, Score, Stop};
use konane::rules::{Colour, Position};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::SplitMix64;

use crate::support::{full_board, random_game, scale};

fn engine() -> Engine {
    let mut options = Options::default();
    (options.threads, options.hash) = (1, 4);
    Engine::new(options)
}

fn winner(judge: &mut Engine, position: Position) -> Colour {
    judge.set_position(position);
    judge.solve(None, &Stop::new()).unwrap().winner.unwrap()
}

/// The position after the engine's move, which must be a proven win.
fn after_winning_move(player: &mut Engine, position: Position) -> Position {
    player.set_position(position);
    let report = player.choose(&Limits::default().with_nodes(500_000), &Stop::new(), |_| {}).unwrap();
    assert!(matches!(report.lines[0].score, Score::Win(_)), "{position}: {report:?}");
    position.after(report.lines[0].moves[0])
}

#[test]
fn a_thousand_won_positions_from_all_phases_stay_won() {
    let (mut player, mut judge) = (engine(), engine());
    let positions = (0..).map(|seed| *random_game(full_board("6"), 1 + seed as usize % 20, seed).position());
    let mut won = 0;
    for position in positions {
        if winner(&mut judge, position) == position.turn() {
            player.new_game();
            assert_eq!(winner(&mut judge, after_winning_move(&mut player, position)), position.turn());
            won += 1;
        }
        if won == 1000 * scale() {
            break;
        }
    }
}

#[test]
fn light_wins_every_game_from_the_start() {
    let (mut player, mut rng) = (engine(), SplitMix64::seed_from_u64(1));
    for _ in 0..50 * scale() {
        player.new_game();
        let mut position = full_board("6");
        while let Some(&dark) = position.legal_moves().choose(&mut rng) {
            position = after_winning_move(&mut player, position.after(dark));
        }
        assert_eq!(position.winner(), Some(Colour::Light));
    }
}
