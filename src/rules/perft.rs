//! Counts move sequences, to check and to time the move generator.

use super::Position;
use super::batch::{self, Batch};
use super::bitboard::with_words;
use super::cpu::{Cpu, Tier, with_cpu};
use super::grid::{Grid, State};

/// How many positions are gathered before their moves are counted.
const GATHER: usize = 512;

impl Position {
    /// The number of move sequences `depth` plies long, counted on one thread.
    pub fn perft(&self, depth: u32) -> u64 {
        self.perft_until(depth, &|| false).unwrap_or_default()
    }

    /// As [`Position::perft`], but gives up with `None` soon after `stopped` returns true.
    pub(crate) fn perft_until(&self, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
        count(Tier::detect(), self, depth, stopped)
    }
}

pub fn count(tier: Tier, position: &Position, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
    with_words!(position.size(), N => with_cpu!(tier, cpu => {
        let (grid, state) = position.unpack::<N>();
        let (parents, leaves) = (Batch::new(Batch::<N>::MAX_CHILDREN), Batch::new(GATHER + Batch::<N>::MAX_CHILDREN));
        Counter { cpu, grid, parents, leaves, stopped }.count(state, depth)
    }))
}

struct Counter<'a, const N: usize, C> {
    cpu: C,
    grid: Grid<N>,
    parents: Batch<N>,
    leaves: Batch<N>,
    stopped: &'a dyn Fn() -> bool,
}

impl<const N: usize, C: Cpu> Counter<'_, N, C> {
    fn count(&mut self, state: State<N>, depth: u32) -> Option<u64> {
        match depth {
            0 => Some(1),
            // Every move takes a stone.
            _ if depth > state.stones.count() => Some(0),
            3 if !self.grid.in_opening(state.stones) => Some(self.cpu.run(
                #[inline(always)]
                || self.last_three_plies(state),
            )),
            4.. if (self.stopped)() => None,
            _ => {
                let moves = self.grid.moves(state);
                moves.iter().map(|&mv| self.count(self.grid.play(state, mv), depth - 1)).sum()
            }
        }
    }

    /// Lists the positions two plies on, and counts their moves without making them.
    #[inline(always)]
    fn last_three_plies(&mut self, state: State<N>) -> u64 {
        let (mut totals, mut next) = ([0; batch::LANES], 0);
        self.parents.clear();
        self.parents.push_children(&self.grid, state);
        let parents = self.parents.positions();
        while next < parents.len() {
            self.leaves.clear();
            while next < parents.len() && self.leaves.positions().len() < GATHER {
                self.leaves.push_children(&self.grid, State { stones: parents[next], side: state.side ^ 1 });
                next += 1;
            }
            // A full board has no jumps.
            self.leaves.pad(self.grid.all);
            for group in self.leaves.groups() {
                let counts = batch::count_jumps(self.cpu, &self.grid, group, state.side);
                totals = std::array::from_fn(|lane| totals[lane] + counts[lane]);
            }
        }
        totals.iter().sum()
    }
}
