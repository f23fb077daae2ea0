//! Exact proofs.

use std::time::Duration;

use crate::parallel::Watch;
use crate::rules::grid::{Grid, State};
use crate::rules::{Colour, Move};

/// What the solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The winner with best play, or `None` if the proof was cut short.
    pub winner: Option<Colour>,
    /// A winning move, if the side to move wins.
    pub winning_move: Option<Move>,
    /// The positions entered.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
}

/// A winning move or none, or `None` if the watch expired.
pub fn winning_move<const N: usize>(grid: &Grid<N>, state: State<N>, watch: &Watch) -> Option<Option<Move>> {
    watch.add_nodes(1);
    let mut steps = grid.steps(state);
    steps.sort_by_cached_key(|&step| grid.count_jumps(grid.play(state, step)));
    for step in steps {
        if watch.expired() {
            return None;
        }
        if winning_move(grid, grid.play(state, step), watch)?.is_none() {
            return Some(Some(grid.to_move(state, step)));
        }
    }
    Some(None)
}
