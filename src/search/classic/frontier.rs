//! The last two plies of a classic search, where nearly all of its time goes. They use no table, and score
//! four positions at a time.

use crate::parallel::{Worker, WorkerPool};
use crate::rules::batch::{Batch, LANES, count_jumps};
use crate::rules::bitboard::Bitboard;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::search::score::{INFINITE, lost_at};
use crate::search::tree::{Node, Query};

/// A thread's lists for the positions of the last two plies.
pub struct Frontier<const N: usize> {
    children: Batch<N>,
    leaves: Batch<N>,
    /// For each child, its ordering score in the high half and its index in the low half.
    order_keys: Vec<i32>,
}

impl<const N: usize> Default for Frontier<N> {
    fn default() -> Self {
        let most = Batch::<N>::MAX_CHILDREN;
        Frontier { children: Batch::new(most), leaves: Batch::new(most), order_keys: vec![0; most + LANES] }
    }
}

impl<const N: usize> Frontier<N> {
    /// Lists the children and says how promising each is, in the order of [`Grid::each_jump`].
    #[inline(always)]
    pub fn rate_children(&mut self, cpu: impl Cpu, grid: &Grid<N>, state: State<N>) -> &[i32] {
        self.children.clear();
        self.children.push_children(grid, state);
        for (index, (group, keys)) in
            self.children.groups().iter().zip(self.order_keys.as_chunks_mut::<LANES>().0).enumerate()
        {
            let (own, replies) = count_both(cpu, grid, group, state.side);
            for lane in 0..LANES {
                // Replies count for more than they do in the score, as few of them also mean a small tree.
                keys[lane] =
                    (2 * own[lane] as i32 - 3 * replies[lane] as i32) << 16 | (LANES * index + lane) as i32;
            }
        }
        &self.order_keys[..self.children.positions().len()]
    }
}

#[inline(always)]
fn count_both<const N: usize>(
    cpu: impl Cpu,
    grid: &Grid<N>,
    group: &[Bitboard<N>; LANES],
    side: usize,
) -> ([u64; LANES], [u64; LANES]) {
    (count_jumps(cpu, grid, group, side), count_jumps(cpu, grid, group, side ^ 1))
}

/// The value of a position at depth 1 or 2, or `None` if the search was cut short.
#[inline(always)]
pub fn value<const N: usize>(
    cpu: impl Cpu,
    grid: &Grid<N>,
    workers: &WorkerPool<Frontier<N>>,
    worker: &mut Worker<Frontier<N>>,
    Node { state, query, split }: Node<N>,
) -> Option<i32> {
    debug_assert!((1..=2).contains(&query.depth));
    if query.depth == 1 {
        return polled_last_ply(cpu, grid, workers, worker, Node { state, query, split });
    }
    worker.nodes += 1;
    let (count, mut best) = (worker.scratch.rate_children(cpu, grid, state).len(), lost_at(query.ply));
    for _ in 0..count {
        let keys = &mut worker.scratch.order_keys[..count];
        let index = keys.iter().fold(i32::MIN, |most, &key| most.max(key)) as u16 as usize;
        keys[index] = i32::MIN;
        let state = State { stones: worker.scratch.children.positions()[index], side: state.side ^ 1 };
        let child = Node { state, query: query.raised_to(best).child(), split };
        best = best.max(-polled_last_ply(cpu, grid, workers, worker, child)?);
        if best >= query.beta {
            break;
        }
    }
    Some(best)
}

/// On a large board two plies can hold a million positions. On a board of one word they take microseconds.
#[inline(always)]
fn polled_last_ply<const N: usize>(
    cpu: impl Cpu,
    grid: &Grid<N>,
    workers: &WorkerPool<Frontier<N>>,
    worker: &mut Worker<Frontier<N>>,
    node: Node<N>,
) -> Option<i32> {
    if N > 1 {
        workers.poll(worker, node.split)?;
    }
    Some(last_ply(cpu, grid, &mut worker.scratch.leaves, &mut worker.nodes, node.state, node.query))
}

#[inline(always)]
fn last_ply<const N: usize>(
    cpu: impl Cpu,
    grid: &Grid<N>,
    leaves: &mut Batch<N>,
    nodes: &mut u64,
    state: State<N>,
    query: Query,
) -> i32 {
    *nodes += 1;
    leaves.clear();
    leaves.push_children(grid, state);
    let Some(&first) = leaves.positions().first() else { return lost_at(query.ply) };
    leaves.pad(first);
    let (mut best, mut seen) = (-INFINITE, 0);
    for group in leaves.groups() {
        let (own, replies) = count_both(cpu, grid, group, state.side);
        for lane in 0..LANES {
            let lead = own[lane] as i32 - replies[lane] as i32;
            best = best.max(if replies[lane] == 0 { -lost_at(query.ply + 1) } else { lead });
        }
        seen += LANES;
        if best >= query.beta {
            break;
        }
    }
    *nodes += seen.min(leaves.positions().len()) as u64;
    best
}
