use std::time::Instant;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::engine::{Engine, Options, Stop};
use crate::eval::Model;
use crate::eval::scope::Goal;
use crate::eval::weights::Weights;
use crate::parallel::table::{EntryKind, zeroed_words};
use crate::parallel::{Budget, SearchControl, SearchHandle, SplitPoint};
use crate::rules::cpu::Portable;
use crate::rules::testing::play_randomly;
use crate::rules::{Game, Position};

#[test]
fn with_enough_nodes_the_advice_is_nearly_always_right() {
    let (options, mut rng) =
        (Options { threads: 1, ..Options::default() }, Xoshiro256PlusPlus::seed_from_u64(1));
    let (start, mut engine) = (options.start_position(), Engine::new(options));
    let model = Model::new(Weights::choose(None, start.size(), Goal::Play), start.size());
    let evaluator = &Evaluator::new(Portable, start.unpack::<1>().0, &model.weights, &model.layout);
    let words = zeroed_words(1 << 16);
    let guide = StrongGuide {
        evaluator,
        table: Table::new(&words, 0, EntryKind::Search),
        forecasts: &Forecasts::small(),
    };
    let handle = SearchHandle::default();
    let control = &SearchControl::new(&handle, Instant::now(), Budget::default(), None);
    let mut mover_wins = |position: Position| {
        *engine.game_mut() = Game::new(position);
        engine.solve(None, &Stop::new()).unwrap().winner == Some(position.turn())
    };
    let is_right = |_: &usize| {
        let position = play_randomly(start, 10, &mut rng);
        let (grid, state) = position.unpack::<1>();
        let (moves, split) = (&grid.children(Portable, state), &SplitPoint::default());
        match guide.advise(Question { state, moves, nodes: 1_000_000, control, split }).unwrap() {
            Advice::Try(index) => !mover_wins(position.with_state(grid.play(state, moves[index].mv))),
            Advice::ExpectLoss => !mover_wins(position),
        }
    };
    let right = (0..100).filter(is_right).count();
    assert!(right >= 95, "{right} of 100");
}
