//! The root split: all threads search the first move, and then divide the rest under a shared bound.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::SplitMix64;

use super::score::INFINITE;
use super::tree::{Node, Query, Tree};
use super::{Line, SearchContext};
use crate::parallel::{SplitPoint, Worker, lock};
use crate::rules::Move;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

#[derive(Clone, Copy, Debug)]
struct RootMove {
    mv: PackedMove,
    /// Its place in [`root_moves`]. Of two moves with one value, the one with the lower rank is better.
    rank: usize,
    /// The latest exact values at even and at odd depths, which differ because the last mover gains.
    values: [Option<i32>; 2],
}

/// A move with its value at the current depth.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub value: i32,
    rank: usize,
    pub mv: PackedMove,
}

/// How a move compares with the best ones so far.
#[derive(Clone, Copy)]
enum MoveValue {
    Exact(i32),
    TooLow,
}

/// The legal moves among `chosen`, or all of them if it has none. Their order breaks ties in value.
pub fn root_moves<const N: usize>(
    grid: &Grid<N>,
    state: State<N>,
    chosen: &[Move],
    seed: u64,
) -> Vec<PackedMove> {
    let mut moves = grid.sorted_moves(state).to_vec();
    if seed != 0 {
        moves.shuffle(&mut SplitMix64::seed_from_u64(seed ^ state.stones.hash()));
    }
    let is_chosen = |&mv: &PackedMove| chosen.contains(&grid.to_move(state, mv));
    if !chosen.is_empty() && moves.iter().any(is_chosen) {
        moves.retain(is_chosen);
    }
    moves
}

/// The root's moves, in the order in which the next iteration searches them.
pub struct RootOrder(Vec<RootMove>);

impl RootOrder {
    pub fn new(moves: &[PackedMove]) -> RootOrder {
        let root_move = |(rank, &mv)| RootMove { mv, rank, values: [None; 2] };
        RootOrder(moves.iter().enumerate().map(root_move).collect())
    }

    /// Puts the best moves of a finished iteration first, and then those that were hardest to refute.
    pub fn learn(&mut self, depth: u8, Ranking { best_moves, efforts, .. }: &Ranking) {
        let mut places = vec![None; self.0.len()];
        best_moves.iter().enumerate().for_each(|(place, best)| places[best.rank] = Some(place));
        for RootMove { rank, values, .. } in &mut self.0 {
            values[usize::from(depth % 2)] = places[*rank].map(|place| best_moves[place].value);
        }
        self.0.sort_by_key(|&RootMove { rank, .. }| {
            (places[rank].unwrap_or(usize::MAX), Reverse(efforts[rank]))
        });
    }
}

/// What an iteration has found so far.
#[derive(Clone)]
pub struct Ranking {
    /// Once all moves are searched, these do not depend on the order in which the threads finished.
    pub best_moves: Vec<Scored>,
    /// The nodes of each move that has been searched, by its rank. A move that is hard to refute is likely to be good.
    efforts: Vec<Option<u64>>,
    /// A move that has beaten the bound, with its least value, while the exact one is searched.
    challenger: Option<Scored>,
}

impl Ranking {
    pub fn is_complete(&self) -> bool {
        self.efforts.iter().all(Option::is_some)
    }

    /// The best move so far, if it has beaten `other`, which may come from another depth.
    pub fn better_than(&self, other: Scored) -> Option<Scored> {
        let best = self.challenger.iter().chain(self.best_moves.first()).max_by_key(|best| best.value)?;
        (best.rank != other.rank && self.efforts[other.rank].is_some()).then_some(*best)
    }
}

/// A root move's part of an iteration.
struct Job<'a> {
    root_move: RootMove,
    is_taken: AtomicBool,
    /// Those of all threads that have worked on it.
    nodes: AtomicU64,
    /// Cut once some thread has its value.
    split: SplitPoint<'a>,
}

/// A search of every root move to one depth, which any number of threads may join.
pub struct Iteration<'a, const N: usize, T> {
    tree: &'a T,
    state: State<N>,
    lines: usize,
    pub depth: u8,
    jobs: Vec<Job<'a>>,
    split: &'a SplitPoint<'a>,
    ranking: Mutex<Ranking>,
}

impl<'a, const N: usize, T: Tree<N>> Iteration<'a, N, T> {
    pub fn new(
        tree: &'a T,
        SearchContext { root: state, lines, .. }: SearchContext<N>,
        RootOrder(order): &RootOrder,
        depth: u8,
        split: &'a SplitPoint,
    ) -> Self {
        debug_assert!(!order.is_empty() && lines > 0);
        let job = |&root_move| Job {
            root_move,
            is_taken: false.into(),
            nodes: 0.into(),
            split: SplitPoint::below(split),
        };
        Iteration {
            tree,
            state,
            lines: lines.min(order.len()),
            depth,
            jobs: order.iter().map(job).collect(),
            split,
            ranking: Mutex::new(Ranking {
                best_moves: Vec::new(),
                efforts: vec![None; order.len()],
                challenger: None,
            }),
        }
    }

    pub fn ranking(&self) -> Ranking {
        lock(&self.ranking).clone()
    }

    /// Works until every move has its value, or a limit is reached.
    pub fn join(&self, worker: &mut Worker<T::Scratch>) -> Option<()> {
        // 1. The first move gives the bound, so every thread works on it.
        let (first, rest) = self.jobs.split_first()?;
        self.search(worker, first)?;
        // 2. Each of the others goes to one thread.
        self.tree.workers().share(worker, self.split, rest, |worker, job| {
            if job.is_taken.swap(true, Relaxed) { Some(()) } else { self.search(worker, job) }
        })?;
        // 3. A thread that finds none left helps with those that still run.
        rest.iter().try_for_each(|job| self.search(worker, job))
    }

    /// Works on a move until some thread has added it to the ranking. `None` if a limit comes first.
    fn search(&self, worker: &mut Worker<T::Scratch>, job: &Job) -> Option<()> {
        // A quick refutation counts few nodes, but may touch a fresh page of the table, which takes a millisecond.
        if !job.split.is_cut() && (self.depth == 1 || !self.tree.workers().control.expired()) {
            let before = worker.nodes;
            let value = self.move_value(worker, &job.root_move, &job.split);
            job.nodes.fetch_add(worker.nodes - before, Relaxed);
            value.inspect(|&value| self.rank(job, value));
        }
        (job.split.is_cut() && !self.split.is_cut()).then_some(())
    }

    fn rank(&self, job: &Job, value: MoveValue) {
        let (Ranking { best_moves, efforts, challenger }, RootMove { mv, rank, .. }) =
            (&mut *lock(&self.ranking), job.root_move);
        challenger.take_if(|challenger| challenger.rank == rank);
        if let (None, MoveValue::Exact(value)) = (efforts[rank].replace(job.nodes.load(Relaxed)), value) {
            let place =
                best_moves.partition_point(|best| (Reverse(best.value), best.rank) < (Reverse(value), rank));
            best_moves.insert(place, Scored { value, rank, mv });
            best_moves.truncate(self.lines);
        }
        job.split.cut();
    }

    /// Much of a search goes into the exact values of new best moves, so time often runs out in one.
    fn challenge(&self, &RootMove { mv, rank, .. }: &RootMove, value: i32) {
        let ranking = &mut *lock(&self.ranking);
        if !T::IS_EXACT && ranking.efforts[rank].is_none() {
            ranking.challenger = Some(Scored { value, rank, mv });
        }
    }

    /// To enter a full list a move must beat the last, or tie with it and rank before it. Other threads raise this.
    fn to_beat(&self, root_move: &RootMove) -> Option<i32> {
        let last = lock(&self.ranking).best_moves.get(self.lines - 1).copied()?;
        Some(last.value - i32::from(root_move.rank < last.rank))
    }

    fn move_value(
        &self,
        worker: &mut Worker<T::Scratch>,
        root_move: &RootMove,
        split: &SplitPoint,
    ) -> Option<MoveValue> {
        let state = self.tree.grid().play(self.state, root_move.mv);
        let mut search = |alpha, beta| {
            let query = Query { depth: self.depth.into(), ply: 0, alpha, beta }.child();
            Some(-self.tree.value_below_root(worker, root_move.mv, Node { state, query, split })?)
        };
        let parity = usize::from(self.depth % 2);
        let mut guess = root_move.values[parity].or(root_move.values[1 - parity]);
        if let Some(alpha) = self.to_beat(root_move) {
            let bound = search(alpha, alpha + 1)?;
            if bound <= alpha {
                return Some(MoveValue::TooLow);
            }
            self.challenge(root_move, bound);
            guess = Some(bound);
        }
        // Aspiration windows: a narrow one around the guess is cheap. Each miss moves the guess and widens it.
        let (mut guess, mut margin) = guess.map_or((0, INFINITE), |guess| (guess, self.tree.aspiration()));
        loop {
            let floor = self.to_beat(root_move).unwrap_or(-INFINITE);
            let (alpha, beta) = ((guess - margin).max(floor), (guess.max(floor) + margin).min(INFINITE));
            guess = match search(alpha, beta)? {
                value if value <= floor => return Some(MoveValue::TooLow),
                value if alpha < value && value < beta => return Some(MoveValue::Exact(value)),
                bound => bound,
            };
            margin = (2 * margin).min(2 * INFINITE);
        }
    }

    pub fn line(&self, best: &Scored) -> Line {
        let (grid, depth) = (self.tree.grid(), i32::from(self.depth));
        let (mut moves, mut state) = (vec![best.mv], grid.play(self.state, best.mv));
        self.tree.workers().with_worker(|worker| {
            while let Some(mv) = self.tree.pv_move(worker, state, depth - moves.len() as i32) {
                moves.push(mv);
                state = grid.play(state, mv);
            }
        });
        self.tree.line(self.state, depth, best.value, grid.to_moves(self.state, &moves))
    }
}
