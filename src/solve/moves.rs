//! The moves of a position that a proof still has to try.

use super::Estimator;
use super::reserves::mover_runs_out;
use crate::eval::{EvalStack, Frame};
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};

/// Safe moves hardly ever outlast a side that has more moves than this.
const MOST_REPLIES: u16 = 3;

/// Whether a counted move wins on safe moves alone.
#[inline(always)]
fn is_decisive<const N: usize>(grid: &Grid<N>, state: State<N>, child: &Child) -> bool {
    let likely = child.replies <= MOST_REPLIES.min(child.own);
    likely && mover_runs_out(grid, grid.play(state, child.mv))
}

/// Whether the mover wins, if that takes no search. If it does, `children` gets the moves that are not known
/// to lose, cheapest first.
#[inline(always)]
pub fn open_moves<const N: usize>(
    Estimator { evaluator, proofs }: Estimator<N, impl Cpu>,
    stack: &mut EvalStack,
    frame: Frame<N>,
    children: &mut Vec<Child>,
) -> Option<bool> {
    let state = frame.state;
    debug_assert!(children.is_empty() && !evaluator.grid.in_opening(state.stones));

    // 1. A move that leaves no reply wins. Meanwhile the table's entries are on their way from memory.
    evaluator.grid.each_jump(
        state,
        #[inline(always)]
        |mv| {
            proofs.table.prefetch(evaluator.cpu, evaluator.grid.play(state, mv));
            children.push(Child::new(mv));
        },
    );
    evaluator.grid.count_moves(evaluator.cpu, state, children);
    if children.iter().any(|child| child.replies == 0) {
        return Some(true);
    }

    // So does one that leaves a safe move for each reply that could ever come.
    for child in children.iter() {
        if is_decisive(&evaluator.grid, state, child) {
            return Some(true);
        }
    }

    // 2. A move that is known to win spares all search, and one that is known to lose needs none.
    for index in (0..children.len()).rev() {
        match proofs.get(evaluator.grid.play(state, children[index].mv)) {
            Some(false) => return Some(true),
            Some(true) => _ = children.swap_remove(index),
            None => {}
        }
    }

    // 3. Rate the others.
    for child in children.iter_mut() {
        evaluator.rate(stack, frame, child);
    }
    children.sort_unstable_by_key(|child| child.score);
    children.is_empty().then_some(false)
}
