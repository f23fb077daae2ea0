//! The engine's exact proofs.

use std::time::Duration;

use super::tables::Workload;
use super::{Engine, ResourceError};
use crate::eval::spec::Goal;
use crate::parallel::{Budget, SearchControl, SearchHandle, Stop};
use crate::platform::Instant;
#[cfg(feature = "cli")]
use crate::rules::Position;
use crate::rules::bitboard::with_words;
use crate::rules::cpu::{Portable, with_cpu};
#[cfg(feature = "cli")]
use crate::solve::{Breadth, retrograde};
use crate::solve::{Estimator, Fact, Outcome, Prover, Solution};

impl Engine {
    /// Proves who wins with best play, unless `time` runs out or `stop` is raised first.
    pub fn solve(&mut self, time: Option<Duration>, stop: &Stop) -> Result<Solution, ResourceError> {
        self.solve_reporting(time, stop, &|_, _| {})
    }

    /// As [`Engine::solve`], and tells `progress` of each large part that is done and of the nodes so far,
    /// from any thread. Remembering those parts resumes a proof that was cut short.
    pub(crate) fn solve_reporting(
        &mut self,
        time: Option<Duration>,
        stop: &Stop,
        progress: &(dyn Fn(Fact, u64) + Sync),
    ) -> Result<Solution, ResourceError> {
        let (handle, root) = (SearchHandle::new(stop), *self.game.position());
        let control = &SearchControl::new(&handle, Instant::now(), Budget { soft: None, hard: time }, None);
        let workload = Workload::Nodes(self.expected_nodes()?);
        self.resources.age();
        let resources = self.resources.acquire(&self.options, root.size(), workload)?;
        let (winner, winning_move) = with_words!(root.size(), N => with_cpu!(self.tier, cpu => {
            let (grid, state) = root.unpack::<N>();
            let evaluator = &resources.cache.evaluator(Goal::Proof, cpu, grid);
            let estimator = Estimator { evaluator, proofs: resources.proofs() };
            let listener = |state, wins| progress(Fact::for_mover(root.with_state(state), wins), control.nodes());
            let prover = Prover::new(estimator, control, resources.threads.count(), &listener);
            match resources.threads.install(|| prover.solve(state)) {
                Outcome::Win(mv) => (Some(root.turn()), Some(evaluator.grid.to_move(state, mv))),
                Outcome::Loss => (Some(!root.turn()), None),
                Outcome::Interrupted => (None, None),
            }
        }));
        log::debug!("solved {root} in {} nodes: {winner:?}", control.nodes());
        Ok(Solution { winner, winning_move, nodes: control.nodes(), time: control.elapsed() })
    }

    /// A guess at the nodes that [`Engine::solve`] would take. It can be out by a factor of ten, and by more
    /// on large boards.
    pub(crate) fn expected_nodes(&mut self) -> Result<u64, ResourceError> {
        let root = self.game.position();
        let resources = self.resources.acquire(&self.options, root.size(), Workload::Nodes(0))?;
        Ok(with_words!(root.size(), N => {
            let (grid, state) = root.unpack::<N>();
            let evaluator = &resources.cache.evaluator(Goal::Proof, Portable, grid);
            Estimator { evaluator, proofs: resources.proofs() }.nodes(state, u64::from(u32::MAX))
        }))
    }
}

#[cfg(feature = "cli")]
impl Engine {
    /// Takes a result on trust for later proofs, until a new game, or another board or `Hash`, empties the
    /// tables. A position of another size than the current game's, or with a stone still to be removed, is
    /// passed over.
    pub(crate) fn remember(&mut self, Fact { position, winner }: Fact) -> Result<(), ResourceError> {
        if position.size() == self.game.position().size() {
            let resources = self.resources.acquire(&self.options, position.size(), Workload::Unbounded)?;
            with_words!(position.size(), N => {
                let (grid, state) = position.unpack::<N>();
                if !grid.in_opening(state.stones) {
                    retrograde::remember(&grid, resources.proofs(), state, winner == position.turn());
                }
            });
        }
        Ok(())
    }

    /// Unproven positions `plies` ahead that can be solved apart. Once their results are remembered, the
    /// current position's follows. They lie past the opening, even if that is further ahead.
    /// The work grows exponentially with `plies`.
    pub(crate) fn split(&mut self, plies: u32, breadth: Breadth) -> Result<Vec<Position>, ResourceError> {
        let root = self.game.position();
        let resources = self.resources.acquire(&self.options, root.size(), Workload::Nodes(0))?;
        Ok(with_words!(root.size(), N => {
            let (grid, state) = root.unpack::<N>();
            let evaluator = &resources.cache.evaluator(Goal::Proof, Portable, grid);
            let jobs = Estimator { evaluator, proofs: resources.proofs() }.jobs(state, plies, breadth);
            jobs.into_iter().map(|job| root.with_state(job)).collect()
        }))
    }
}
