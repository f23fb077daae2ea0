//! What the root needs from a style, and the parallel move loop that the styles share.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use super::Line;
use crate::parallel::{Split, Worker, WorkerPool};
use crate::rules::Move;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// What a node is asked: how far to look, and which values matter.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub depth: i32,
    pub ply: i32,
    pub alpha: i32,
    pub beta: i32,
}

impl Query {
    /// The question for a child, once the best value so far is `alpha`.
    #[inline(always)]
    pub fn child(self, alpha: i32) -> Query {
        Query { depth: self.depth - 1, ply: self.ply + 1, alpha: -self.beta, beta: -alpha }
    }

    /// Whether only a yes or a no is wanted.
    #[inline(always)]
    pub fn is_scout(self) -> bool {
        self.alpha + 1 == self.beta
    }

    /// The cheaper question of whether a child beats `alpha` at all.
    #[inline(always)]
    pub fn scout(self, alpha: i32) -> Query {
        Query { alpha: -alpha - 1, ..self.child(alpha) }
    }
}

/// The best move of a node so far.
#[derive(Clone, Copy, Debug)]
pub struct Best {
    pub value: i32,
    pub mv: PackedMove,
}

/// A way to search the game tree.
pub trait Tree<const N: usize>: Sync {
    type Scratch: Default + Send;

    /// Half the width of the first window around the value that the root expects.
    const ASPIRATION: i32;

    fn grid(&self) -> &Grid<N>;

    fn workers(&self) -> &WorkerPool<'_, Self::Scratch>;

    /// The value of a position. Inside the window it is exact. At or below `alpha` it is an upper bound,
    /// and at or above `beta` a lower one. `None` means that the search was cut short, which cannot happen
    /// at depth 0.
    fn value(
        &self,
        worker: &mut Worker<Self::Scratch>,
        state: State<N>,
        query: Query,
        split: &Split,
    ) -> Option<i32>;

    /// The best move in a position of the line that was just searched, with `depth` plies to go.
    fn follow(&self, worker: &mut Worker<Self::Scratch>, state: State<N>, depth: i32) -> Option<PackedMove>;

    /// The public form of a value that a search of `state` to `depth` found, and of its moves.
    fn line(&self, state: State<N>, depth: i32, value: i32, moves: Vec<Move>) -> Line;
}

/// Searches a node's later moves on several threads under a shared bound. `search` gets a move and the
/// current alpha, and returns the move with its value.
#[inline(never)]
pub fn share_moves<S: Default + Send, T: Sync>(
    workers: &WorkerPool<S>,
    worker: &mut Worker<S>,
    (query, parent): (Query, &Split),
    (first, moves): (Best, &[T]),
    search: impl Fn(&mut Worker<S>, &T, i32, &Split) -> Option<Best> + Sync,
) -> Option<Best> {
    // Among equal values a move that raised alpha ranks above one that only failed to beat it.
    let pack = |best: Best, raised: bool| {
        i64::from(best.value) << 17 | i64::from(raised) << 16 | i64::from(best.mv.0)
    };
    let (split, shared) = (Split::below(parent), AtomicI64::new(pack(first, true)));
    let finished = workers.share(worker, &split, moves, |worker, item| {
        let alpha = query.alpha.max((shared.load(Relaxed) >> 17) as i32);
        if alpha < query.beta {
            let found = search(worker, item, alpha, &split)?;
            shared.fetch_max(pack(found, found.value > alpha), Relaxed);
            if found.value >= query.beta {
                split.cut();
            }
        }
        Some(())
    });
    let packed = shared.into_inner();
    let best = Best { value: (packed >> 17) as i32, mv: PackedMove(packed as u16) };
    (best.value >= query.beta || finished.is_some()).then_some(best)
}
