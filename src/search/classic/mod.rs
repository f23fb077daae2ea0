//! The `classic` style: alpha-beta whose value is exactly that of plain minimax on the move count.
//!
//! Nothing here may change the value. So a table entry counts only at its own depth: a deeper one would be
//! better informed, but it would make the result depend on the order of the search.

mod frontier;

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use self::frontier::Frontier;
use super::deepening::deepen;
use super::score::{self, INFINITE, lost_at, value_from_table, value_to_table};
use super::tree::{Best, Node, Query, Tree};
use super::{Line, Progress, Report, Score, SearchContext};
use crate::parallel::table::{Bound, Entry, Table};
use crate::parallel::{SplitPoint, Worker, WorkerPool};
use crate::rules::Move;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::{MAX_MOVES, PackedMove};

/// Shallower nodes are over before another thread could join in.
const SPLIT_DEPTH: i32 = 6;
/// Enhanced transposition cutoffs: from this depth on it pays to look up every child before searching one.
const ETC_DEPTH: i32 = 5;
/// The nodes between two checks of the limits, on a board of one word.
const POLL_INTERVAL: u64 = 4096;

pub struct Classic<'a, const N: usize, C> {
    cpu: C,
    grid: Grid<N>,
    table: Table<'a, N>,
    workers: WorkerPool<'a, Frontier<N>>,
}

impl<'a, const N: usize, C: Cpu> Classic<'a, N, C> {
    pub fn search(cpu: C, grid: Grid<N>, context: SearchContext<'a, N>, progress: Progress) -> Report {
        let workers =
            WorkerPool::new(context.control, context.threads.count(), POLL_INTERVAL / (N * N) as u64);
        let tree = Classic { cpu, grid, table: context.table, workers };
        context.threads.install(|| deepen(&tree, context, 1, progress))
    }

    /// The value of a position past the opening, at depth 1 or more.
    #[inline(always)]
    fn node(&self, worker: &mut Worker<Frontier<N>>, node: Node<N>) -> Option<i32> {
        debug_assert!(node.query.depth > 0 && !self.grid.in_opening(node.state.stones));
        if node.query.depth <= 2 {
            self.cpu.run(
                #[inline(always)]
                move || frontier::value(self.cpu, &self.grid, &self.workers, worker, node),
            )
        } else {
            self.cpu.run(
                #[inline(always)]
                move || self.inner_node(worker, node),
            )
        }
    }

    #[inline(always)]
    fn inner_node(&self, worker: &mut Worker<Frontier<N>>, node: Node<N>) -> Option<i32> {
        let Node { state, query, split } = node;
        worker.nodes += 1;
        self.workers.poll(worker, split)?;

        // 1. No win from here is quicker than the next move's.
        if query.alpha >= -lost_at(query.ply + 1) {
            return Some(query.alpha);
        }

        // 2. The table may have the answer. If not, its move often refutes the node without any others.
        let mut best = Best { value: -INFINITE, mv: PackedMove::NONE };
        let known = self.table.probe(state);
        if let Some(value) = known.and_then(|entry| table_cutoff(entry, query)) {
            return Some(value);
        }
        if let Some(Entry { mv, .. }) = known {
            best = self.try_move(worker, node, mv, query.child())?;
        }

        if best.value < query.beta {
            // 3. Order the other moves.
            let keys = self.ordered_moves(worker, state, best.mv, query.depth);
            let mut rest = &keys[..];
            if best.mv == PackedMove::NONE && rest.is_empty() {
                return Some(lost_at(query.ply));
            }

            // 4. A child that is already known to refute the node spares a search.
            if query.depth >= ETC_DEPTH {
                for mv in rest.iter().map(|&key| PackedMove(key as u16)) {
                    let entry = self.table.probe(self.grid.play(state, mv));
                    let value =
                        entry.and_then(|entry| table_cutoff(entry, query.raised_to(query.beta - 1).scout()));
                    if let Some(value) = value.filter(|value| -value >= query.beta) {
                        best = Best { value: -value, mv };
                        break;
                    }
                }
            }

            // 5. Search them. Once one has failed to refute the node, the others are likely to be needed.
            while let (true, [key, later @ ..]) = (best.value < query.beta, rest) {
                let mv = PackedMove(*key as u16);
                if best.mv == PackedMove::NONE {
                    best = self.try_move(worker, node, mv, query.child())?;
                } else if query.depth >= SPLIT_DEPTH && !self.workers.is_single_threaded() {
                    best = self.share_moves(worker, node, best, rest)?;
                    break;
                } else {
                    let found = self.try_later_move(worker, node.raised_to(best.value), mv)?;
                    best = best.or_better(found);
                }
                rest = later;
            }
        }

        let (value, bound) =
            (value_to_table(best.value, query.ply), Bound::of(best.value, query.alpha, query.beta));
        self.table.store(state, Entry { value, bound, depth: query.depth, mv: best.mv });
        Some(best.value)
    }

    /// The value of a move. `query` is the child's.
    #[inline(always)]
    fn try_move(
        &self,
        worker: &mut Worker<Frontier<N>>,
        node: Node<N>,
        mv: PackedMove,
        query: Query,
    ) -> Option<Best> {
        let child = Node { state: self.grid.play(node.state, mv), query, ..node };
        Some(Best { value: -self.node(worker, child)?, mv })
    }

    /// Tests a move against alpha, and finds its exact value only if it is better.
    #[inline(always)]
    fn try_later_move(
        &self,
        worker: &mut Worker<Frontier<N>>,
        node: Node<N>,
        mv: PackedMove,
    ) -> Option<Best> {
        let found = self.try_move(worker, node, mv, node.query.scout())?;
        if node.query.alpha < found.value && found.value < node.query.beta {
            return self.try_move(worker, node, mv, node.query.raised_to(found.value - 1).child());
        }
        Some(found)
    }

    /// Searches a node's later moves on several threads, under a shared alpha.
    #[inline(never)]
    fn share_moves(
        &self,
        worker: &mut Worker<Frontier<N>>,
        node: Node<N>,
        first: Best,
        keys: &[i32],
    ) -> Option<Best> {
        // Among equal values a move that raised alpha ranks above one that only failed to beat it.
        let pack = |best: Best, raised: bool| {
            i64::from(best.value) << 17 | i64::from(raised) << 16 | i64::from(best.mv.0)
        };
        let (split, shared, beta) =
            (&SplitPoint::below(node.split), AtomicI64::new(pack(first, true)), node.query.beta);
        let finished = self.workers.share(worker, split, keys, |worker, &key| {
            let node = Node { split, ..node }.raised_to((shared.load(Relaxed) >> 17) as i32);
            if node.query.alpha < beta {
                let found = self.try_later_move(worker, node, PackedMove(key as u16))?;
                shared.fetch_max(pack(found, found.value > node.query.alpha), Relaxed);
                if found.value >= beta {
                    split.cut();
                }
            }
            Some(())
        });
        let packed = shared.into_inner();
        let best = Best { value: (packed >> 17) as i32, mv: PackedMove(packed as u16) };
        (best.value >= beta || finished.is_some()).then_some(best)
    }

    /// Every move but `tried`, most promising first, each in the low half of a key.
    #[inline(always)]
    fn ordered_moves(
        &self,
        worker: &mut Worker<Frontier<N>>,
        state: State<N>,
        tried: PackedMove,
        depth: i32,
    ) -> ArrayVec<i32, MAX_MOVES> {
        let (mut keys, mut index) = (ArrayVec::<i32, MAX_MOVES>::new(), 0);
        let order_keys = worker.scratch.rate_children(self.cpu, &self.grid, state);
        self.grid.each_jump(
            state,
            #[inline(always)]
            |mv| {
                if mv != tried {
                    keys.push(-(order_keys[index] >> 16) << 16 | i32::from(mv.0));
                    if depth > 3 {
                        self.table.prefetch(self.cpu, self.grid.play(state, mv));
                    }
                }
                index += 1;
            },
        );
        keys.sort_unstable();
        keys
    }
}

/// The value of an entry, if it has this very depth and its bound cuts off.
#[inline]
fn table_cutoff(entry: Entry, query: Query) -> Option<i32> {
    let value = value_from_table(entry.value, query.ply);
    (entry.depth == query.depth && entry.bound.settles(value, query.alpha, query.beta)).then_some(value)
}

impl<const N: usize, C: Cpu> Tree<N> for Classic<'_, N, C> {
    type Scratch = Frontier<N>;

    fn aspiration(&self) -> i32 {
        1
    }

    fn grid(&self) -> &Grid<N> {
        &self.grid
    }

    fn workers(&self) -> &WorkerPool<'_, Frontier<N>> {
        &self.workers
    }

    fn value(&self, worker: &mut Worker<Frontier<N>>, node: Node<N>) -> Option<i32> {
        let Node { state, query, .. } = node;
        if query.depth > 0 && !self.grid.in_opening(state.stones) {
            return self.node(worker, node);
        }
        worker.nodes += 1;
        if query.depth > 0 {
            return self.opening_search(worker, node).map(|best| best.value);
        }
        let count = |state: State<N>| match self.grid.in_opening(state.stones) {
            true => self.grid.moves(state).len() as i32,
            false => self.grid.count_jumps(state) as i32,
        };
        let (own, other) = (count(state), count(state.passed()));
        Some(if own == 0 { lost_at(query.ply) } else { own - other })
    }

    fn pv_move(&self, worker: &mut Worker<Frontier<N>>, state: State<N>, depth: i32) -> Option<PackedMove> {
        if depth == 0 {
            return None;
        }
        if depth > 2 && !self.grid.in_opening(state.stones) {
            return self.table.probe(state).filter(|entry| entry.depth == depth).map(|entry| entry.mv);
        }
        // The table has neither of these kinds of node. It does have the children of a removal.
        let query = Query { depth, ply: 0, alpha: -INFINITE, beta: INFINITE }.child();
        let split = &SplitPoint::default();
        // With a thousand moves, the lines take as long as their iteration did.
        if N > 1 {
            self.workers.poll(worker, split)?;
        }
        let mut value = |mv| self.value(worker, Node { state: self.grid.play(state, mv), query, split });
        let values: Option<Vec<_>> =
            self.grid.moves(state).into_iter().map(|mv| Some((value(mv)?, mv))).collect();
        values?.into_iter().min_by_key(|&(value, _)| value).map(|(_, mv)| mv)
    }

    fn line(&self, _: State<N>, _: i32, value: i32, moves: Vec<Move>) -> Line {
        let proven = score::proven(value);
        let win_probability = proven.map(|_| f64::from(u8::from(value > 0)));
        let score = proven.unwrap_or(Score::Estimate(100 * value));
        Line { score, win_probability, estimate: None, moves }
    }
}
