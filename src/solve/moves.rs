//! The moves of a position that a proof still has to try.

use super::Estimator;
use super::reserves::has_decisive_move;
use crate::eval::{EvalStack, Evaluator, Frame};
use crate::rules::children::{Child, ListPool, sort_by_score};
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// A proof that is predicted to cost less than this rates only the likely moves.
const SMALL_PROOF: i32 = 450;
/// A move is likely if its counts are within this of the best, in quarters of a reply.
const LIKELY_WITHIN: i32 = 6;
/// What comes off the cost of the move that last refuted the same defence. The same answers in another order
/// lead to positions that are proven already.
const COUNTERMOVE_BONUS: i16 = 25;
/// The cost of a move that was not worth a rating. It is above any rating, which puts the move after the others.
const UNRATED: i16 = 25_000;

/// What each thread keeps between nodes.
#[derive(Default)]
pub struct Scratch {
    pub stack: EvalStack,
    pub lists: ListPool,
    pub countermoves: Countermoves,
}

/// For each move, the answer that last refuted it. Some moves share a place.
pub struct Countermoves([PackedMove; 1021]);

impl Default for Countermoves {
    fn default() -> Countermoves {
        Countermoves([PackedMove::NONE; _])
    }
}

impl Countermoves {
    #[inline]
    pub fn of(&mut self, mv: PackedMove) -> &mut PackedMove {
        &mut self.0[usize::from(mv.0) % self.0.len()]
    }
}

/// A position that is not yet on the evaluator's stack. Half of them are settled without a rating.
#[derive(Clone, Copy)]
pub struct Arrival<const N: usize> {
    pub state: State<N>,
    ply: usize,
    /// The move from the ply before, which is on the stack. The root has none.
    pub by: PackedMove,
}

impl<const N: usize> Arrival<N> {
    pub fn at_root(state: State<N>) -> Self {
        Arrival { state, ply: 0, by: PackedMove::NONE }
    }

    #[inline(always)]
    pub fn after(grid: &Grid<N>, parent: Frame<N>, mv: PackedMove) -> Self {
        Arrival { state: grid.play(parent.state, mv), ply: parent.ply + 1, by: mv }
    }

    /// Its place on the stack, once it has been entered.
    #[inline]
    pub fn frame(self) -> Frame<N> {
        Frame { state: self.state, ply: self.ply }
    }

    /// Puts it on the stack, where the root is already.
    #[inline(always)]
    pub fn enter(self, evaluator: &Evaluator<N, impl Cpu>, stack: &mut EvalStack) {
        if let Some(ply) = self.ply.checked_sub(1) {
            // A move is its own inverse.
            evaluator.descend_to_rate(
                stack,
                Frame { state: evaluator.grid.play(self.state, self.by), ply },
                self.by,
            );
        }
    }
}

/// Whether the mover wins, if that takes no search. If it does, the position is entered, and `children` gets the
/// moves that are not known to lose, cheapest first. `cost` is that of the proof that it is a part of.
#[inline(always)]
pub fn open_moves<const N: usize>(
    estimator: Estimator<N, impl Cpu>,
    scratch: &mut Scratch,
    arrival: Arrival<N>,
    cost: i32,
    children: &mut Vec<Child>,
) -> Option<bool> {
    let (Estimator { evaluator, proofs, .. }, state) = (estimator, arrival.state);
    debug_assert!(children.is_empty() && !evaluator.grid.in_opening(state.stones));

    // 1. Count the moves after each. Meanwhile the table's entries are on their way from memory.
    evaluator.grid.each_jump(
        state,
        #[inline(always)]
        |mv| {
            proofs.table.prefetch(evaluator.cpu, evaluator.grid.play(state, mv));
            children.push(Child::new(mv));
        },
    );
    evaluator.grid.count_moves(evaluator.cpu, state, children);
    if has_decisive_move(evaluator.cpu, &evaluator.grid, state, children) {
        return Some(true);
    }

    // 2. A move that is known to win spares all search, and one that is known to lose needs none.
    for index in (0..children.len()).rev() {
        match proofs.get(evaluator.grid.play(state, children[index].mv)) {
            Some(false) => return Some(true),
            Some(true) => _ = children.swap_remove(index),
            None => {}
        }
    }
    if children.is_empty() {
        return Some(false);
    }

    // 3. Rate the others. Where the counts are most of a rating, a small proof rates only the likely moves.
    arrival.enter(evaluator, &mut scratch.stack);
    let is_hasty = cost < SMALL_PROOF && evaluator.needs_move_counts();
    let likely = if is_hasty { likely_first(children) } else { children.len() };
    let (rated, countermove) = (&mut children[..likely], *scratch.countermoves.of(arrival.by));
    for child in rated.iter_mut() {
        evaluator.rate(&mut scratch.stack, arrival.frame(), child);
        child.score -= COUNTERMOVE_BONUS * i16::from(child.mv == countermove);
    }
    sort_by_score(rated);
    None
}

/// Puts first the moves whose counts are nearly the best, and returns how many they are.
#[inline(always)]
fn likely_first(children: &mut [Child]) -> usize {
    let burden = |child: &Child| 4 * i32::from(child.replies) - i32::from(child.own);
    let (most, mut likely) = (children.iter().map(burden).min().unwrap_or(0) + LIKELY_WITHIN, 0);
    for index in 0..children.len() {
        let child = Child { score: UNRATED, ..children[index] };
        children[index] = children[likely];
        children[likely] = child;
        likely += usize::from(burden(&child) <= most);
    }
    likely
}
