//! Iterative deepening, and how threads divide the iterations.
//!
//! A full-width search is split at the root and below it, so one thread drives its iterations. A selective tree is
//! split only at the root, and much of it lies below the first move, which is searched alone. So a thread that finds
//! no root move to take starts the next depth, and the threads meet in the table, as in Lazy SMP.

use std::sync::{Arc, Mutex};

use super::root::{Iteration, RootOrder, Scored};
use super::score::{DECIDED, is_decided};
use super::tree::Tree;
use super::{Progress, Report, SearchContext};
use crate::parallel::{SplitPoint, lock};

/// Deepens until a limit is reached or the result is certain. `threads` threads start or join iterations.
/// The first is the caller's, so a quick move never waits for a thread to wake.
pub fn deepen<const N: usize>(
    tree: &impl Tree<N>,
    context: SearchContext<N>,
    threads: usize,
    progress: Progress,
) -> Report {
    let split = &SplitPoint::default();
    let search = Deepening::new(tree, context, threads, split, progress);
    // Nothing can cut the first iteration, so there is always a move.
    if !context.moves.is_empty() && search.take_turn() {
        context.threads.with_helpers(threads - 1, || search.work(), || search.work());
    }
    let report = std::mem::take(&mut lock(&search.shared).report);
    report.counted_by(context.control)
}

/// What the threads have found between them.
struct Shared<'a, 'p, const N: usize, T> {
    report: Report,
    /// The first move of the report.
    best: Option<Scored>,
    order: RootOrder,
    /// The iterations that may still improve the report, the deepest last.
    running: Vec<Arc<Iteration<'a, N, T>>>,
    /// How many times a thread has started on a depth.
    starts: usize,
    progress: Progress<'p>,
}

struct Deepening<'a, 'p, const N: usize, T> {
    tree: &'a T,
    context: SearchContext<'a, N>,
    threads: usize,
    /// Above all iterations. The first thread that has a reason to stop cuts it, which ends the others.
    split: &'a SplitPoint<'a>,
    shared: Mutex<Shared<'a, 'p, N, T>>,
}

impl<'a, 'p, const N: usize, T: Tree<N>> Deepening<'a, 'p, N, T> {
    fn new(
        tree: &'a T,
        context: SearchContext<'a, N>,
        threads: usize,
        split: &'a SplitPoint<'a>,
        progress: Progress<'p>,
    ) -> Self {
        let (report, order) = (Report::default(), RootOrder::new(context.moves));
        let shared =
            Mutex::new(Shared { report, best: None, order, running: Vec::new(), starts: 0, progress });
        Deepening { tree, context, threads, split, shared }
    }

    fn work(&self) {
        while self.take_turn() {}
    }

    /// Works on one iteration for as long as it has moves to take, and says whether there may be more to do.
    fn take_turn(&self) -> bool {
        let Some(iteration) = self.next_iteration() else { return false };
        self.tree.workers().with_worker(|worker| iteration.join(worker));
        if self.publish(&iteration) || self.context.control.expired() {
            self.split.cut();
        }
        !self.split.is_cut()
    }

    /// The deepest iteration that has moves to spare, or else the next depth. Half of the threads start each depth.
    fn next_iteration(&self) -> Option<Arc<Iteration<'a, N, T>>> {
        let (shared, per_depth) = (&mut *lock(&self.shared), self.threads.div_ceil(2));
        if let Some(iteration) = shared.running.iter().rfind(|iteration| iteration.needs_help()) {
            return Some(Arc::clone(iteration));
        }
        shared.starts = shared.starts.max(usize::from(shared.report.depth) * per_depth) + 1;
        let max_depth = self.context.max_depth.max(1);
        let depth = shared.starts.div_ceil(per_depth).min(max_depth.into()) as u8;
        if depth > shared.running.last().map_or(shared.report.depth, |last| last.depth) {
            shared.running.push(Arc::new(Iteration::new(
                self.tree,
                self.context,
                &shared.order,
                depth,
                self.split,
            )));
        }
        shared.running.last().filter(|last| depth < max_depth || !last.has_bound()).cloned()
    }

    /// Reports what an iteration has found, if that is news, and says whether it ends the search.
    fn publish(&self, iteration: &Iteration<N, T>) -> bool {
        let (shared, SearchContext { control, lines, min_depth, .. }) =
            (&mut *lock(&self.shared), self.context);
        let (ranking, depth) = (iteration.ranking(), iteration.depth);
        let is_finished = ranking.is_complete();
        let decides = is_finished && ranking.best_moves.iter().all(|best| is_decided(best.value));

        // Half an iteration counts if it has found a better move. A loss would claim too much, as a move
        // that it has not seen may win.
        let is_new_best = |best: &Scored| {
            best.value > -DECIDED && shared.best.is_some_and(|reported| ranking.prefers(best, &reported))
        };
        let is_news = is_finished || lines == 1 && ranking.best_moves.first().is_some_and(is_new_best);
        if !is_news || !shared.running.iter().any(|running| std::ptr::eq(&**running, iteration)) {
            return false;
        }
        if !shared.report.is_certain() && (decides || depth >= shared.report.depth) {
            let lines = ranking.best_moves.iter().map(|best| iteration.line(best)).collect();
            let depth = depth.max(shared.report.depth);
            shared.report = Report { depth, lines, ..Report::default() }.counted_by(control);
            shared.best = ranking.best_moves.first().copied();
            (shared.progress)(&shared.report);
        }
        if is_finished {
            shared.order.learn(depth, &ranking);
            // A deeper iteration that began with another move starts again. Its work so far is in the table.
            let first =
                ranking.best_moves.first().map(|best| best.mv).filter(|_| depth == shared.report.depth);
            let is_stale = |running: &mut Arc<Iteration<N, T>>| {
                running.depth <= depth || first.is_some_and(|mv| mv != running.first_move())
            };
            shared.running.extract_if(.., is_stale).for_each(|needless| needless.cut());
            if shared.running.is_empty() {
                shared.starts = 0;
            }
        }
        let is_late = || control.budget().soft.is_some_and(|soft| control.elapsed() >= soft);
        decides || is_finished && depth >= min_depth && is_late()
    }
}

#[cfg(test)]
mod tests;
