//! The moves of a position that a proof still has to try.

use super::Estimator;
use super::prover::Scratch;
use super::reserves::has_decisive_move;
use crate::eval::Frame;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;

/// A proof that is predicted to cost less than this rates only the likely moves.
const SMALL_PROOF: i32 = 450;
/// A move is likely if its counts are within this of the best, in quarters of a reply.
const LIKELY_WITHIN: i32 = 6;
/// From this cost on, the chance that a move loses is worth a second rating.
const RISK_FROM: i32 = 700;
/// The cost of a move that was not worth a rating. It is above any rating, which puts the move after the others.
const UNRATED: i16 = 25_000;

/// Whether the mover wins, if that takes no search. If it does, `children` gets the moves that are not known
/// to lose, cheapest first. `cost` is that of the proof that this position is a part of.
#[inline(always)]
pub fn open_moves<const N: usize>(
    estimator: Estimator<N, impl Cpu>,
    scratch: &mut Scratch,
    frame: Frame<N>,
    cost: i32,
    children: &mut Vec<Child>,
) -> Option<bool> {
    let (Estimator { evaluator, proofs, .. }, state) = (estimator, frame.state);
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

    // 3. Rate the others. Ratings take half of all the time, so a small proof rates only the likely moves.
    let likely = if cost < SMALL_PROOF { likely_first(children) } else { children.len() };
    let rated = &mut children[..likely];
    for child in rated.iter_mut() {
        evaluator.rate(&mut scratch.stack, frame, child);
    }
    rated.sort_unstable_by_key(|child| child.score);
    if i32::from(rated[0].score) >= RISK_FROM {
        estimator.add_risk(&mut scratch.play_stack, state, rated);
        rated.sort_unstable_by_key(|child| child.score);
    }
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
