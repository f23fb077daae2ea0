//! Gives each child of a node a score before any is searched: its rating, or with a network a forecast of that.

use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Break, Continue};

use super::forecast::Key;
use super::{Scratch, Strong, take_best};
use crate::eval::{Frame, MAX_SCORE};
use crate::parallel::Worker;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::packed::PackedMove;
use crate::search::score::INFINITE;
use crate::search::tree::{Best, Node};

/// The score of a child that has no forecast. It is above all others.
const UNKNOWN: i16 = i16::MAX;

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
        let margins = &self.evaluator.margins;
        let futility = margins.futility(query.depth - 1, query.beta);
        let refuting = if is_last_ply || query.is_scout() { query.beta + futility } else { INFINITE };
        let cut_off = |mv, value| match value >= refuting {
            true => Break(Best { value: value - futility, mv }),
            false => Continue(()),
        };

        // 1. The best forecast may settle the node. If not, it is the first to be rated.
        let pass = self.forecast(worker, node, children);
        if self.has_forecasts() && !children.is_empty() {
            let Child { mv, score, .. } = take_best(children);
            cut_off(mv, -i32::from(score) - i32::from(margins.cutoff_slack))?;
        }

        // 2. Rate the children that have no forecast, or one that is close to mattering.
        let slack = i32::from(margins.leaf_slack);
        let harmless = if is_last_ply { query.alpha.max(best.value) - slack } else { refuting - 1 };
        let mut unrated = i32::MAX;
        for child in children {
            if (child.score == UNKNOWN) | (-i32::from(child.score) > harmless) {
                let value = self.rate(worker, node, child);
                self.learn(node, child.mv, value - pass);
                cut_off(child.mv, value)?;
                best = best.or_better(Best { value, mv: child.mv });
            } else {
                unrated = unrated.min(i32::from(child.score) << 16 | i32::from(child.mv.0));
            }
        }

        // 3. At the last ply, the best of the others may be worth a little more than its forecast.
        let hope = Best { value: slack - (unrated >> 16), mv: PackedMove(unrated as u16) };
        if is_last_ply { Break(best.or_better(hope)) } else { Continue(pass) }
    }

    /// Scores children by their gains over a pass, and returns the value of that.
    #[inline(always)]
    fn forecast(&self, worker: &Worker<Scratch>, node: Node<N>, children: &mut [Child]) -> i32 {
        let Some(surroundings) = self.evaluator.surroundings() else {
            children.iter_mut().for_each(|child| child.score = UNKNOWN);
            return 0;
        };
        let passed = Frame { state: node.state.passed(), ..node.frame() };
        let pass = -self.evaluator.score_inline(&worker.scratch.stack, passed);
        // With no branch in this loop, its cache misses overlap.
        for child in children {
            let (is_known, gain) =
                self.forecasts.gain(Key::new(&self.evaluator.grid, surroundings, node.state, child.mv));
            let score = -(pass + gain).clamp(-MAX_SCORE, MAX_SCORE) as i16;
            child.score = select_unpredictable(is_known, score, UNKNOWN);
        }
        pass
    }

    /// Rates a child, and returns its value for the mover.
    #[inline(always)]
    fn rate(&self, worker: &mut Worker<Scratch>, node: Node<N>, child: &mut Child) -> i32 {
        worker.nodes += 1;
        if !self.has_forecasts() && node.query.depth > 2 {
            self.table.prefetch(self.evaluator.cpu, self.evaluator.grid.play(node.state, child.mv));
        }
        self.evaluator.rate(&mut worker.scratch.stack, node.frame(), child);
        -i32::from(child.score)
    }

    #[inline(always)]
    pub(super) fn learn(&self, node: Node<N>, mv: PackedMove, gain: i32) {
        if let Some(surroundings) = self.evaluator.surroundings() {
            self.forecasts.learn(Key::new(&self.evaluator.grid, surroundings, node.state, mv), gain);
        }
    }
}
