//! Seeded random positions for the tests of the whole library.

#[path = "../../tests/seeded/mod.rs"]
mod seeded;

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub use self::seeded::config;
use super::cpu::Tier;
use super::{Colour, DarkCorner, Opening, Position, Size};

pub fn tiers() -> [Tier; 2] {
    [Tier::Portable, Tier::fastest()]
}

/// Any size, with extra weight on thin boards and on those at the edges of each bitboard width.
pub fn sizes() -> impl Strategy<Value = Size> {
    let edges =
        vec![(8, 8), (9, 7), (16, 4), (13, 5), (21, 3), (16, 8), (13, 10), (9, 14), (24, 16), (22, 18)];
    let sides = prop_oneof![
        (1..=8usize, 1..=8usize),
        (1..=25usize, 1..=2usize),
        (1..=25usize, 1..=25usize),
        proptest::sample::select(edges),
    ];
    (sides, any::<bool>())
        .prop_map(|((a, b), turned)| if turned { Size::new(b, a) } else { Size::new(a, b) }.unwrap())
}

/// A position from a random game, or with stones scattered as no game would leave them.
pub fn positions(sizes: impl Strategy<Value = Size>) -> impl Strategy<Value = Position> {
    (sizes, any::<u64>()).prop_map(|(size, seed)| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let corner = *[DarkCorner::BottomLeft, DarkCorner::TopLeft].choose(&mut rng).unwrap();
        let opening = *[Opening::Standard, Opening::Centre, Opening::Any].choose(&mut rng).unwrap();
        let start = Position::start(size, corner, opening);
        match rng.random_range(0..8) {
            0 => {
                let early = play_randomly(start, rng.random_range(0..3), &mut rng);
                if rng.random_ratio(1, 4) { early.with_opening(Opening::None) } else { early }
            }
            1 | 2 => scatter(start, &mut rng),
            _ => play_randomly(start, rng.random_range(0..=size.area() * 2 / 3), &mut rng),
        }
    })
}

/// The position after `plies` random moves, or at the end of the game if that comes first.
pub fn play_randomly(mut position: Position, plies: usize, rng: &mut Xoshiro256PlusPlus) -> Position {
    for _ in 0..plies {
        let Some(&chosen) = position.legal_moves().choose(rng) else { break };
        position = position.after(chosen);
    }
    position
}

/// Each colour gets a density of its own: few stones against many make the long chains.
fn scatter(full: Position, rng: &mut Xoshiro256PlusPlus) -> Position {
    let density: [f64; 2] = [rng.random_range(0.1..1.0), rng.random_range(0.1..1.0)];
    let kept = full.size().squares().filter(|square| rng.random_bool(density[square.parity()]));
    let stones: Vec<_> = kept.map(|square| (square, full.stone(square).unwrap())).collect();
    let turn = if rng.random() { Colour::Dark } else { Colour::Light };
    Position::new(full.size(), &stones, turn).unwrap().with_opening(full.opening())
}
