//! What only `konane solve` asks of the engine: jobs for other machines, and strategies for proof files.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::solving::{Observer, Task};
use super::tables::Workload;
use super::{Engine, Limits, ResourceError, Stop};
use crate::rules::bitboard::with_words;
use crate::rules::cpu::{Cpu, Portable};
use crate::rules::grid::State;
use crate::rules::{Move, Position};
use crate::solve::{Breadth, Contradiction, Estimator, Extent, FactStore, Prover, Strategy};

struct SpellOut {
    winning_move: Option<Move>,
    extent: Extent,
    so_far: AtomicUsize,
}

impl Task for SpellOut {
    type Output = Result<Strategy, Contradiction>;

    fn run<const N: usize, C: Cpu>(&self, prover: &Prover<N, C>, root: &Position) -> Self::Output {
        prover.strategy(root, self.winning_move, self.extent, |count| self.so_far.store(count, Relaxed))
    }

    fn share_done<const N: usize, C: Cpu>(&self, _: &Estimator<N, C>, _: State<N>) -> Option<f64> {
        match self.extent {
            Extent::Lines(most) | Extent::Book(most) => Some(self.so_far.load(Relaxed) as f64 / most as f64),
            Extent::Natural => None,
        }
    }
}

impl Engine {
    /// The winner's strategy from the current position, where the mover wins by `winning_move` or else loses.
    pub fn strategy(
        &mut self,
        winning_move: Option<Move>,
        extent: Extent,
        time: Option<Duration>,
        stop: &Stop,
        observer: &dyn Observer,
    ) -> Result<Result<Strategy, Contradiction>, ResourceError> {
        let task = SpellOut { winning_move, extent, so_far: 0.into() };
        Ok(self
            .run_prover(
                &task,
                Workload::Unbounded,
                Limits { time, ..Limits::default() },
                stop,
                Some(observer),
            )?
            .0)
    }

    /// Unproven positions `plies` ahead that can be solved apart. Once the store has their results, the
    /// current position's follows. They lie past the opening, even if that is further ahead.
    /// The work grows exponentially with `plies`.
    pub fn split(
        &mut self,
        store: &FactStore,
        plies: u32,
        breadth: Breadth,
    ) -> Result<Vec<Position>, ResourceError> {
        let root = self.game.position();
        let resources = self.resources.acquire(&self.options, root.size(), Workload::Nodes(0))?;
        Ok(with_words!(root.size(), N => {
            let (grid, state) = root.unpack::<N>();
            let jobs = resources.with_estimator(Portable, &grid, Some(store), |estimator| {
                estimator.jobs(state, plies, breadth)
            });
            jobs.into_iter().map(|job| root.with_state(job)).collect()
        }))
    }
}
