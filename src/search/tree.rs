//! What a search is given, a node and its window, and what the root needs from each style's search.

use super::score::lost_at;
use super::{Forecasts, Line};
use crate::parallel::table::Table;
use crate::parallel::{SearchControl, SplitPoint, Worker, WorkerPool};
use crate::platform::Threads;
use crate::rules::Move;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// All that one search is given.
#[derive(Clone, Copy)]
pub struct SearchContext<'a, const N: usize> {
    pub root: State<N>,
    /// The root's moves that are searched, in the order that breaks ties in value.
    pub moves: &'a [PackedMove],
    /// How many of them get an exact value.
    pub lines: usize,
    /// The soft limit on time holds only from this depth on.
    pub min_depth: u8,
    pub max_depth: u8,
    pub table: Table<'a, N>,
    pub forecasts: &'a Forecasts,
    pub threads: &'a Threads,
    pub control: &'a SearchControl<'a>,
}

/// The parameters of a node: its remaining depth, its distance from the root and its alpha-beta window.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub depth: i32,
    pub ply: i32,
    pub alpha: i32,
    pub beta: i32,
}

impl Query {
    /// The parameters of a child, with the full window.
    #[inline]
    pub fn child(self) -> Query {
        Query { depth: self.depth - 1, ply: self.ply + 1, alpha: -self.beta, beta: -self.alpha }
    }

    /// Whether this is a null window, which asks only for a yes or a no.
    #[inline]
    pub fn is_scout(self) -> bool {
        self.alpha + 1 == self.beta
    }

    /// The same, with alpha raised to `value` if that is higher.
    pub fn raised_to(self, value: i32) -> Query {
        Query { alpha: self.alpha.max(value), ..self }
    }

    /// The parameters of a child, with the null window that tests whether it beats `alpha`.
    #[inline]
    pub fn scout(self) -> Query {
        Query { alpha: -self.alpha - 1, ..self.child() }
    }
}

/// A position in the tree, with its parameters.
#[derive(Clone, Copy)]
pub struct Node<'s, const N: usize> {
    pub state: State<N>,
    pub query: Query,
    /// The nearest split point above, which says when the node's value is no longer needed.
    pub split: &'s SplitPoint<'s>,
}

impl<const N: usize> Node<'_, N> {
    pub fn raised_to(self, value: i32) -> Self {
        Node { query: self.query.raised_to(value), ..self }
    }
}

/// The best move of a node so far.
#[derive(Clone, Copy, Debug)]
pub struct Best {
    pub value: i32,
    pub mv: PackedMove,
}

impl Best {
    /// Of two with one value, the earlier stays.
    #[inline]
    pub fn or_better(self, later: Best) -> Best {
        if later.value > self.value { later } else { self }
    }
}

/// A way to search the game tree.
pub trait Tree<const N: usize>: Sync {
    type Scratch: Default + Send;
    /// Whether it promises minimax values, so that a mere bound is never reported.
    const IS_EXACT: bool = true;

    /// Half the width of the first window around the value that the root expects.
    fn aspiration(&self) -> i32;

    fn grid(&self) -> &Grid<N>;

    fn workers(&self) -> &WorkerPool<'_, Self::Scratch>;

    /// The value of a position. Inside the window it is exact. At or below `alpha` it is an upper bound,
    /// and at or above `beta` a lower one. `None` means that the search was cut short, which cannot happen
    /// at depth 0.
    fn value(&self, worker: &mut Worker<Self::Scratch>, node: Node<N>) -> Option<i32>;

    /// As [`Tree::value`], for the `node` that `mv` leads to from the root.
    fn value_below_root(
        &self,
        worker: &mut Worker<Self::Scratch>,
        _mv: PackedMove,
        node: Node<N>,
    ) -> Option<i32> {
        self.value(worker, node)
    }

    /// The best move in a position of the line that was just searched, with `depth` plies to go.
    fn pv_move(&self, worker: &mut Worker<Self::Scratch>, state: State<N>, depth: i32) -> Option<PackedMove>;

    /// The public form of a value that a search of `state` to `depth` found, and of its moves.
    fn line(&self, state: State<N>, depth: i32, value: i32, moves: Vec<Move>) -> Line;

    /// Plain alpha-beta over every legal move, for the few positions in which stones are removed.
    fn opening_search(&self, worker: &mut Worker<Self::Scratch>, node: Node<N>) -> Option<Best> {
        let mut best = Best { value: lost_at(node.query.ply), mv: PackedMove::NONE };
        for mv in self.grid().moves(node.state) {
            if best.value < node.query.beta {
                let (state, query) =
                    (self.grid().play(node.state, mv), node.query.raised_to(best.value).child());
                let value = -self.value(worker, Node { state, query, ..node })?;
                best = best.or_better(Best { value, mv });
            }
        }
        Some(best)
    }
}
