//! The `strong` style: a selective search on the learned evaluation.
//!
//! The evaluation rates every child before one is searched. The ratings order the moves, and decide how
//! deep each is searched and whether it is searched at all. There are no null moves: in Kōnane a pass would
//! often be the best move.
//!
//! Pruning never makes a false proof. A move that is cut or reduced still adds its value to its node, and that
//! value is an estimate unless the game really ended below it. So a node is lost only if all its moves are.

use super::deepening::deepen;
use super::score::{self, INFINITE, is_decided, lost_at, value_from_table, value_to_table};
use super::tree::{Best, Node, Query, Tree};
use super::{Line, Progress, Report, Score, SearchContext};
use crate::eval::{EvalStack, Evaluator, Frame};
use crate::parallel::table::{Bound, Entry, Table};
use crate::parallel::{SearchControl, Worker, WorkerPool};
use crate::rules::Move;
use crate::rules::children::{Child, ListPool};
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// The nodes between two checks of the limits, on a board of one word.
const POLL_INTERVAL: u64 = 512;
/// Reported estimates stay well below the figure that stands for a proof in UGI.
const MAX_ESTIMATE: i32 = 10_000;

// The figures below were tuned by SPSA in self-play on 8×8. Values are hundredths of log-odds.

/// The futility margin, which is how far a search may move a rating: a base, a part for each ply, and quarters
/// for each ply squared.
const MARGIN: i32 = 35;
const MARGIN_PER_PLY: i32 = 9;
const MARGIN_PER_PLY_SQUARED: i32 = 5;

/// Late move reductions, in 256ths of a ply: the base, and what is taken off it at a PV node.
const REDUCTION: i32 = 45;
const PV_RELIEF: i32 = 270;
/// What is added for a move's place in the order and for its rating's deficit to alpha, in 64ths of that unit.
const LATE_MOVE: i32 = 25;
const DEFICIT: i32 = 165;
const DEFICIT_PER_PLY: i32 = 9;

pub struct Strong<'a, const N: usize, C> {
    evaluator: &'a Evaluator<'a, N, C>,
    root: State<N>,
    table: Table<'a, N>,
    workers: WorkerPool<'a, Scratch>,
}

/// What each thread keeps between nodes.
#[derive(Default)]
pub struct Scratch {
    stack: EvalStack,
    lists: ListPool,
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
    pub(super) fn new(
        evaluator: &'a Evaluator<'a, N, C>,
        root: State<N>,
        table: Table<'a, N>,
        control: &'a SearchControl,
        split_threads: usize,
    ) -> Self {
        let workers = WorkerPool::new(control, split_threads, POLL_INTERVAL / N as u64);
        Strong { evaluator, root, table, workers }
    }

    pub fn search(
        evaluator: &'a Evaluator<'a, N, C>,
        context: SearchContext<'a, N>,
        progress: Progress,
    ) -> Report {
        let SearchContext { root, table, threads, control, .. } = context;
        let tree = |split_threads| Strong::new(evaluator, root, table, control, split_threads);
        if context.lines > 1 {
            // Several moves need a full search, so the root is wide enough to split.
            threads.install(|| deepen(&tree(threads.count()), context, 1, progress))
        } else {
            deepen(&tree(1), context, threads.count(), progress)
        }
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
                let known = self.table.probe(node.state);
                if let Some(value) = known.and_then(|entry| table_cutoff(entry, node.query)) {
                    return Some(value);
                }
                let mut children = worker.scratch.lists.take();
                let best = self.best_move(worker, node, known, &mut children);
                worker.scratch.lists.give_back(children);
                let (Best { value, mv }, Query { depth, ply, alpha, beta }) = (best?, node.query);
                self.table.store(
                    node.state,
                    Entry {
                        value: value_to_table(value, ply),
                        bound: Bound::of(value, alpha, beta),
                        depth,
                        mv,
                    },
                );
                Some(value)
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

        // 1. The game may be over, or end with the next move.
        self.evaluator.grid.list_children(self.evaluator.cpu, state, children);
        let Some(fewest) = children.iter().min_by_key(|child| child.replies) else {
            return Some(Best { value: lost_at(query.ply), mv: PackedMove::NONE });
        };
        if fewest.replies == 0 {
            return Some(Best { value: -lost_at(query.ply + 1), mv: fewest.mv });
        }

        // 2. The table's move often refutes the node, and then no other needs a rating.
        let mut best = Best { value: -INFINITE, mv: PackedMove::NONE };
        if let Some(index) = known.and_then(|entry| children.iter().position(|child| child.mv == entry.mv)) {
            let mut child = children.swap_remove(index);
            self.evaluator.rate(&mut worker.scratch.stack, node.frame(), &mut child);
            worker.nodes += 1;
            best = self.try_move(worker, node, child, query.child())?;
            if best.value >= query.beta {
                return Some(best);
            }
        }

        // 3. Rate the others. A rating far above beta cuts off with no search.
        let cutoff = query.beta + margin(query.depth - 1, query.beta);
        for child in children.iter_mut() {
            if query.depth > 1 {
                self.table.prefetch(self.evaluator.cpu, self.evaluator.grid.play(state, child.mv));
            }
            self.evaluator.rate(&mut worker.scratch.stack, node.frame(), child);
            worker.nodes += 1;
            let value = -i32::from(child.score);
            if value >= cutoff && (query.depth == 1 || query.is_scout()) {
                return Some(Best { value: value - margin(query.depth - 1, query.beta), mv: child.mv });
            }
            if query.depth == 1 && value > best.value {
                best = Best { value, mv: child.mv };
            }
        }
        if query.depth == 1 {
            return Some(best);
        }
        children.sort_unstable_by_key(|child| child.score);

        // 4. Search them, best first.
        let tried = usize::from(best.mv != PackedMove::NONE);
        for (index, &child) in children.iter().enumerate() {
            let found = if best.mv == PackedMove::NONE {
                self.try_move(worker, node, child, query.child())?
            } else {
                self.try_later_move(worker, node, child, tried + index, best.value)?
            };
            best = if found.value > best.value { found } else { best };
            if best.value >= query.beta {
                break;
            }
        }
        Some(best)
    }

    /// The value of a move. `query` is the child's. Its rating may be so far outside the window that it
    /// stands for a search.
    #[inline(always)]
    fn try_move(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        child: Child,
        query: Query,
    ) -> Option<Best> {
        let (rating, mv) = (i32::from(child.score), child.mv);
        let futility = margin(query.depth, query.beta);
        let value = if query.depth <= 0 {
            rating
        } else if query.is_scout() && rating - futility >= query.beta && !is_decided(query.beta) {
            rating - futility
        } else if query.is_scout() && rating + futility <= query.alpha && !is_decided(query.alpha) {
            rating + futility
        } else {
            let state = self.evaluator.descend(&mut worker.scratch.stack, node.frame(), mv).state;
            self.node(worker, Node { state, query, ..node })?
        };
        Some(Best { value: -value, mv })
    }

    /// Tests a move against the `best` so far, at less depth the later and the worse it is. Only a move that passes
    /// is searched in full.
    #[inline(always)]
    fn try_later_move(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        child: Child,
        place: usize,
        best: i32,
    ) -> Option<Best> {
        let raised = node.query.raised_to(best);
        let (alpha, full, scout) = (raised.alpha, raised.child(), raised.scout());
        let plies = reduction(node.query, place, alpha + i32::from(child.score));
        let mut query = Query { depth: scout.depth - plies, ..scout };
        loop {
            let found = self.try_move(worker, node, child, query)?;
            query = match () {
                () if found.value <= alpha => return Some(found),
                () if query.depth < scout.depth => scout,
                () if query.alpha != full.alpha && found.value < node.query.beta => full,
                () => return Some(found),
            };
        }
    }
}

/// How far a search of `depth` plies is likely to move a rating near `bound`, at most. Lopsided ratings
/// move further.
#[inline]
fn margin(depth: i32, bound: i32) -> i32 {
    let even = MARGIN + MARGIN_PER_PLY * depth + MARGIN_PER_PLY_SQUARED * depth * depth / 4;
    if depth <= 0 { 0 } else { even * (256 + bound.abs().min(2000) * 10 / 64) >> 8 }
}

/// The plies to take off a move that has `place` moves before it, and is rated `deficit` below the best.
/// One ply of search always remains.
#[inline]
fn reduction(query: Query, place: usize, deficit: i32) -> i32 {
    let late = log_in_16ths(query.depth) * log_in_16ths(place as i32 + 1) * LATE_MOVE / 64;
    let worse = deficit.clamp(-55, 400) * (DEFICIT + DEFICIT_PER_PLY * query.depth) / 64;
    let plies = (REDUCTION + late + worse - if query.is_scout() { 0 } else { PV_RELIEF }) >> 8;
    plies.clamp(0, (query.depth - 2).max(0))
}

/// The binary logarithm, with straight lines between the powers of two.
#[inline]
fn log_in_16ths(number: i32) -> i32 {
    let whole = number.ilog2() as i32;
    16 * whole + (number << 4 >> whole) - 16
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

    const ASPIRATION: i32 = 24;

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
        // The weights know the odds between players who look one ply ahead. A lead is worth more to players
        // who see a larger share of the game: `scripts/calibrate` measures by how much.
        let stones = (state.stones.count() as i32).max(1);
        let odds = value + value * 13 * depth.min(stones) / (2 * stones);
        let estimate = Score::Estimate(odds.clamp(-MAX_ESTIMATE, MAX_ESTIMATE));
        Line::new(score::proven(value).unwrap_or(estimate), moves)
    }
}
