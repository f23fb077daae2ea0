//! The engine's exact proofs.

use std::time::{Duration, Instant};

use super::resources::Room;
use super::{Engine, Goal, ResourceError};
use crate::parallel::{SearchControl, Stop};
use crate::rules::bitboard::with_words;
use crate::rules::cpu::{Portable, with_cpu};
use crate::rules::{Colour, Move, Position};
use crate::solve::{Estimator, Prover};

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

/// A large part of a running proof, finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Milestone {
    /// A position inside the proof.
    pub position: Position,
    /// Its winner with best play.
    pub winner: Colour,
    /// The positions that the whole proof has entered so far.
    pub nodes: u64,
}

/// Which positions [`Engine::split`] lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breadth {
    /// Those of the proof that looks cheapest. If one turns out otherwise than expected, a further split
    /// lists what is needed then.
    Needed,
    /// Those after every sequence of moves.
    EveryMove,
}

impl Engine {
    /// Proves who wins with best play, unless `time` runs out or `stop` is raised first.
    pub fn solve(&mut self, time: Option<Duration>, stop: &Stop) -> Result<Solution, ResourceError> {
        self.solve_reporting(time, stop, &|_| {})
    }

    /// As [`Engine::solve`], and tells `progress` of each large part that is done, from any thread. Keeping
    /// those, and giving them to [`Engine::remember`], resumes a proof that was cut short.
    pub(crate) fn solve_reporting(
        &mut self,
        time: Option<Duration>,
        stop: &Stop,
        progress: &(dyn Fn(Milestone) + Sync),
    ) -> Result<Solution, ResourceError> {
        let (started, root) = (Instant::now(), *self.game.position());
        let control = SearchControl::new(stop, time.and_then(|time| started.checked_add(time)), None);
        self.resources.age();
        let mut found = self.attempt(&control, progress)?;
        while found.is_none() && !control.expired() {
            found = self.attempt(&control, progress)?;
        }
        let winner = found.map(|winning| winner(&root, winning.is_some()));
        log::debug!("solved {root} in {} nodes: {winner:?}", control.nodes());
        Ok(Solution {
            winner,
            winning_move: found.flatten(),
            nodes: control.nodes(),
            time: started.elapsed(),
        })
    }

    /// A winning move or none, or `None` if the watch or the loan's allowance ran out.
    fn attempt(
        &mut self,
        control: &SearchControl,
        progress: &(dyn Fn(Milestone) + Sync),
    ) -> Result<Option<Option<Move>>, ResourceError> {
        let (root, threads, before) = (self.game.position(), self.options.threads, control.nodes());
        let loan = self.resources.lend(&self.options, root.size(), Room::Any)?;
        // Made on a thread of the pool, the layout would linger in that thread's heap after it is dropped.
        loan.board.model(Goal::Proof);
        let prove = |control: &SearchControl| {
            with_words!(root.size(), N => with_cpu!(self.tier, cpu => {
                let (grid, state) = root.unpack::<N>();
                let evaluator = &loan.board.evaluator(Goal::Proof, cpu, grid);
                let listener = |state, wins| {
                    let position = root.with_state(state);
                    progress(Milestone { position, winner: winner(&position, wins), nodes: control.nodes() });
                };
                let estimator = Estimator { evaluator, proofs: loan.proofs() };
                let mv = Prover::new(&estimator, (control, threads), &listener).winning_move(state);
                mv.map(|mv| mv.map(|mv| evaluator.grid.to_move(state, mv)))
            }))
        };
        let found = loan.pool.install(|| control.within(None, loan.allowance, prove));
        self.resources.charge(control.nodes() - before);
        Ok(found)
    }

    /// Takes a result on trust for later proofs, until a new game, or another board or `Hash`, empties the
    /// tables. A position of another size than the current game's, or with a stone still to be removed, is
    /// passed over.
    pub(crate) fn remember(&mut self, position: &Position, winner: Colour) -> Result<(), ResourceError> {
        if position.size() == self.game.position().size() {
            self.resources.lend(&self.options, position.size(), Room::Whole)?.remember(position, winner);
        }
        Ok(())
    }

    /// A guess at the nodes that [`Engine::solve`] would take. It can be out by a factor of ten, and by more
    /// on large boards.
    pub(crate) fn expected_nodes(&mut self) -> Result<u64, ResourceError> {
        self.estimate(None).map(|(nodes, _)| nodes)
    }

    /// Unproven positions `plies` ahead that can be solved apart. Once their results are remembered, the
    /// current position's follows. They lie past the opening, even if that is further ahead.
    /// The work grows exponentially with `plies`.
    pub(crate) fn split(&mut self, plies: u32, breadth: Breadth) -> Result<Vec<Position>, ResourceError> {
        self.estimate(Some((plies, breadth))).map(|(_, jobs)| jobs)
    }

    fn estimate(&mut self, split: Option<(u32, Breadth)>) -> Result<(u64, Vec<Position>), ResourceError> {
        let root = self.game.position();
        let loan = self.resources.lend(&self.options, root.size(), Room::Any)?;
        Ok(with_words!(root.size(), N => {
            let (grid, state) = root.unpack::<N>();
            let evaluator = &loan.board.evaluator(Goal::Proof, Portable, grid);
            let estimator = Estimator { evaluator, proofs: loan.proofs() };
            let jobs = |(plies, breadth)| estimator.jobs(state, plies, breadth == Breadth::EveryMove);
            let jobs = split.into_iter().flat_map(jobs);
            (estimator.nodes(state, u64::MAX), jobs.map(|job| root.with_state(job)).collect())
        }))
    }
}

fn winner(position: &Position, mover_wins: bool) -> Colour {
    if mover_wins { position.turn() } else { !position.turn() }
}
