//! The `strong` style: a selective search on the learned evaluation.
//!
//! Each child gets a rating, or a forecast of it, before one is searched. Those order the moves, and decide how
//! deep each is searched and whether it is searched at all. There are no null moves: in Kōnane a pass would
//! often be the best move.
//!
//! Pruning never makes a false proof. A move that is cut or reduced still adds its value to its node, and that
//! value is an estimate unless the game really ended below it. So a node is lost only if all its moves are.

mod deferred;
mod forecast;
mod history;
mod pruning;
mod rating;

use std::ops::ControlFlow::{Break, Continue};

pub use self::forecast::Forecasts;
use self::history::History;
use super::deepening::deepen;
use super::score::{self, INFINITE, is_decided, lost_at, value_from_table, value_to_table};
use super::tree::{Best, Node, Query, Tree};
use super::{Line, Progress, Report, Score, SearchContext};
use crate::eval::{EvalStack, Evaluator, Frame};
use crate::parallel::table::{Bound, Entry, Table};
use crate::parallel::{Claims, SearchControl, Worker, WorkerPool};
use crate::rules::Move;
use crate::rules::children::{Child, ListPool};
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// The nodes between two checks of the limits, on a board of one word.
const POLL_INTERVAL: u64 = 512;
/// Reported estimates stay well below the figure that stands for a proof in UGI.
const MAX_ESTIMATE: i32 = 10_000;

pub struct Strong<'a, const N: usize, C> {
    evaluator: &'a Evaluator<'a, N, C>,
    root: State<N>,
    table: Table<'a, N>,
    forecasts: &'a Forecasts,
    workers: WorkerPool<'a, Scratch>,
    /// One thread needs none.
    claims: Option<Claims>,
}

/// What each thread keeps between nodes.
#[derive(Default)]
pub struct Scratch {
    stack: EvalStack,
    lists: ListPool,
    history: History,
    /// The root is on the stack, where nothing overwrites it.
    has_root: bool,
}

impl<const N: usize> Node<'_, N> {
    /// The node's place on the worker's stack. Every node below [`Tree::value`] has one.
    fn frame(self) -> Frame<N> {
        Frame { state: self.state, ply: self.query.ply as usize }
    }
}

impl<'a, const N: usize, C: Cpu> Strong<'a, N, C> {
    /// For internal iterative reductions. Larger boards play better if those start further up.
    const LEAST_DEPTH_TO_REDUCE: i32 = if N <= 2 { 3 } else { 5 };

    pub(super) fn new(
        evaluator: &'a Evaluator<'a, N, C>,
        root: State<N>,
        table: Table<'a, N>,
        forecasts: &'a Forecasts,
        control: &'a SearchControl,
    ) -> Self {
        // Every thread comes by way of the root, so no node asks the pool for help.
        let workers = WorkerPool::new(control, 1, POLL_INTERVAL / N as u64);
        Strong { evaluator, root, table, forecasts, workers, claims: None }
    }

    pub fn search(
        evaluator: &'a Evaluator<'a, N, C>,
        context: SearchContext<'a, N>,
        progress: Progress,
    ) -> Report {
        let SearchContext { root, table, forecasts, threads, control, .. } = context;
        let claims = (threads.count() > 1).then(Claims::default);
        let tree = Strong { claims, ..Strong::new(evaluator, root, table, forecasts, control) };
        deepen(&tree, context, threads.count(), progress)
    }

    /// The value of a node that is on the stack, at any depth.
    fn node_or_leaf(&self, worker: &mut Worker<Scratch>, node: Node<N>) -> Option<i32> {
        if node.query.depth > 0 {
            self.node(worker, node)
        } else if self.grid().can_jump(node.state) || !self.grid().moves(node.state).is_empty() {
            Some(self.evaluator.score(&worker.scratch.stack, node.frame()))
        } else {
            Some(lost_at(node.query.ply))
        }
    }

    /// The value of a node at depth 1 or more.
    #[inline(always)]
    fn node(&self, worker: &mut Worker<Scratch>, node: Node<N>) -> Option<i32> {
        debug_assert!(node.query.depth > 0 && node.query.alpha < node.query.beta);
        self.evaluator.cpu.run(
            #[inline(always)]
            move || {
                self.workers.poll(worker, node.split)?;
                // No win from here is quicker than the next move's.
                if node.query.alpha >= -lost_at(node.query.ply + 1) {
                    return Some(node.query.alpha);
                }
                // A scout at the last ply is quicker to repeat than to look up.
                let has_table = node.query.depth > 1 || !node.query.is_scout();
                let known = if has_table { self.table.probe(node.state) } else { None };
                if let Some(value) = known.and_then(|entry| table_cutoff(entry, node.query)) {
                    return Some(value);
                }
                // No earlier iteration needed a node that has no entry, so it is unlikely to matter now.
                let is_reduced = known.is_none() && node.query.depth >= Self::LEAST_DEPTH_TO_REDUCE;
                let query = Query { depth: node.query.depth - i32::from(is_reduced), ..node.query };
                let mut children = worker.scratch.lists.take();
                let best = self.best_move(worker, Node { query, ..node }, known, &mut children);
                worker.scratch.lists.give_back(children);
                let best = best?;
                if has_table || is_decided(best.value) {
                    // It has the depth that was asked for, or a thread that follows this one would search again.
                    self.table.store(node.state, table_entry(best, node.query, known));
                }
                Some(best.value)
            },
        )
    }

    #[inline(always)]
    fn best_move(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        known: Option<Entry>,
        children: &mut Vec<Child>,
    ) -> Option<Best> {
        let Node { state, query, .. } = node;

        // 1. The table's move often refutes the node, and then no other is even listed.
        let Evaluator { cpu, ref grid, .. } = *self.evaluator;
        let mut best = Best { value: -INFINITE, mv: PackedMove::NONE };
        if let Some(mv) = known.map(|entry| entry.mv).filter(|&mv| mv != PackedMove::NONE) {
            best = self.try_move(worker, node, Child::new(mv), 0, None, None)?;
            if best.value >= query.beta {
                return Some(best);
            }
        }

        // 2. The game may be over, or end with the next move. Then an entry is exact, and has cut off.
        grid.list_jumps(state, children);
        if let Some(index) = children.iter().position(|child| child.mv == best.mv) {
            children.swap_remove(index);
        } else if children.is_empty() {
            return Some(Best { value: lost_at(query.ply), mv: PackedMove::NONE });
        } else if let Some(mv) = grid.final_jump(state, children) {
            return Some(Best { value: -lost_at(query.ply + 1), mv });
        }
        if self.evaluator.needs_move_counts() {
            grid.count_moves(cpu, state, children);
        }

        // 3. Score the others, and search them unless that settles the node.
        match self.score_children(worker, node, children, best) {
            Break(best) => Some(best),
            Continue(pass) => self.search_children(worker, node, children, best, pass),
        }
    }

    /// Searches scored children, best first, until the rest are too far below alpha. `best` is the table's move.
    #[inline(always)]
    fn search_children(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        children: &mut [Child],
        mut best: Best,
        pass: i32,
    ) -> Option<Best> {
        let (query, margins) = (node.query, &self.evaluator.margins);
        let tried = usize::from(best.mv != PackedMove::NONE);
        let slack = i32::from(margins.slack);
        if margins.history > 0 {
            for child in children.iter_mut() {
                child.score -= worker.scratch.history.bonus(child.mv, margins.history);
            }
        }
        let (mut deferred, mut pruned) = (Vec::new(), -INFINITE);
        for index in 0..children.len() {
            let child = take_best(&mut children[index..]);
            let (mut plies, so_far) = (0, (tried + index > 0).then_some(best.value));
            let mut _claim = None;
            if let Some(so_far) = so_far {
                // 1. A late or poor move is reduced, and a hopeless one ends the list.
                let alpha = query.alpha.max(so_far);
                plies = margins.reduction(query, tried + index, alpha + i32::from(child.score));
                let most = slack + margins.futility(query.depth - 1 - plies, alpha) - i32::from(child.score);
                if most <= alpha && !is_decided(alpha) {
                    pruned = most;
                    break;
                }
                // 2. Another thread may have settled the node by now, or be at work on this move.
                if let Some(claims) = self.claims_at(query.depth - 1 - plies) {
                    if let Some(settled) = self.settled(node) {
                        return Some(settled);
                    }
                    _claim = claims.claim(self.grid().play(node.state, child.mv));
                    if _claim.is_none() {
                        deferred.push((child, plies));
                        continue;
                    }
                }
            }
            // 3. Search it.
            best = best.or_better(self.try_move(worker, node, child, plies, so_far, Some(pass))?);
            if best.value >= query.beta {
                if margins.history > 0 {
                    let failed = children[..index].iter().map(|child| child.mv);
                    worker.scratch.history.reward(child.mv, failed, query.depth);
                }
                return Some(best);
            }
        }
        if !deferred.is_empty() {
            best = self.search_deferred(worker, node, &deferred, best)?;
        }
        Some(Best { value: best.value.max(pruned), ..best })
    }

    /// The value of a move. If there is a `best` so far, the move is tested against that at `plies` less depth, and
    /// searched in full only if it passes. A child that has been scored comes with the value of a `pass`, so that
    /// its rating can mend its forecast.
    #[inline(always)]
    fn try_move(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        Child { mv, score, .. }: Child,
        plies: i32,
        best: Option<i32>,
        pass: Option<i32>,
    ) -> Option<Best> {
        if node.query.depth - plies > 2 {
            self.table.prefetch(self.evaluator.cpu, self.grid().play(node.state, mv));
        }
        let frame = self.evaluator.descend(&mut worker.scratch.stack, node.frame(), mv);
        let mut rating = i32::from(score);
        if self.has_forecasts() {
            worker.nodes += 1;
            rating = self.evaluator.score_inline(&worker.scratch.stack, frame);
            if let Some(pass) = pass {
                self.learn(node, mv, -rating - pass);
            }
        } else if pass.is_none() {
            worker.nodes += 1;
            rating = self.evaluator.score(&worker.scratch.stack, frame);
        }
        let raised = best.map_or(node.query, |best| node.query.raised_to(best));
        let (full, scout) = (raised.child(), raised.scout());
        let child = |query| Node { state: frame.state, query, ..node };

        // 1. The first move gets the full window. A later one is scouted, at its reduced depth.
        let first = if best.is_some() { Query { depth: scout.depth - plies, ..scout } } else { full };
        let mut value = self.child_value(worker, child(first), rating)?;
        // 2. A reduced move that beats alpha is scouted again at the full depth.
        if best.is_some() && plies > 0 && value > raised.alpha {
            value = self.child_value(worker, child(scout), rating)?;
        }
        // 3. One that lands inside the window is searched with all of it.
        if best.is_some() && raised.alpha < value && value < raised.beta {
            value = self.child_value(worker, child(full), rating)?;
        }
        Some(Best { value, mv })
    }

    /// The value of a child for its parent. Its `rating` may be so far outside the window that it stands for a search.
    #[inline(always)]
    fn child_value(&self, worker: &mut Worker<Scratch>, child: Node<N>, rating: i32) -> Option<i32> {
        let (query, futility) =
            (child.query, self.evaluator.margins.futility(child.query.depth, child.query.beta));
        Some(-if query.depth <= 0 {
            rating
        } else if query.is_scout() && rating - futility >= query.beta && !is_decided(query.beta) {
            rating - futility
        } else if query.is_scout() && rating + futility <= query.alpha && !is_decided(query.alpha) {
            rating + futility
        } else {
            self.node(worker, child)?
        })
    }
}

/// Moves the child with the lowest score to the front. Few are ever taken, so this beats a sort.
#[inline(always)]
fn take_best(children: &mut [Child]) -> Child {
    let mut least = i32::MAX;
    for (place, child) in children.iter().enumerate() {
        least = least.min(i32::from(child.score) << 16 | place as i32);
    }
    children.swap(0, usize::from(least as u16));
    children[0]
}

/// A node that fails low has only bounds for its moves, so it keeps the `known` move, which may once have refuted it.
#[inline]
fn table_entry(Best { value, mv }: Best, query: Query, known: Option<Entry>) -> Entry {
    let is_quickest_win = value == -lost_at(query.ply + 1);
    let bound = if is_quickest_win { Bound::Exact } else { Bound::of(value, query.alpha, query.beta) };
    let kept = known.filter(|_| bound == Bound::AtMost && !is_decided(value));
    let mv = kept.map_or(mv, |entry| entry.mv);
    Entry { value: value_to_table(value, query.ply), bound, depth: query.depth, mv }
}

/// The value of an entry, if it is deep enough and its bound cuts off. A proof holds at any depth.
#[inline]
fn table_cutoff(entry: Entry, query: Query) -> Option<i32> {
    let value = value_from_table(entry.value, query.ply);
    let proof = is_decided(value) && entry.bound != if value > 0 { Bound::AtMost } else { Bound::AtLeast };
    ((proof || entry.depth >= query.depth) && entry.bound.settles(value, query.alpha, query.beta))
        .then_some(value)
}

impl<const N: usize, C: Cpu> Tree<N> for Strong<'_, N, C> {
    type Scratch = Scratch;
    const IS_EXACT: bool = false;

    fn aspiration(&self) -> i32 {
        self.evaluator.margins.aspiration.max(1).into()
    }

    fn grid(&self) -> &Grid<N> {
        &self.evaluator.grid
    }

    fn workers(&self) -> &WorkerPool<'_, Scratch> {
        &self.workers
    }

    fn value(&self, worker: &mut Worker<Scratch>, node: Node<N>) -> Option<i32> {
        let Node { state, query, .. } = node;
        worker.nodes += 1;
        if query.depth > 0 && self.grid().in_opening(state.stones) {
            let Best { value, mv } = self.opening_search(worker, node)?;
            // Only `pv_move` reads this entry, so it needs no value.
            self.table.store(state, Entry { value: 0, bound: Bound::Exact, depth: query.depth, mv });
            return Some(value);
        }
        self.evaluator.enter(&mut worker.scratch.stack, query.ply as usize, state);
        self.node_or_leaf(worker, node)
    }

    /// Entering each child afresh would take milliseconds on a large board, even for a move with no time.
    fn value_below_root(&self, worker: &mut Worker<Scratch>, mv: PackedMove, node: Node<N>) -> Option<i32> {
        if self.grid().in_opening(self.root.stones) {
            return self.value(worker, node);
        }
        worker.nodes += 1;
        let Scratch { stack, has_root, .. } = &mut worker.scratch;
        if !std::mem::replace(has_root, true) {
            self.evaluator.enter(stack, 0, self.root);
        }
        self.evaluator.cpu.run(
            #[inline(always)]
            || self.evaluator.descend(stack, Frame { state: self.root, ply: 0 }, mv),
        );
        self.node_or_leaf(worker, node)
    }

    fn pv_move(&self, _: &mut Worker<Scratch>, state: State<N>, depth: i32) -> Option<PackedMove> {
        let mv = self.table.probe(state).filter(|entry| depth > 0 || is_decided(entry.value))?.mv;
        // An entry for a removal may have been made under another opening rule.
        self.grid().moves(state).contains(&mv).then_some(mv)
    }

    fn line(&self, state: State<N>, depth: i32, value: i32, moves: Vec<Move>) -> Line {
        // The weights know the odds between players who look a few plies ahead. A lead is worth more to players
        // who see a larger share of the game: `scripts/measure/calibrate` measures by how much.
        let stones = (state.stones.count() as i32).max(1);
        let odds = self.evaluator.scale.log_odds(value, stones as u32);
        let odds = odds + odds * 7 * depth.min(stones) / (2 * stones);
        let estimate = Score::Estimate(odds.clamp(-MAX_ESTIMATE, MAX_ESTIMATE));
        Line::new(score::proven(value).unwrap_or(estimate), moves)
    }
}
