//! The engine's exact proofs.

use std::sync::Mutex;
use std::time::Duration;

use super::resources::Files;
use super::tables::Workload;
use super::{Engine, Limits, ResourceError};
use crate::parallel::{Budget, SearchControl, SearchHandle, Stop, lock};
use crate::platform::Instant;
use crate::rules::bitboard::with_words;
use crate::rules::cpu::{Cpu, Portable, with_cpu};
use crate::rules::{Move, Position};
use crate::solve::{
    Breadth, Contradiction, Estimator, Event, Extent, FactStore, Observer, Outcome, Prover, Solution,
    Strategy,
};

/// What a proof is given.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// Only the time and the nodes count.
    pub limits: Limits,
    pub stop: &'a Stop,
    pub observer: Option<&'a dyn Observer>,
}

impl<'a> Task<'a> {
    pub fn new(limits: Limits, stop: &'a Stop) -> Task<'a> {
        Task { limits, stop, observer: None }
    }
}

impl Engine {
    /// Proves who wins with best play, unless `time` runs out or `stop` is raised first.
    pub fn solve(&mut self, time: Option<Duration>, stop: &Stop) -> Result<Solution, ResourceError> {
        self.prove(Task::new(Limits { time, ..Limits::default() }, stop))
    }

    pub(crate) fn prove(&mut self, mut task: Task) -> Result<Solution, ResourceError> {
        let (started, root) = (Instant::now(), *self.game.position());
        let nodes = task.limits.nodes.map_or_else(|| self.expected_nodes(None, u32::MAX.into()), Ok)?;
        task.limits.time = task.limits.time.map(|time| time.saturating_sub(started.elapsed()));
        let workload = Workload::proof(nodes, task.limits.time);
        with_words!(root.size(), N => with_cpu!(self.tier, cpu => {
            let (grid, state) = root.unpack::<N>();
            let share_done = |estimator: &Estimator<N, _>| Some(estimator.share_done(state));
            let (outcome, nodes) = self.with_prover(cpu, task, workload, share_done, |prover| prover.solve(state))?;
            let (winner, winning_move) = match outcome {
                Outcome::Win(mv) => (Some(root.turn()), Some(grid.to_move(state, mv))),
                Outcome::Loss => (Some(!root.turn()), None),
                Outcome::Interrupted => (None, None),
            };
            log::debug!("solved {root} in {nodes} nodes: {winner:?}");
            Ok(Solution { winner, winning_move, nodes, time: started.elapsed() })
        }))
    }

    /// The winner's strategy from the current position, where the mover wins by `winning_move` or else loses.
    pub(crate) fn strategy(
        &mut self,
        winning_move: Option<Move>,
        extent: Extent,
        task: Task,
    ) -> Result<Result<Strategy, Contradiction>, ResourceError> {
        let (root, share) = (*self.game.position(), Mutex::new(None));
        let on_progress = |done| *lock(&share) = done;
        with_words!(root.size(), N => with_cpu!(self.tier, cpu => {
            let share_done = |_: &Estimator<N, _>| *lock(&share);
            let spell_out = |prover: &Prover<N, _>| prover.strategy(&root, winning_move, extent, on_progress);
            Ok(self.with_prover(cpu, task, Workload::UNBOUNDED, share_done, spell_out)?.0)
        }))
    }

    /// Unproven positions `plies` ahead that can be solved apart. Once the store has their results, the
    /// current position's follows. They lie past the opening, even if that is further ahead.
    pub(crate) fn split(
        &mut self,
        store: &FactStore,
        plies: u32,
        breadth: Breadth,
    ) -> Result<Vec<Position>, ResourceError> {
        let root = self.game.position();
        let resources = self.resources.acquire(&self.options, root.size(), Files::All, None)?;
        Ok(with_words!(root.size(), N => {
            let (grid, state) = root.unpack::<N>();
            let jobs = |estimator: Estimator<N, _>| estimator.jobs(state, plies, breadth);
            let jobs = resources.with_estimator(Portable, &grid, Some(store), jobs);
            jobs.into_iter().map(|job| root.with_state(job)).collect()
        }))
    }

    /// A guess at the nodes that [`Engine::solve`] would take. It can be out by a factor of ten, and by more
    /// on large boards. One that is far above `ceiling` is rougher and quicker.
    pub(crate) fn expected_nodes(
        &mut self,
        store: Option<&FactStore>,
        ceiling: u64,
    ) -> Result<u64, ResourceError> {
        let root = self.game.position();
        let resources = self.resources.acquire(&self.options, root.size(), Files::All, None)?;
        Ok(with_words!(root.size(), N => {
            let (grid, state) = root.unpack::<N>();
            resources.with_estimator(Portable, &grid, store, |estimator| estimator.nodes(state, ceiling))
        }))
    }

    /// Returns what `work` gives, and the nodes that it took.
    fn with_prover<const N: usize, C: Cpu, R: Send>(
        &mut self,
        cpu: C,
        Task { limits, stop, observer }: Task,
        workload: Workload,
        share_done: impl Fn(&Estimator<N, C>) -> Option<f64> + Sync,
        work: impl FnOnce(&Prover<N, C>) -> R + Send,
    ) -> Result<(R, u64), ResourceError> {
        let (started, handle, root) = (Instant::now(), SearchHandle::new(stop), self.game.position());
        let resources = self.resources.acquire(&self.options, root.size(), Files::All, Some(workload))?;
        // Only long runs are observed, and a browser has none. Saying so keeps their code out of its download.
        let observer = observer.filter(|_| !cfg!(target_family = "wasm"));
        let (grid, store) = (root.unpack::<N>().0, observer.map(Observer::store));
        let listener = |state, event: Event| {
            observer.inspect(|observer| {
                observer.found(&event.line(root, &grid, state, observer.store().source()))
            });
        };
        Ok(resources.with_estimator(cpu, &grid, store, |estimator| {
            let on_poll =
                |nodes| _ = observer.inspect(|observer| observer.poll(nodes, &|| share_done(&estimator)));
            let budget = Budget { soft: None, hard: limits.time };
            let control =
                &SearchControl::new(&handle, started, budget, limits.nodes).with_poll_listener(&on_poll);
            let prover = Prover::new(estimator, control, resources.threads.count()).with_listener(&listener);
            (resources.threads.install(|| work(&prover)), control.nodes())
        }))
    }
}
