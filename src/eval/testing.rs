//! Weights for tests.

use std::array::from_fn;
use std::sync::{Arc, LazyLock};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::margins::Margins;
use super::network::NetworkWeights;
use super::network::layers::{Head, Row};
use super::network::layout::Tables;
use super::scope::{Goal, Scale, Scope};
use super::weights::Weights;

/// A network for every board that knows nothing. Its sums often saturate, which trained ones seldom do.
pub fn random_network() -> Arc<Weights> {
    static NETWORK: LazyLock<Arc<Weights>> = LazyLock::new(|| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let scope = Scope { goal: Goal::Play, boards: ["1", "25"].map(|size| size.parse().unwrap()) };
        let rows = (0..Tables::of(scope).rows())
            .map(|_| Row(from_fn(|_| from_fn(|_| rng.random_range(-50..=50)))))
            .collect();
        let weights = from_fn(|_| from_fn(|_| from_fn(|_| from_fn(|_| rng.random_range(-60..=60)))));
        let head = Box::new(Head { weights, biases: from_fn(|_| rng.random_range(0..1 << 17)) });
        let margins =
            Margins { leaf_slack: 30, slack: 20, cutoff_slack: 40, history: 20, ..Margins::PATTERNS };
        Arc::new(Weights::Network(NetworkWeights { scope, margins, scale: Scale::LogOdds, head, rows }))
    });
    Arc::clone(&NETWORK)
}
