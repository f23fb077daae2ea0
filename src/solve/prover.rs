//! A depth-first proof of who wins, with the moves in the order that is expected to make it smallest.
//!
//! The weights predict the work to prove that the side to move loses, and predict a great deal where it does
//! not. They only order moves and decide what is worth sharing or storing, so they cannot change a result.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::lookahead::Lookahead;
use super::moves::open_moves;
use super::{Estimator, Proofs};
use crate::eval::{Child, EvalStack, Evaluator};
use crate::parallel::{SearchControl, Split, Worker, WorkerPool};
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;

/// A proof of this many nodes is worth a line in a checkpoint.
const MILESTONE: u64 = 1 << 19;
/// Smaller proofs are quicker to repeat than to store.
const WORTH_KEEPING: u64 = 2;

// The rest are predicted costs: natural logarithms of work, in hundredths.

/// A position that is cheaper than this to prove lost nearly always is.
const SURE_LOSS: i32 = 700;
/// From this on, other threads may help with a loss.
const WORTH_SHARING: i32 = 800;
/// They help once the loss is this much cheaper than a win. If a move wins after all, their work is wasted.
const CLEARLY: i32 = 100;
/// From this on, the choice of a winning move is worth a [`Lookahead`].
const LOOK_FROM: i32 = 900;

/// Hears of a position that took a large proof, and of whether its mover wins.
pub type Listener<'a, const N: usize> = &'a (dyn Fn(State<N>, bool) + Sync);

pub struct Prover<'a, const N: usize, C> {
    evaluator: &'a Evaluator<'a, N, C>,
    proofs: Proofs<'a, N>,
    workers: WorkerPool<'a, EvalStack>,
    listener: Listener<'a, N>,
}

type Hand = Worker<EvalStack>;

/// A position past the opening whose window indexes are in the worker's path.
#[derive(Clone, Copy)]
struct Node<'s, const N: usize> {
    state: State<N>,
    ply: usize,
    /// The predicted work to prove it lost, as a natural logarithm in hundredths.
    cost: i32,
    split: &'s Split<'s>,
}

impl<'a, const N: usize, C: Cpu> Prover<'a, N, C> {
    pub fn new(
        &Estimator { evaluator, proofs }: &Estimator<'a, N, C>,
        (control, threads): (&'a SearchControl, usize),
        listener: Listener<'a, N>,
    ) -> Self {
        Prover { evaluator, proofs, workers: WorkerPool::new(control, threads, 128 / N as u64), listener }
    }

    /// Whether the mover wins any position, or `None` if the watch expired first.
    pub fn wins(&self, state: State<N>) -> Option<bool> {
        let grid = &self.evaluator.grid;
        if grid.in_opening(state.stones) {
            // The table has no such positions, as their moves depend on the opening rule.
            return self.winning_move(state).map(|mv| mv.is_some());
        }
        self.workers.with_worker(|worker| {
            self.evaluator.enter(&mut worker.scratch, 0, state);
            let cost = self.evaluator.score(&worker.scratch, 0, state);
            self.prove(worker, Node { state, ply: 0, cost, split: &Split::default() })
        })
    }

    /// A winning move or none, or `None` if the watch expired first.
    pub fn winning_move(&self, state: State<N>) -> Option<Option<PackedMove>> {
        self.workers.control.add_nodes(1);
        if self.proofs.get(state) == Some(false) {
            return Some(None);
        }
        for mv in (Estimator { evaluator: self.evaluator, proofs: self.proofs }).cheapest_first(state) {
            if !self.wins(self.evaluator.grid.play(state, mv))? {
                return Some(Some(mv));
            }
        }
        Some(None)
    }

    #[inline(always)]
    fn prove(&self, worker: &mut Hand, node: Node<N>) -> Option<bool> {
        self.evaluator.cpu.run(
            #[inline(always)]
            move || {
                let before = worker.nodes;
                worker.nodes += 1;
                // The chain of splits is long here, and a few needless nodes cost less than walking it.
                if before.is_multiple_of(16) {
                    self.workers.proceed(worker, node.split)?;
                }
                if let Some(wins) = self.proofs.get(node.state) {
                    return Some(wins);
                }
                let mut children = worker.scratch.borrow_list();
                let wins = self.has_winning_move(worker, node, &mut children);
                worker.scratch.return_list(children);
                self.keep(node.state, wins?, worker.nodes - before);
                wins
            },
        )
    }

    #[inline(always)]
    fn keep(&self, state: State<N>, wins: bool, nodes: u64) {
        if nodes >= WORTH_KEEPING {
            self.proofs.put(state, wins, nodes);
        }
        if nodes >= MILESTONE {
            (self.listener)(state, wins);
        }
    }

    #[inline(always)]
    fn has_winning_move(&self, worker: &mut Hand, node: Node<N>, children: &mut Vec<Child>) -> Option<bool> {
        if node.cost < SURE_LOSS {
            return self.has_winning_move_unrated(worker, node, children);
        }
        let place = (node.state, node.ply);
        if let Some(wins) = open_moves(self.evaluator, self.proofs, &mut worker.scratch, place, children) {
            return Some(wins);
        }
        // Where a win is expected, the choice of move decides the size of the proof.
        let cheapest = i32::from(children[0].score);
        if (LOOK_FROM..node.cost).contains(&cheapest) && children.len() > 1 {
            let lookahead = Lookahead::new(self.evaluator, self.proofs, (&self.workers, node.split));
            lookahead.reorder(worker, place, children, cheapest - LOOK_FROM)?;
        }
        // If losing is cheaper to prove than any win, all moves will be needed, and other threads can help.
        for (index, &child) in children.iter().enumerate() {
            if !self.workers.is_alone()
                && node.cost >= WORTH_SHARING
                && node.cost + CLEARLY < child.score.into()
                && index + 1 < children.len()
            {
                return self.share(worker, node, &children[index..]);
            }
            if !self.reply_wins(worker, node, child)? {
                return Some(true);
            }
        }
        Some(false)
    }

    /// All the moves are likely to be tried, so their order is not worth a rating.
    #[inline(always)]
    fn has_winning_move_unrated(
        &self,
        worker: &mut Hand,
        node: Node<N>,
        children: &mut Vec<Child>,
    ) -> Option<bool> {
        let Evaluator { cpu, grid, .. } = self.evaluator;
        grid.each_jump(
            node.state,
            #[inline(always)]
            |mv| {
                self.proofs.table.prefetch(*cpu, grid.play(node.state, mv));
                children.push(Child { score: SURE_LOSS as i16, ..Child::unrated(mv) });
            },
        );
        for &child in children.iter() {
            if !self.reply_wins(worker, node, child)? {
                return Some(true);
            }
        }
        Some(false)
    }

    #[inline(always)]
    fn reply_wins(&self, worker: &mut Hand, node: Node<N>, child: Child) -> Option<bool> {
        let state = self.evaluator.grid.play(node.state, child.mv);
        self.evaluator.descend(&mut worker.scratch, node.ply, child.mv);
        self.prove(worker, Node { state, ply: node.ply + 1, cost: child.score.into(), ..node })
    }

    /// Tries moves on several threads. The first that wins ends the others.
    #[inline(never)]
    fn share(&self, worker: &mut Hand, node: Node<N>, children: &[Child]) -> Option<bool> {
        let (split, won) = (Split::below(node.split), AtomicBool::new(false));
        let finished = self.workers.share(worker, &split, children, |worker, &child| {
            // A helper comes from another line.
            self.evaluator.enter(&mut worker.scratch, node.ply, node.state);
            if !self.reply_wins(worker, Node { split: &split, ..node }, child)? {
                won.store(true, Relaxed);
                split.cut();
            }
            Some(())
        });
        if won.into_inner() { Some(true) } else { finished.map(|()| false) }
    }
}
