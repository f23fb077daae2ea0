//! Gives each child of a node a score before any is searched: its rating, or with a network a forecast of that.

use std::ops::ControlFlow::{self, Break, Continue};

use super::forecast::Key;
use super::{Scratch, Strong};
use crate::eval::{Frame, MAX_SCORE};
use crate::parallel::Worker;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::packed::PackedMove;
use crate::search::score::INFINITE;
use crate::search::tree::{Best, Node};

/// A child's value that refutes its parent with no search.
#[derive(Clone, Copy)]
struct Cutoff {
    value: i32,
    /// What a search might take off it.
    futility: i32,
}

impl Cutoff {
    #[inline(always)]
    fn test(self, mv: PackedMove, value: i32) -> ControlFlow<Best> {
        if value >= self.value { Break(Best { value: value - self.futility, mv }) } else { Continue(()) }
    }
}

impl<const N: usize, C: Cpu> Strong<'_, N, C> {
    #[inline(always)]
    pub(super) fn has_forecasts(&self) -> bool {
        self.evaluator.surroundings().is_some()
    }

    /// Breaks with the node's value if the scores settle it: at the last ply, or by a score far above beta.
    /// Otherwise it goes on with the value of passing. `best` is the table's move, which is not among the children.
    #[inline(always)]
    pub(super) fn score_children(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        children: &mut [Child],
        mut best: Best,
    ) -> ControlFlow<Best, i32> {
        let (query, is_last_ply) = (node.query, node.query.depth == 1);
        let futility = self.evaluator.margins.futility(query.depth - 1, query.beta);
        let value = if is_last_ply || query.is_scout() { query.beta + futility } else { INFINITE };
        let cutoff = Cutoff { value, futility };

        let (mut doubtful, mut pass) = (children.len(), 0);
        if self.has_forecasts() {
            let passed = Frame { state: node.state.passed(), ..node.frame() };
            pass = -self.evaluator.score_inline(&worker.scratch.stack, passed);
            doubtful = self.forecast(worker, node, children, pass, cutoff, &mut best)?;
        }
        for child in &mut children[..doubtful] {
            let value = self.rate_and_learn(worker, node, child, pass);
            cutoff.test(child.mv, value)?;
            if is_last_ply && value > best.value {
                best = Best { value, mv: child.mv };
            }
        }
        if is_last_ply { Break(best) } else { Continue(pass) }
    }

    /// Scores children by their gains over a `pass`. Those that need a rating, as their gain is unknown or close to
    /// mattering, are moved to the front, and counted. At the last ply `best` rises to what the others may be worth.
    #[inline(always)]
    fn forecast(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        children: &mut [Child],
        pass: i32,
        cutoff: Cutoff,
        best: &mut Best,
    ) -> ControlFlow<Best, usize> {
        let (margins, is_last_ply) = (&self.evaluator.margins, node.query.depth == 1);
        let slack = i32::from(margins.leaf_slack);
        let harmless = if is_last_ply { node.query.alpha.max(best.value) - slack } else { cutoff.value };
        let (mut doubtful, mut top) = (0, Best { value: -INFINITE, mv: PackedMove::NONE });
        // With all keys known first, their cache misses overlap.
        worker.scratch.keys.resize(children.len(), Key::default());
        for (key, child) in worker.scratch.keys.iter_mut().zip(&*children) {
            *key = self.key(node, child.mv).unwrap_or_default();
            self.forecasts.prefetch(self.evaluator.cpu, *key);
        }
        for index in 0..children.len() {
            let mut child = children[index];
            let gain = self.forecasts.gain(worker.scratch.keys[index]);
            let mut value = (pass + gain.unwrap_or(0)).clamp(-MAX_SCORE, MAX_SCORE);
            if gain.is_some() & (value >= cutoff.value) {
                cutoff.test(child.mv, value - i32::from(margins.cutoff_slack))?;
                value = self.rate_and_learn(worker, node, &mut child, pass);
                cutoff.test(child.mv, value)?;
            }
            let needs_rating = gain.is_none() | (value > harmless);
            if !needs_rating & (value > top.value) {
                top = Best { value, mv: child.mv };
            }
            children[index] = children[doubtful];
            children[doubtful] = Child { score: -value as i16, ..child };
            doubtful += usize::from(needs_rating);
        }
        if is_last_ply && top.mv != PackedMove::NONE && top.value + slack > best.value {
            *best = Best { value: top.value + slack, ..top };
        }
        Continue(doubtful)
    }

    #[inline(always)]
    fn key(&self, node: Node<N>, mv: PackedMove) -> Option<Key> {
        Some(Key::new(&self.evaluator.grid, self.evaluator.surroundings()?, node.state, mv))
    }

    /// Rates a child, and returns its value for the mover.
    #[inline(always)]
    pub(super) fn rate(&self, worker: &mut Worker<Scratch>, node: Node<N>, child: &mut Child) -> i32 {
        worker.nodes += 1;
        if !self.has_forecasts() && node.query.depth > 1 {
            self.table.prefetch(self.evaluator.cpu, self.evaluator.grid.play(node.state, child.mv));
        }
        self.evaluator.rate(&mut worker.scratch.stack, node.frame(), child);
        -i32::from(child.score)
    }

    #[inline(always)]
    fn rate_and_learn(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        child: &mut Child,
        pass: i32,
    ) -> i32 {
        let value = self.rate(worker, node, child);
        self.learn(node, child.mv, value - pass);
        value
    }

    #[inline(always)]
    pub(super) fn learn(&self, node: Node<N>, mv: PackedMove, gain: i32) {
        if let Some(key) = self.key(node, mv) {
            self.forecasts.learn(key, gain);
        }
    }
}
