//! One iteration at the root: the first move alone, then the rest in parallel under a shared bound.

use std::cmp::Reverse;
use std::sync::Mutex;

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
    /// The nodes that the move took last time. A move that is hard to refute is likely to be good.
    effort: u64,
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
    Interrupted,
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

pub struct Root<'a, const N: usize, T> {
    tree: &'a T,
    state: State<N>,
    lines: usize,
    /// In the order in which they are searched.
    moves: Vec<RootMove>,
}

impl<'a, const N: usize, T: Tree<N>> Root<'a, N, T> {
    pub fn new(tree: &'a T, SearchContext { root: state, moves, lines, .. }: SearchContext<N>) -> Self {
        debug_assert!(!moves.is_empty() && lines > 0);
        let root_move = |(rank, &mv)| RootMove { mv, rank, values: [None; 2], effort: 0 };
        Root {
            tree,
            state,
            lines: lines.min(moves.len()),
            moves: moves.iter().enumerate().map(root_move).collect(),
        }
    }

    /// Searches every move to `depth`. Returns the best ones, and whether all moves were seen. What it
    /// returns does not depend on the order in which the threads finish.
    pub fn iterate(
        &mut self,
        worker: &mut Worker<T::Scratch>,
        depth: i32,
        first: Option<PackedMove>,
        parent: &SplitPoint,
    ) -> (Vec<Scored>, bool) {
        self.moves.sort_by_key(|root_move| Some(root_move.mv) != first);
        // The best moves so far, and the effort of each move by its rank.
        let shared = Mutex::new((Vec::<Scored>::new(), vec![0; self.moves.len()]));

        let split = SplitPoint::below(parent);
        let job = |worker: &mut Worker<T::Scratch>, root_move: &RootMove| {
            // A quick refutation counts few nodes, but may touch a fresh page of the table, which takes a millisecond.
            if depth > 1 && self.tree.workers().control.expired() {
                return None;
            }
            // To enter a full list a move must beat the last, or tie with it and rank before it.
            let to_beat = || {
                lock(&shared)
                    .0
                    .get(self.lines - 1)
                    .map(|last| last.value - i32::from(root_move.rank < last.rank))
            };
            let before = worker.nodes;
            let value = match self.move_value(worker, root_move, depth, to_beat, &split) {
                MoveValue::Exact(value) => Some(value),
                MoveValue::TooLow => None,
                MoveValue::Interrupted => return None,
            };
            let (best_moves, efforts) = &mut *lock(&shared);
            efforts[root_move.rank] = worker.nodes - before;
            if let Some(value) = value {
                let key = (Reverse(value), root_move.rank);
                let place = best_moves.partition_point(|best| (Reverse(best.value), best.rank) < key);
                best_moves.insert(place, Scored { value, rank: root_move.rank, mv: root_move.mv });
                best_moves.truncate(self.lines);
            }
            Some(())
        };
        let finished = job(worker, &self.moves[0])
            .and_then(|()| self.tree.workers().share(worker, &split, &self.moves[1..], job))
            .is_some();

        let (best_moves, efforts) = std::mem::take(&mut *lock(&shared));
        let mut places = vec![None; self.moves.len()];
        best_moves.iter().enumerate().for_each(|(place, best)| places[best.rank] = Some(place));
        let place = |root_move: &RootMove| places[root_move.rank];
        for root_move in &mut self.moves {
            root_move.effort = efforts[root_move.rank];
            root_move.values[depth as usize % 2] = place(root_move).map(|place| best_moves[place].value);
        }
        self.moves
            .sort_by_key(|root_move| (place(root_move).unwrap_or(usize::MAX), Reverse(root_move.effort)));
        (best_moves, finished)
    }

    /// A move gets an exact value only if that is above `to_beat`, which other threads raise.
    fn move_value(
        &self,
        worker: &mut Worker<T::Scratch>,
        root_move: &RootMove,
        depth: i32,
        to_beat: impl Fn() -> Option<i32>,
        split: &SplitPoint,
    ) -> MoveValue {
        let state = self.tree.grid().play(self.state, root_move.mv);
        let mut search = |alpha, beta| {
            let query = Query { depth, ply: 0, alpha, beta }.child();
            self.tree.value_below_root(worker, root_move.mv, Node { state, query, split }).map(|value| -value)
        };
        let mut guess = root_move.values[depth as usize % 2].or(root_move.values[!depth as usize % 2]);
        if let Some(alpha) = to_beat() {
            match search(alpha, alpha + 1) {
                None => return MoveValue::Interrupted,
                Some(value) if value <= alpha => return MoveValue::TooLow,
                better => guess = better,
            }
        }
        // Aspiration windows: a narrow one around the guess is cheap. Each miss moves the guess and widens it.
        let (mut guess, mut margin) = guess.map_or((0, INFINITE), |guess| (guess, self.tree.aspiration()));
        loop {
            let floor = to_beat().unwrap_or(-INFINITE);
            let (alpha, beta) = ((guess - margin).max(floor), (guess.max(floor) + margin).min(INFINITE));
            guess = match search(alpha, beta) {
                None => return MoveValue::Interrupted,
                Some(value) if value <= floor => return MoveValue::TooLow,
                Some(value) if alpha < value && value < beta => return MoveValue::Exact(value),
                Some(bound) => bound,
            };
            margin = (2 * margin).min(2 * INFINITE);
        }
    }

    pub fn line(&self, worker: &mut Worker<T::Scratch>, best: &Scored, depth: i32) -> Line {
        let grid = self.tree.grid();
        let (mut moves, mut state) = (vec![best.mv], grid.play(self.state, best.mv));
        while let Some(mv) = self.tree.pv_move(worker, state, depth - moves.len() as i32) {
            moves.push(mv);
            state = grid.play(state, mv);
        }
        self.tree.line(self.state, depth, best.value, grid.to_moves(self.state, &moves))
    }
}
