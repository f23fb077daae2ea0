//! The `classic` style: alpha-beta whose value is exactly that of plain minimax on the move count.
//!
//! Nothing here may change the value. So a table entry counts only at its own depth: a deeper one would be
//! better informed, but it would make the result depend on the order of the search.

mod frontier;

use arrayvec::ArrayVec;

use self::frontier::Frontier;
use super::score::{self, INFINITE, lost_at, seen_from};
use super::tree::{Best, Query, Tree, share_moves};
use super::{Line, Score};
use crate::parallel::table::{Bound, Entry, Table};
use crate::parallel::{SearchControl, Split, Worker, WorkerPool};
use crate::rules::Move;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::{MAX_MOVES, PackedMove};

/// Shallower nodes are over before another thread could join in.
const SPLIT_DEPTH: i32 = 6;
/// From this depth on it pays to look for every child in the table before searching one.
const PEEK_DEPTH: i32 = 5;

pub struct Classic<'a, const N: usize, C> {
    cpu: C,
    grid: Grid<N>,
    table: Table<'a, N>,
    workers: WorkerPool<'a, Frontier<N>>,
}

type Hand<const N: usize> = Worker<Frontier<N>>;

impl<'a, const N: usize, C: Cpu> Classic<'a, N, C> {
    pub fn new(
        cpu: C,
        grid: Grid<N>,
        table: Table<'a, N>,
        control: &'a SearchControl,
        threads: usize,
    ) -> Self {
        Classic { cpu, grid, table, workers: WorkerPool::new(control, threads, 4096 / (N * N) as u64) }
    }

    /// The value of a position past the opening, at depth 1 or more.
    #[inline(always)]
    fn node(&self, worker: &mut Hand<N>, state: State<N>, query: Query, split: &Split) -> Option<i32> {
        if query.depth <= 2 {
            Some(self.cpu.run(
                #[inline(always)]
                move || frontier::value(self.cpu, &self.grid, worker, state, query),
            ))
        } else {
            self.cpu.run(
                #[inline(always)]
                move || self.inner_node(worker, state, query, split),
            )
        }
    }

    #[inline(always)]
    fn inner_node(&self, worker: &mut Hand<N>, state: State<N>, query: Query, split: &Split) -> Option<i32> {
        worker.nodes += 1;
        self.workers.proceed(worker, split)?;

        // 1. No win from here is quicker than the next move's.
        if query.alpha >= -lost_at(query.ply + 1) {
            return Some(query.alpha);
        }

        // 2. The table may have the answer. If not, its move often refutes the node without any others.
        let mut best = Best { value: -INFINITE, mv: PackedMove::NONE };
        let known = self.table.probe(state);
        if let Some(value) = known.and_then(|entry| answer(entry, query)) {
            return Some(value);
        }
        if let Some(Entry { mv, .. }) = known {
            best = self.try_move(worker, state, mv, query.child(query.alpha), split)?;
        }

        if best.value < query.beta {
            // 3. Order the other moves.
            let keys = self.ordered_moves(worker, state, best.mv, query.depth);
            let mut rest = &keys[..];
            if best.mv == PackedMove::NONE && rest.is_empty() {
                return Some(lost_at(query.ply));
            }

            // 4. A child that is already known to refute the node spares a search.
            if query.depth >= PEEK_DEPTH {
                for mv in rest.iter().map(|&key| PackedMove(key as u16)) {
                    let entry = self.table.probe(self.grid.play(state, mv));
                    let value = entry.and_then(|entry| answer(entry, query.scout(query.beta - 1)));
                    if let Some(value) = value.filter(|value| -value >= query.beta) {
                        best = Best { value: -value, mv };
                        break;
                    }
                }
            }

            // 5. Search them. Once one has failed to refute the node, the others are likely to be needed.
            while let (true, [key, later @ ..]) = (best.value < query.beta, rest) {
                let (mv, alpha) = (PackedMove(*key as u16), query.alpha.max(best.value));
                if best.mv == PackedMove::NONE {
                    best = self.try_move(worker, state, mv, query.child(alpha), split)?;
                } else if query.depth >= SPLIT_DEPTH && !self.workers.is_alone() {
                    best = share_moves(
                        &self.workers,
                        worker,
                        (query, split),
                        (best, rest),
                        |worker, key, alpha, split| {
                            self.try_later_move(worker, state, PackedMove(*key as u16), (query, alpha), split)
                        },
                    )?;
                    break;
                } else {
                    let found = self.try_later_move(worker, state, mv, (query, alpha), split)?;
                    best = if found.value > best.value { found } else { best };
                }
                rest = later;
            }
        }

        let (value, bound) =
            (seen_from(best.value, query.ply), Bound::of(best.value, query.alpha, query.beta));
        self.table.store(state, Entry { value, bound, depth: query.depth, mv: best.mv });
        Some(best.value)
    }

    #[inline(always)]
    fn try_move(
        &self,
        worker: &mut Hand<N>,
        state: State<N>,
        mv: PackedMove,
        query: Query,
        split: &Split,
    ) -> Option<Best> {
        Some(Best { value: -self.node(worker, self.grid.play(state, mv), query, split)?, mv })
    }

    /// Tests a move against `alpha`, and finds its exact value only if it is better.
    #[inline(always)]
    fn try_later_move(
        &self,
        worker: &mut Hand<N>,
        state: State<N>,
        mv: PackedMove,
        (query, alpha): (Query, i32),
        split: &Split,
    ) -> Option<Best> {
        let found = self.try_move(worker, state, mv, query.scout(alpha), split)?;
        if alpha < found.value && found.value < query.beta {
            return self.try_move(worker, state, mv, query.child(found.value - 1), split);
        }
        Some(found)
    }

    /// Every move but `tried`, most promising first, each in the low half of a key.
    #[inline(always)]
    fn ordered_moves(
        &self,
        worker: &mut Hand<N>,
        state: State<N>,
        tried: PackedMove,
        depth: i32,
    ) -> ArrayVec<i32, MAX_MOVES> {
        let (mut keys, mut index) = (ArrayVec::<i32, MAX_MOVES>::new(), 0);
        let promise = worker.scratch.rate_children(self.cpu, &self.grid, state);
        self.grid.each_jump(
            state,
            #[inline(always)]
            |mv| {
                if mv != tried {
                    keys.push(-(promise[index] >> 16) << 16 | i32::from(mv.0));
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

    /// Plain alpha-beta, for the horizon and for the few positions in which stones are removed.
    fn plain_node(&self, worker: &mut Hand<N>, state: State<N>, query: Query, split: &Split) -> Option<i32> {
        worker.nodes += 1;
        let (moves, mut best) = (self.grid.moves(state), lost_at(query.ply));
        if query.depth == 0 && !moves.is_empty() {
            return Some(moves.len() as i32 - self.grid.moves(state.passed()).len() as i32);
        }
        for mv in moves {
            if best < query.beta {
                let child = self.grid.play(state, mv);
                best = best.max(-self.value(worker, child, query.child(query.alpha.max(best)), split)?);
            }
        }
        Some(best)
    }
}

/// What an entry says about a query, if that is a full answer.
#[inline(always)]
fn answer(entry: Entry, query: Query) -> Option<i32> {
    let value = seen_from(entry.value, -query.ply);
    (entry.depth == query.depth && entry.bound.settles(value, query.alpha, query.beta)).then_some(value)
}

impl<const N: usize, C: Cpu> Tree<N> for Classic<'_, N, C> {
    type Scratch = Frontier<N>;

    const ASPIRATION: i32 = 1;

    fn grid(&self) -> &Grid<N> {
        &self.grid
    }

    fn workers(&self) -> &WorkerPool<'_, Frontier<N>> {
        &self.workers
    }

    fn value(&self, worker: &mut Hand<N>, state: State<N>, query: Query, split: &Split) -> Option<i32> {
        if query.depth == 0 || self.grid.in_opening(state.stones) {
            self.plain_node(worker, state, query, split)
        } else {
            self.node(worker, state, query, split)
        }
    }

    fn follow(&self, worker: &mut Hand<N>, state: State<N>, depth: i32) -> Option<PackedMove> {
        if depth == 0 {
            return None;
        }
        if depth > 2 && !self.grid.in_opening(state.stones) {
            return self.table.probe(state).filter(|entry| entry.depth == depth).map(|entry| entry.mv);
        }
        // The table has neither of these kinds of node. It does have the children of a removal.
        let query = Query { depth, ply: 0, alpha: -INFINITE, beta: INFINITE }.child(-INFINITE);
        let mut value = |mv| self.value(worker, self.grid.play(state, mv), query, &Split::default());
        let values: Option<Vec<_>> =
            self.grid.moves(state).into_iter().map(|mv| Some((value(mv)?, mv))).collect();
        values?.into_iter().min_by_key(|&(value, _)| value).map(|(_, mv)| mv)
    }

    fn line(&self, _: State<N>, _: i32, value: i32, moves: Vec<Move>) -> Line {
        let proven = score::proven(value);
        let win_probability = proven.map(|_| f64::from(u8::from(value > 0)));
        Line { score: proven.unwrap_or(Score::Estimate(100 * value)), win_probability, moves }
    }
}
