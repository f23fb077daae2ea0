//! The root split: an iteration searches the first move alone, then the rest in parallel under a shared bound.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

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

/// A thread that comes late to an iteration leaves this many of the moves after the first to those that began it.
/// They are the likeliest to raise the bound, so each gains from waiting for the one before.
const LIKELY_MOVES: usize = 3;

#[derive(Clone, Copy, Debug)]
struct RootMove {
    mv: PackedMove,
    /// Its place in [`root_moves`]. Of two moves with one value, the one with the lower rank is better.
    rank: usize,
    /// The latest exact values at even and at odd depths, which differ because the last mover gains.
    values: [Option<i32>; 2],
}

/// A move with its exact value at the current depth.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub value: i32,
    rank: usize,
    pub mv: PackedMove,
}

/// How a move compares with the best ones so far.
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
    pub fn learn(&mut self, depth: u8, Ranking { best_moves, efforts }: &Ranking) {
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
}

impl Ranking {
    pub fn is_complete(&self) -> bool {
        self.efforts.iter().all(Option::is_some)
    }

    /// Whether its `best` move has beaten `other`, which may come from another depth.
    pub fn prefers(&self, best: &Scored, other: &Scored) -> bool {
        best.rank != other.rank && self.efforts[other.rank].is_some()
    }
}

/// A search of every root move to one depth, which any number of threads may join.
pub struct Iteration<'a, const N: usize, T> {
    tree: &'a T,
    state: State<N>,
    lines: usize,
    pub depth: u8,
    first: RootMove,
    /// The other moves, and whether a thread has taken each.
    rest: Vec<(RootMove, AtomicBool)>,
    /// Cut once the first move has its value.
    first_split: SplitPoint<'a>,
    rest_split: SplitPoint<'a>,
    ranking: Mutex<Ranking>,
}

impl<'a, const N: usize, T: Tree<N>> Iteration<'a, N, T> {
    pub fn new(
        tree: &'a T,
        SearchContext { root: state, lines, .. }: SearchContext<N>,
        RootOrder(order): &RootOrder,
        depth: u8,
        parent: &'a SplitPoint,
    ) -> Self {
        debug_assert!(!order.is_empty() && lines > 0);
        Iteration {
            tree,
            state,
            lines: lines.min(order.len()),
            depth,
            first: order[0],
            rest: order[1..].iter().map(|&root_move| (root_move, AtomicBool::new(false))).collect(),
            ranking: Mutex::new(Ranking { best_moves: Vec::new(), efforts: vec![None; order.len()] }),
            first_split: SplitPoint::below(parent),
            rest_split: SplitPoint::below(parent),
        }
    }

    pub fn ranking(&self) -> Ranking {
        lock(&self.ranking).clone()
    }

    /// The best move of the last iteration to finish before this one began.
    pub fn first_move(&self) -> PackedMove {
        self.first.mv
    }

    /// Whether the first move has its value, against which the others are tested.
    pub fn has_bound(&self) -> bool {
        self.first_split.is_cut()
    }

    pub fn needs_help(&self) -> bool {
        self.has_bound() && !self.unlikely_moves().all(|(_, taken)| taken.load(Relaxed))
    }

    /// The least likely comes first.
    fn unlikely_moves(&self) -> impl Iterator<Item = &(RootMove, AtomicBool)> {
        self.rest.iter().skip(LIKELY_MOVES).rev()
    }

    /// Ends the work of all threads on it.
    pub fn cut(&self) {
        self.rest_split.cut();
        self.first_split.cut();
    }

    /// Searches the first move until some thread has its value, and then the moves that no other thread has taken.
    /// A thread that comes after the first move takes them from the other end.
    pub fn join(&self, worker: &mut Worker<T::Scratch>) {
        let take = |worker: &mut Worker<T::Scratch>, (root_move, taken): &(RootMove, AtomicBool)| {
            if taken.swap(true, Relaxed) {
                Some(())
            } else {
                self.search(worker, root_move, &self.rest_split)
            }
        };
        if self.has_bound() {
            self.unlikely_moves().try_for_each(|root_move| take(worker, root_move));
            return;
        }
        if self.search(worker, &self.first, &self.first_split).is_some() {
            self.first_split.cut();
        }
        if self.has_bound() {
            self.tree.workers().share(worker, &self.rest_split, &self.rest, take);
        }
    }

    /// Adds a move to the ranking, unless it is cut short.
    fn search(
        &self,
        worker: &mut Worker<T::Scratch>,
        root_move: &RootMove,
        split: &SplitPoint,
    ) -> Option<()> {
        // A quick refutation counts few nodes, but may touch a fresh page of the table, which takes a millisecond.
        if self.depth > 1 && self.tree.workers().control.expired() {
            return None;
        }
        let (before, &RootMove { mv, rank, .. }) = (worker.nodes, root_move);
        let value = self.move_value(worker, root_move, split)?;
        let Ranking { best_moves, efforts } = &mut *lock(&self.ranking);
        if let (None, MoveValue::Exact(value)) = (efforts[rank].replace(worker.nodes - before), value) {
            let place =
                best_moves.partition_point(|best| (Reverse(best.value), best.rank) < (Reverse(value), rank));
            best_moves.insert(place, Scored { value, rank, mv });
            best_moves.truncate(self.lines);
        }
        Some(())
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
            match search(alpha, alpha + 1)? {
                value if value <= alpha => return Some(MoveValue::TooLow),
                better => guess = Some(better),
            }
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
