//! The size and the seed of every property test, in the library and outside it.

use proptest::test_runner::{Config, RngSeed};

/// `KONANE_TEST_SCALE` multiplies the number of random cases.
pub fn scale() -> u32 {
    std::env::var("KONANE_TEST_SCALE").map_or(1, |text| text.parse().expect("KONANE_TEST_SCALE is a number"))
}

/// A run of `cases` cases, times the scale. `PROPTEST_RNG_SEED` picks other ones.
pub fn config(cases: u32) -> Config {
    let (cases, given) = (cases * scale(), Config::default().rng_seed);
    Config {
        cases,
        rng_seed: if given == RngSeed::Random { RngSeed::Fixed(1) } else { given },
        failure_persistence: None,
        max_shrink_iters: 300,
        // The usual limit is a fixed number, which a scaled run would reach.
        max_global_rejects: 10 * cases,
        ..Config::default()
    }
}
