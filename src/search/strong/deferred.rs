//! How threads that are in one node divide its moves, as in Weill's ABDADA.
//!
//! All of them search the first move. A thread claims each later one, and the others put that off to the end of
//! their lists. By then its value is in the table, or else they help with it in the same way.

use super::{Scratch, Strong, table_cutoff};
use crate::parallel::{Claims, Worker};
use crate::platform::HAS_THREADS;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::search::tree::{Best, Node};

/// A shallower search is quicker to repeat than to claim.
const LEAST_DEPTH: i32 = 2;

impl<const N: usize, C: Cpu> Strong<'_, N, C> {
    /// The claims, if a child at `depth` needs one.
    #[inline]
    pub(super) fn claims_at(&self, depth: i32) -> Option<&Claims> {
        self.claims.as_ref().filter(|_| HAS_THREADS && depth >= LEAST_DEPTH)
    }

    /// The result of a node that another thread has finished.
    #[inline(always)]
    pub(super) fn settled(&self, node: Node<N>) -> Option<Best> {
        let entry = self.table.probe(node.state)?;
        Some(Best { value: table_cutoff(entry, node.query)?, mv: entry.mv })
    }

    /// Searches the children that other threads had claimed, each with its reduction.
    #[inline(never)]
    pub(super) fn search_deferred(
        &self,
        worker: &mut Worker<Scratch>,
        node: Node<N>,
        deferred: &[(Child, i32)],
        mut best: Best,
    ) -> Option<Best> {
        self.evaluator.cpu.run(
            #[inline(always)]
            move || {
                for &(child, plies) in deferred {
                    if let Some(settled) = self.settled(node) {
                        return Some(settled);
                    }
                    best =
                        best.or_better(self.try_move(worker, node, child, plies, Some(best.value), None)?);
                    if best.value >= node.query.beta {
                        break;
                    }
                }
                Some(best)
            },
        )
    }
}
