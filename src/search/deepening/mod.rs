//! Iterative deepening. All threads work on one iteration, and the first to come back from it starts the next.

use std::sync::{Arc, Mutex};

use super::root::{Iteration, RootOrder, Scored};
use super::score::{DECIDED, is_decided};
use super::tree::Tree;
use super::{Progress, Report, SearchContext};
use crate::parallel::{SplitPoint, lock};

/// Deepens until a limit is reached or the result is certain. `threads` threads join each iteration.
/// The first is the caller's, so a quick move never waits for a thread to wake.
pub fn deepen<const N: usize>(
    tree: &impl Tree<N>,
    context: SearchContext<N>,
    threads: usize,
    progress: Progress,
) -> Report {
    if context.moves.is_empty() {
        return Report::default().counted_by(context.control);
    }
    let (split, order) = (&SplitPoint::default(), RootOrder::new(context.moves));
    let running = Some(Arc::new(Iteration::new(tree, context, &order, 1, split)));
    let shared = Mutex::new(Shared { report: Report::default(), best: None, order, running, progress });
    let search = Deepening { tree, context, split, shared };
    // Nothing can cut the first iteration, so there is always a move.
    if search.take_turn() {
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
    running: Option<Arc<Iteration<'a, N, T>>>,
    progress: Progress<'p>,
}

struct Deepening<'a, 'p, const N: usize, T> {
    tree: &'a T,
    context: SearchContext<'a, N>,
    /// Above all iterations. The first thread that has a reason to stop cuts it, which ends the others.
    split: &'a SplitPoint<'a>,
    shared: Mutex<Shared<'a, 'p, N, T>>,
}

impl<'a, const N: usize, T: Tree<N>> Deepening<'a, '_, N, T> {
    fn work(&self) {
        while self.take_turn() {}
    }

    /// Works on the running iteration to its end, and says whether there is another.
    fn take_turn(&self) -> bool {
        let Some(iteration) = lock(&self.shared).running.clone() else { return false };
        self.tree.workers().with_worker(|worker| iteration.join(worker));
        let shared = &mut *lock(&self.shared);
        // The first thread to come back speaks for all.
        if shared.running.take_if(|running| Arc::ptr_eq(running, &iteration)).is_some() {
            if self.publish(shared, &iteration) {
                let next =
                    Iteration::new(self.tree, self.context, &shared.order, iteration.depth + 1, self.split);
                shared.running = Some(Arc::new(next));
            } else {
                self.split.cut();
            }
        }
        shared.running.is_some()
    }

    /// Reports what an iteration has found, if that is news, and says whether the search goes deeper.
    fn publish(&self, shared: &mut Shared<N, T>, iteration: &Iteration<N, T>) -> bool {
        let SearchContext { control, lines, min_depth, max_depth, .. } = self.context;
        let (ranking, depth) = (iteration.ranking(), iteration.depth);
        // Half an iteration counts if it has found a better move. A loss would claim too much, as a move
        // that it has not seen may win.
        let new_best = shared.best.and_then(|reported| ranking.better_than(reported));
        let new_best = new_best.filter(|best| lines == 1 && best.value > -DECIDED);
        let news = if ranking.is_complete() { &ranking.best_moves } else { new_best.as_slice() };
        if let Some(&best) = news.first() {
            let lines = news.iter().map(|best| iteration.line(best)).collect();
            shared.report = Report { depth, lines, ..Report::default() }.counted_by(control);
            shared.best = Some(best);
            (shared.progress)(&shared.report);
        }
        if !ranking.is_complete() || ranking.best_moves.iter().all(|best| is_decided(best.value)) {
            return false;
        }
        shared.order.learn(depth, &ranking);
        let is_late =
            depth >= min_depth && control.budget().soft.is_some_and(|soft| control.elapsed() >= soft);
        depth < max_depth && !is_late && !control.expired()
    }
}

#[cfg(test)]
mod tests;
