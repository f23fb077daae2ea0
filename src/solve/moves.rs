//! The moves of a position that a proof still has to try.

use super::Proofs;
use crate::eval::{Child, Evaluator, Path};
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;

/// Whether the mover wins, if that takes no search. If it does, `children` gets the moves that are not known
/// to lose, cheapest first. `state` is the position at `ply`.
#[inline(always)]
pub fn open_moves<const N: usize>(
    evaluator: &Evaluator<N, impl Cpu>,
    proofs: Proofs<N>,
    path: &mut Path,
    (state, ply): (State<N>, usize),
    children: &mut Vec<Child>,
) -> Option<bool> {
    // 1. A move that leaves no reply wins. Meanwhile the table's entries are on their way from memory.
    evaluator.grid.each_jump(
        state,
        #[inline(always)]
        |step| {
            proofs.table.prefetch(evaluator.cpu, evaluator.grid.play(state, step));
            children.push(Child::unrated(step));
        },
    );
    evaluator.count_moves(state, children);
    if children.iter().any(|child| child.replies == 0) {
        return Some(true);
    }

    // 2. A move that is known to win spares all search, and one that is known to lose needs none.
    for index in (0..children.len()).rev() {
        match proofs.get(evaluator.grid.play(state, children[index].step)) {
            Some(false) => return Some(true),
            Some(true) => _ = children.swap_remove(index),
            None => {}
        }
    }

    // 3. Rate the others.
    for child in children.iter_mut() {
        evaluator.rate(path, ply, state, child);
    }
    children.sort_unstable_by_key(|child| child.output);
    children.is_empty().then_some(false)
}
