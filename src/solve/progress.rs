//! How much of a running proof is done.

use super::Estimator;
use super::estimate::Costs;
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;

/// Parts with a smaller share of the proof than this are not looked into.
const NEGLIGIBLE: f64 = 1e-5;
/// From this share on, the costs of a position's defences are worth a lookahead.
const LARGE: f64 = 0.02;

impl<const N: usize, C: Cpu> Estimator<'_, N, C> {
    /// The share of the predicted cost that lies in finished parts, from 0 to 1. It falls back when a move
    /// that was tried as the winner turns out to lose.
    pub fn share_done(&self, root: State<N>) -> f64 {
        self.done(root, 1.0, true)
    }

    /// What is done of the proof of `state`, whose share of the whole is `share`.
    fn done(&self, state: State<N>, share: f64, is_root: bool) -> f64 {
        let grid = &self.evaluator.grid;
        if self.is_finished(state) {
            return share;
        }
        // At a root the prover announces every move, whether or not it is expected to win.
        let expects_win = || {
            let Costs { loss, win } = self.full_costs(state, if N == 1 { 3 } else { 0 });
            win <= loss
        };
        if let Some(mv) = self.proofs.facts.attempt(grid, state)
            && (!is_root && !grid.in_opening(state.stones) || expects_win())
        {
            return self.done(self.after(state, mv), share, false);
        }
        // All defences are needed, and mirror images only once.
        let mut defences: Vec<_> = grid.moves(state).into_iter().map(|mv| self.after(state, mv)).collect();
        defences.sort_by_cached_key(|&after| self.proofs.canonicalizer.least_image(after));
        defences.dedup_by_key(|after| self.proofs.canonicalizer.least_image(*after));
        let cost = |&after: &State<N>| {
            let Costs { loss, win } = self.full_costs(after, if N == 1 && share >= LARGE { 2 } else { 0 });
            loss.min(win).clamp(1.0, f32::MAX.into())
        };
        let costs: Vec<_> = defences.iter().map(cost).collect();
        let share_of_a_node = share / costs.iter().sum::<f64>();
        let done = |(after, cost)| {
            let share = cost * share_of_a_node;
            if share >= NEGLIGIBLE && self.proofs.facts.attempt(grid, after).is_some() {
                self.done(after, share, false)
            } else {
                if self.is_finished(after) { share } else { 0.0 }
            }
        };
        defences.into_iter().zip(costs).map(done).sum()
    }

    fn is_finished(&self, state: State<N>) -> bool {
        self.proofs.get(state).is_some() || self.proofs.facts.verdict(&self.evaluator.grid, state).is_some()
    }
}
