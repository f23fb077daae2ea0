//! The engine's exact proofs.

use std::time::Duration;

use super::tables::Workload;
use super::{Engine, Limits, ResourceError};
use crate::parallel::{Budget, SearchControl, SearchHandle, Stop};
use crate::platform::Instant;
use crate::rules::bitboard::with_words;
use crate::rules::cpu::{Cpu, Portable, with_cpu};
use crate::rules::grid::{Grid, State};
use crate::rules::{Colour, Move, Position};
use crate::solve::{Estimator, Event, FactStore, Outcome, Prover, ResultLine, Solution};

/// Gives a proof its facts, and follows it. It is called from any thread.
pub trait Observer: Sync {
    /// The facts of the current position's board.
    fn store(&self) -> &FactStore;

    /// A large part is done, or has been started.
    fn found(&self, line: &ResultLine);

    /// Called every few microseconds. `share_done` takes milliseconds.
    fn poll(&self, nodes: u64, share_done: &dyn Fn() -> Option<f64>);
}

/// Work for a prover of any width and instructions.
pub(super) trait Task: Sync {
    type Output: Send;

    fn run<const N: usize, C: Cpu>(&self, prover: &Prover<N, C>, root: &Position) -> Self::Output;

    fn share_done<const N: usize, C: Cpu>(&self, estimator: &Estimator<N, C>, root: State<N>) -> Option<f64>;
}

/// Finds the winner, and the winning move if that is the mover.
struct Solve;

impl Task for Solve {
    type Output = (Option<Colour>, Option<Move>);

    fn run<const N: usize, C: Cpu>(&self, prover: &Prover<N, C>, root: &Position) -> Self::Output {
        let (grid, state) = root.unpack::<N>();
        match prover.solve(state) {
            Outcome::Win(mv) => (Some(root.turn()), Some(grid.to_move(state, mv))),
            Outcome::Loss => (Some(!root.turn()), None),
            Outcome::Interrupted => (None, None),
        }
    }

    fn share_done<const N: usize, C: Cpu>(&self, estimator: &Estimator<N, C>, root: State<N>) -> Option<f64> {
        Some(estimator.share_done(root))
    }
}

impl Engine {
    /// Proves who wins with best play, unless `time` runs out or `stop` is raised first.
    pub fn solve(&mut self, time: Option<Duration>, stop: &Stop) -> Result<Solution, ResourceError> {
        self.solve_observed(time, stop, None)
    }

    /// As [`Engine::solve`], within the time and the nodes of `limits`.
    pub(crate) fn solve_within(&mut self, limits: &Limits, stop: &Stop) -> Result<Solution, ResourceError> {
        self.solve_limited(*limits, stop, None)
    }

    pub fn solve_observed(
        &mut self,
        time: Option<Duration>,
        stop: &Stop,
        observer: Option<&dyn Observer>,
    ) -> Result<Solution, ResourceError> {
        self.solve_limited(Limits { time, ..Limits::default() }, stop, observer)
    }

    fn solve_limited(
        &mut self,
        mut limits: Limits,
        stop: &Stop,
        observer: Option<&dyn Observer>,
    ) -> Result<Solution, ResourceError> {
        let started = Instant::now();
        let workload =
            Workload::Nodes(limits.nodes.map_or_else(|| self.expected_nodes(u32::MAX.into()), Ok)?);
        limits.time = limits.time.map(|time| time.saturating_sub(started.elapsed()));
        let ((winner, winning_move), nodes) = self.run_prover(&Solve, workload, limits, stop, observer)?;
        log::debug!("solved {} in {nodes} nodes: {winner:?}", self.game.position());
        Ok(Solution { winner, winning_move, nodes, time: started.elapsed() })
    }

    /// Returns the task's output, and the nodes that it took.
    pub(super) fn run_prover<T: Task>(
        &mut self,
        task: &T,
        workload: Workload,
        limits: Limits,
        stop: &Stop,
        observer: Option<&dyn Observer>,
    ) -> Result<(T::Output, u64), ResourceError> {
        let (started, handle, root) = (Instant::now(), SearchHandle::new(stop), self.game.position());
        self.resources.age();
        let resources = self.resources.acquire(&self.options, root.size(), workload)?;
        Ok(with_words!(root.size(), N => with_cpu!(self.tier, cpu => {
            let (grid, state) = root.unpack::<N>();
            let listener = |state, event| {
                observer.inspect(|observer| observer.found(&line(root, &grid, state, event, observer.store())));
            };
            resources.with_estimator(cpu, &grid, observer.map(Observer::store), |estimator| {
                let on_poll = |nodes| {
                    observer.inspect(|observer| observer.poll(nodes, &|| task.share_done(&estimator, state)));
                };
                let budget = Budget { soft: None, hard: limits.time };
                let control = &SearchControl::new(&handle, started, budget, limits.nodes).with_poll_listener(&on_poll);
                let prover = Prover::new(estimator, control, resources.threads.count(), &listener);
                (resources.threads.install(|| task.run(&prover, root)), control.nodes())
            })
        })))
    }

    /// A guess at the nodes that [`Engine::solve`] would take. It can be out by a factor of ten, and by more
    /// on large boards. One that is far above `ceiling` is rougher and quicker.
    pub fn expected_nodes(&mut self, ceiling: u64) -> Result<u64, ResourceError> {
        let root = self.game.position();
        let resources = self.resources.acquire(&self.options, root.size(), Workload::Nodes(0))?;
        Ok(with_words!(root.size(), N => {
            let (grid, state) = root.unpack::<N>();
            resources.with_estimator(Portable, &grid, None, |estimator| estimator.nodes(state, ceiling))
        }))
    }
}

fn line<const N: usize>(
    root: &Position,
    grid: &Grid<N>,
    state: State<N>,
    event: Event,
    store: &FactStore,
) -> ResultLine {
    let (position, source) = (root.with_state(state), store.source());
    match event {
        Event::Trying(mv) => ResultLine::trying(position, grid.to_move(state, mv)),
        Event::Won(mv) => {
            ResultLine::solved(position, position.turn(), Some(grid.to_move(state, mv)), source)
        }
        Event::Lost => ResultLine::solved(position, !position.turn(), None, source),
    }
}
