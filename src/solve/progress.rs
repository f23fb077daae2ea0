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
        if self.is_finished(state) {
            return share;
        }
        // In a close line the defender's best move is announced too, and its other moves are needed all the same.
        let state = self.answer(state, is_root).unwrap_or(state);
        if self.is_finished(state) {
            return share;
        }
        // All defences are needed, and mirror images only once.
        let mut defences: Vec<_> = self.successors(state).collect();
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
            if share >= NEGLIGIBLE && self.announced(after).is_some()
                || share >= LARGE && self.answer(after, false).is_some()
            {
                self.done(after, share, false)
            } else {
                if self.is_finished(after) { share } else { 0.0 }
            }
        };
        defences.into_iter().zip(costs).map(done).sum()
    }

    /// The position after the move that is being tried as the winner, unless the mover seems to lose.
    fn answer(&self, state: State<N>, is_root: bool) -> Option<State<N>> {
        if !is_root && !self.evaluator.grid.in_opening(state.stones) {
            return self.announced(state).or_else(|| self.unannounced(state));
        }
        // Here the prover announces every move, so the work below tells which side it is proving to win.
        let has_answer = |state| self.answer(state, false).is_some();
        let expects_win = || {
            let Costs { loss, win } = self.full_costs(state, if N == 1 { 3 } else { 0 });
            win <= loss
        };
        let answers = |after| self.successors(after).filter(|&reply| has_answer(reply)).count();
        self.announced(state).filter(|&after| match answers(after) {
            0 => !has_answer(after) && expects_win(),
            1 => !has_answer(after),
            _ => true,
        })
    }

    fn announced(&self, state: State<N>) -> Option<State<N>> {
        Some(self.after(state, self.proofs.facts.attempt(&self.evaluator.grid, state)?))
    }

    /// The prover announces no move where it expected a loss, but the answers to the replies give it away.
    fn unannounced(&self, state: State<N>) -> Option<State<N>> {
        let open: Vec<_> = self.successors(state).filter(|&after| !self.is_finished(after)).collect();
        if open.iter().any(|&after| self.announced(after).is_some()) {
            return None;
        }
        let is_answered =
            |&reply: &State<N>| self.announced(reply).is_some() || self.peek(reply) == Some(true);
        let counted =
            open.into_iter().map(|after| (self.successors(after).filter(is_answered).count(), after));
        counted
            .filter(|&(answers, _)| answers > 0)
            .max_by_key(|&(answers, _)| answers)
            .map(|(_, after)| after)
    }

    fn successors(&self, state: State<N>) -> impl Iterator<Item = State<N>> {
        self.evaluator.grid.moves(state).into_iter().map(move |mv| self.after(state, mv))
    }

    fn is_finished(&self, state: State<N>) -> bool {
        self.proofs.get(state).is_some() || self.proofs.facts.probe(&self.evaluator.grid, state).is_some()
    }
}
