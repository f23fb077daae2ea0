//! A depth-first proof of who wins, with the moves in the order that is expected to make it smallest.
//!
//! The weights predict the work to prove that the side to move loses, and predict a great deal where it does
//! not. They only order moves and decide what is worth sharing or storing, so they cannot change a result.

use std::sync::OnceLock;

use super::moves::{Arrival, Scratch, open_moves};
use super::{Estimator, Hit, ResultLine, Source};
use crate::eval::Evaluator;
use crate::parallel::{SearchControl, SplitPoint, Worker, WorkerPool};
use crate::rules::Position;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// On a board of one word.
const POLL_INTERVAL: u64 = 128;
/// A proof of this many nodes is worth a line in a checkpoint.
const WORTH_REPORTING: u64 = 1 << 17;
/// Smaller proofs are quicker to repeat than to store.
const WORTH_KEEPING: u64 = 2;

// The rest are predicted costs: natural logarithms of work, in hundredths.

/// A position that is cheaper than this to prove lost nearly always is.
const SURE_LOSS: i32 = 350;
/// From this on, other threads may help with a loss.
const WORTH_SHARING: i32 = 700;
/// From this on, a position is looked up among the facts.
const CONSULT_FROM: i32 = 750;

/// Hears of the large parts of a proof.
pub type Listener<'a, const N: usize> = &'a (dyn Fn(State<N>, Event) + Sync);

/// News of a position, for its mover.
#[derive(Clone, Copy)]
pub enum Event {
    Trying(PackedMove),
    Won(PackedMove),
    Lost,
}

impl Event {
    /// Its line in a checkpoint. `root` gives the board and the rules.
    pub fn line<const N: usize>(
        self,
        root: &Position,
        grid: &Grid<N>,
        state: State<N>,
        source: Source,
    ) -> ResultLine {
        let position = root.with_state(state);
        match self {
            Event::Trying(mv) => ResultLine::trying(position, grid.to_move(state, mv)),
            Event::Won(mv) => {
                ResultLine::solved(position, position.turn(), Some(grid.to_move(state, mv)), source)
            }
            Event::Lost => ResultLine::solved(position, !position.turn(), None, source),
        }
    }
}

/// The result of a node, for its mover.
#[derive(Clone, Copy)]
enum Proven {
    /// The move is missing if it took no search.
    Win(Option<PackedMove>),
    Loss,
}

impl Proven {
    fn without_search(wins: bool) -> Proven {
        if wins { Proven::Win(None) } else { Proven::Loss }
    }
}

/// How the proof of a position ended, for its mover.
pub enum Outcome {
    Win(PackedMove),
    Loss,
    Interrupted,
}

pub struct Prover<'a, const N: usize, C> {
    pub(super) estimator: Estimator<'a, N, C>,
    pub(super) workers: WorkerPool<'a, Scratch>,
    pub(super) guide_from: i32,
    pub(super) listener: Listener<'a, N>,
    /// Whether the proof has been large enough to look ahead, and to be shared.
    #[cfg(test)]
    pub(super) reached: [std::sync::atomic::AtomicBool; 2],
}

/// A position past the opening.
#[derive(Clone, Copy)]
pub(super) struct Node<'s, const N: usize> {
    pub at: Arrival<N>,
    /// The predicted work to prove it lost, as a natural logarithm in hundredths.
    pub cost: i32,
    /// The same for the position before it.
    pub parent_cost: i32,
    pub split: &'s SplitPoint<'s>,
}

impl<'a, const N: usize, C: Cpu> Prover<'a, N, C> {
    pub fn new(estimator: Estimator<'a, N, C>, control: &'a SearchControl, threads: usize) -> Self {
        Prover {
            estimator,
            workers: WorkerPool::new(control, threads, POLL_INTERVAL / N as u64),
            guide_from: estimator.guide.least_cost(),
            listener: &|_, _| {},
            #[cfg(test)]
            reached: Default::default(),
        }
    }

    pub fn with_listener(self, listener: Listener<'a, N>) -> Self {
        Prover { listener, ..self }
    }

    pub fn control(&self) -> &SearchControl<'a> {
        self.workers.control
    }

    /// Whether the mover wins any position, or `None` if the proof was interrupted.
    pub fn wins(&self, state: State<N>) -> Option<bool> {
        let evaluator = self.estimator.evaluator;
        if let Some(hit) = self.estimator.proofs.probe(&evaluator.grid, state) {
            return Some(hit.fact.mover_wins);
        }
        if evaluator.grid.in_opening(state.stones) {
            // The table has no such positions, as their moves depend on the opening rule.
            return match self.solve(state) {
                Outcome::Win(_) => Some(true),
                Outcome::Loss => Some(false),
                Outcome::Interrupted => None,
            };
        }
        self.workers.with_worker(|worker| {
            let frame = evaluator.enter(&mut worker.scratch.stack, 0, state);
            let cost = evaluator.score(&worker.scratch.stack, frame);
            let at = Arrival::at_root(state);
            self.prove(worker, Node { at, cost, parent_cost: cost, split: &SplitPoint::default() })
        })
    }

    /// As [`Prover::wins`], with the winning move.
    pub fn solve(&self, state: State<N>) -> Outcome {
        match self.estimator.proofs.probe(&self.estimator.evaluator.grid, state) {
            Some(Hit { winning_move: Some(mv), .. }) => return Outcome::Win(mv),
            Some(Hit { fact, .. }) if !fact.mover_wins => return Outcome::Loss,
            _ => self.workers.control.add_nodes(1),
        }
        if self.estimator.proofs.get(state) == Some(false) {
            return Outcome::Loss;
        }
        let is_large = self.estimator.nodes(state, 0) >= WORTH_REPORTING;
        let Some(moves) = self.cheapest_first(state) else { return Outcome::Interrupted };
        let gaps = (self.estimator.evaluator.grid.all ^ state.stones).count();
        if gaps == 1
            && let Some(mv) = self.quick_win(state, &moves)
        {
            return Outcome::Win(mv);
        }
        for mv in moves {
            if is_large {
                (self.listener)(state, Event::Trying(mv));
            }
            match self.wins(self.estimator.after(state, mv)) {
                Some(true) => {}
                Some(false) => return Outcome::Win(mv),
                None => return Outcome::Interrupted,
            }
        }
        Outcome::Loss
    }

    /// A move that is known to win or to lose, and the rest of the game: good defence and winning answers.
    /// It stops early if a proof is interrupted.
    pub fn play_out(&self, mut state: State<N>, first: PackedMove, mut wins: bool) -> Vec<PackedMove> {
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(mv) = next {
            line.push(mv);
            (state, wins) = (self.estimator.after(state, mv), !wins);
            next = match wins.then(|| self.solve(state)) {
                Some(Outcome::Win(answer)) => Some(answer),
                Some(Outcome::Loss | Outcome::Interrupted) => None,
                None => self
                    .estimator
                    .children(state)
                    .iter()
                    .min_by_key(|child| child.score)
                    .map(|child| child.mv),
            };
        }
        line
    }

    #[inline(always)]
    fn prove(&self, worker: &mut Worker<Scratch>, node: Node<N>) -> Option<bool> {
        self.estimator.evaluator.cpu.run(
            #[inline(always)]
            move || {
                let before = worker.nodes;
                worker.nodes += 1;
                // The chain of splits is long here, and a few needless nodes cost less than walking it.
                if before.is_multiple_of(16) {
                    self.workers.poll(worker, node.split)?;
                }
                if let Some(wins) = self.estimator.proofs.get(node.at.state) {
                    return Some(wins);
                }
                let mut children = worker.scratch.lists.take();
                let proven = self.has_winning_move(worker, node, &mut children);
                worker.scratch.lists.give_back(children);
                Some(self.keep(node.at.state, proven?, worker.nodes - before))
            },
        )
    }

    /// Returns whether the mover wins.
    #[inline(always)]
    fn keep(&self, state: State<N>, proven: Proven, nodes: u64) -> bool {
        let wins = matches!(proven, Proven::Win(_));
        if nodes >= WORTH_KEEPING {
            self.estimator.proofs.put(state, wins, nodes);
        }
        if nodes >= WORTH_REPORTING {
            match proven {
                Proven::Win(mv) => mv.into_iter().for_each(|mv| (self.listener)(state, Event::Won(mv))),
                Proven::Loss => (self.listener)(state, Event::Lost),
            }
        }
        wins
    }

    #[inline(always)]
    fn has_winning_move(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        children: &mut Vec<Child>,
    ) -> Option<Proven> {
        if node.cost < SURE_LOSS {
            return self.has_winning_move_unrated(worker, node, children);
        }
        let cost = node.cost.min(node.parent_cost);
        if let Some(wins) = open_moves(self.estimator, &mut worker.scratch, node.at, cost, children) {
            return Some(Proven::without_search(wins));
        }
        let (state, grid, proofs) = (node.at.state, &self.estimator.evaluator.grid, &self.estimator.proofs);
        if node.cost.min(children[0].score.into()) >= CONSULT_FROM
            && let Some(wins) = proofs.consult_facts(grid, state, children)
        {
            return Some(Proven::without_search(wins));
        }
        let plan = self.plan(worker, node, children)?;
        let may_share = !self.workers.is_single_threaded() && node.cost >= WORTH_SHARING;
        let mut looks_lost = false;
        for index in 0..children.len() {
            let rest = &mut children[index..];
            looks_lost = looks_lost || self.choose(plan, node, index, rest)?;
            if looks_lost && may_share && rest.len() > 1 {
                return self.share(worker, node, rest);
            }
            if !self.reply_wins(worker, node, rest[0])? {
                *worker.scratch.countermoves.of(node.at.by) = rest[0].mv;
                return Some(Proven::Win(Some(rest[0].mv)));
            }
        }
        Some(Proven::Loss)
    }

    /// All the moves are likely to be tried, so their order is not worth a rating.
    #[inline(always)]
    fn has_winning_move_unrated(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        children: &mut Vec<Child>,
    ) -> Option<Proven> {
        let Evaluator { cpu, grid, .. } = self.estimator.evaluator;
        grid.each_jump(
            node.at.state,
            #[inline(always)]
            |mv| {
                self.estimator.proofs.table.prefetch(*cpu, grid.play(node.at.state, mv));
                children.push(Child { score: SURE_LOSS as i16, ..Child::new(mv) });
            },
        );
        node.at.enter(self.estimator.evaluator, &mut worker.scratch.stack);
        for &child in children.iter() {
            if !self.reply_wins(worker, node, child)? {
                return Some(Proven::Win(Some(child.mv)));
            }
        }
        Some(Proven::Loss)
    }

    #[inline(always)]
    fn reply_wins(&self, worker: &mut Worker<Scratch>, node: Node<N>, child: Child) -> Option<bool> {
        let at = Arrival::after(&self.estimator.evaluator.grid, node.at.frame(), child.mv);
        self.prove(worker, Node { at, cost: child.score.into(), parent_cost: node.cost, ..node })
    }

    /// Tries moves on several threads. The first that wins ends the others.
    #[inline(never)]
    fn share(&self, worker: &mut Worker<Scratch>, node: Node<N>, children: &[Child]) -> Option<Proven> {
        #[cfg(test)]
        self.reached[1].store(true, std::sync::atomic::Ordering::Relaxed);
        let (split, won) = (SplitPoint::below(node.split), OnceLock::new());
        let finished = self.workers.share(worker, &split, children, |worker, &child| {
            // A helper comes from another line.
            self.estimator.evaluator.enter(&mut worker.scratch.stack, node.at.frame().ply, node.at.state);
            if !self.reply_wins(worker, Node { split: &split, ..node }, child)? {
                won.get_or_init(|| child.mv);
                split.cut();
            }
            Some(())
        });
        won.into_inner().map(|mv| Proven::Win(Some(mv))).or(finished.map(|()| Proven::Loss))
    }
}
