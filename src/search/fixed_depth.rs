//! `strong` as a teacher, for searches so small that a root of their own would cost as much as they do.

use super::Score;
use super::score::{INFINITE, proven};
use super::strong::{Forecasts, Strong};
use super::tree::{Node, Query, Tree};
use crate::eval::Evaluator;
use crate::parallel::table::Table;
use crate::parallel::{SearchControl, SplitPoint};
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;

pub struct FixedDepth<'a, const N: usize, C>(Strong<'a, N, C>);

impl<'a, const N: usize, C: Cpu> FixedDepth<'a, N, C> {
    /// `control` must have no limits, and no other thread may use the table.
    pub fn new(
        evaluator: &'a Evaluator<'a, N, C>,
        table: Table<'a, N>,
        forecasts: &'a Forecasts,
        control: &'a SearchControl,
    ) -> Self {
        let any_root = State { stones: evaluator.grid.all, side: 0 };
        FixedDepth(Strong::new(evaluator, any_root, table, forecasts, control))
    }

    /// The best move of a position that has moves, and its score on the scale of the weights.
    pub fn best(&self, state: State<N>, depth: u8) -> (PackedMove, Score) {
        let (FixedDepth(tree), split) = (self, &SplitPoint::default());
        let found = tree.workers().with_worker(|worker| {
            let mut value = None;
            for depth in (2 - i32::from(depth) % 2..=depth.into()).step_by(2) {
                let query = Query { depth, ply: 0, alpha: -INFINITE, beta: INFINITE };
                value = tree.value(worker, Node { state, query, split });
            }
            tree.pv_move(worker, state, depth.into()).zip(value)
        });
        let (mv, value) = found.expect("the search ended, and its root was stored last");
        (mv, proven(value).unwrap_or(Score::Estimate(value)))
    }
}
