//! Splits a proof into positions that can be solved apart.

use super::Estimator;
use super::estimate::Costs;
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;

/// Which positions a split lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Those of the proof that looks cheapest: one move for the side that is expected to win, and every move
    /// for the other. If one turns out otherwise than expected, a further split lists what is needed then.
    Needed,
    /// Those after every sequence of moves.
    EveryMove,
}

impl<const N: usize, C: Cpu> Estimator<'_, N, C> {
    /// The unproven positions `plies` ahead. Mirror images and transpositions come once.
    pub fn jobs(&self, state: State<N>, plies: u32, breadth: Breadth) -> Vec<State<N>> {
        let every_move = breadth == Breadth::EveryMove;
        // A job is only a FEN, so it must not depend on the opening rule.
        let gaps = (self.evaluator.grid.all ^ state.stones).count();
        let plies = plies.max(2u32.saturating_sub(gaps));
        let is_open = |state| self.proofs.facts.probe(&self.evaluator.grid, state).is_none();
        let Costs { loss, win } = self.costs(state, if every_move { 0 } else { plies });
        let (mut level, mut wins) = (vec![state], win <= loss);
        for left in (0..plies).rev() {
            let mut next = Vec::new();
            for &state in level.iter().filter(|&&state| every_move || is_open(state)) {
                let children =
                    self.evaluator.grid.sorted_moves(state).into_iter().map(|mv| self.after(state, mv));
                if wins && !every_move {
                    let priced = children.map(|child| (self.costs(child, left).loss, child));
                    next.extend(priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, child)| child));
                } else {
                    next.extend(children);
                }
            }
            let mut seen = std::collections::HashSet::new();
            next.retain(|state| seen.insert(self.proofs.canonicalizer.least_image(*state)));
            (level, wins) = (next, !wins);
        }
        level.retain(|&state| is_open(state));
        level
    }
}
