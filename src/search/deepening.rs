//! Iterative deepening, on one thread or on several at staggered depths.
//!
//! A full-width search is best split at the root and below it, so one thread drives its iterations. A
//! selective tree is too narrow to split: nearly all of it lies below first moves, and two threads gain a
//! fifth. So there each thread takes the next iteration, and they meet in the table, as in Lazy SMP.

use std::sync::Mutex;

use super::root::{Root, Scored};
use super::score::{DECIDED, is_decided};
use super::tree::Tree;
use super::{Progress, Report, SearchContext};
use crate::parallel::{SplitPoint, lock};
use crate::rules::packed::PackedMove;

/// Deepens until a limit is reached or the result is certain. `threads` threads run iterations of their own.
/// The first is the caller's, so a quick move never waits for a thread to wake.
pub fn deepen<const N: usize>(
    tree: &impl Tree<N>,
    context: SearchContext<N>,
    threads: usize,
    progress: Progress,
) -> Report {
    let shared = Mutex::new(Shared { report: Report::default(), best_move: None, iterations: 0, progress });
    let search = Deepening { tree, context, threads, split: SplitPoint::default(), shared };
    if !context.moves.is_empty() {
        let mut root = Root::new(tree, context);
        // Nothing can cut the first iteration, so there is always a move.
        if search.iterate(&mut root) {
            let helper = || search.work(Root::new(tree, context));
            context.threads.with_helpers(threads - 1, helper, || search.work(root));
        }
    }
    let report = std::mem::take(&mut lock(&search.shared).report);
    report.counted_by(context.control)
}

/// What the threads have found between them.
struct Shared<'a> {
    report: Report,
    best_move: Option<PackedMove>,
    /// How many iterations have been started.
    iterations: usize,
    progress: Progress<'a>,
}

struct Deepening<'a, 'p, const N: usize, T> {
    tree: &'a T,
    context: SearchContext<'a, N>,
    threads: usize,
    /// Above all iterations. The first thread that has a reason to stop cuts it, which ends the others.
    split: SplitPoint<'a>,
    shared: Mutex<Shared<'p>>,
}

impl<const N: usize, T: Tree<N>> Deepening<'_, '_, N, T> {
    fn work(&self, mut root: Root<N, T>) {
        while !self.split.is_cut() && self.iterate(&mut root) {}
        self.split.cut();
    }

    /// Makes the next iteration, and says whether to go on.
    fn iterate(&self, root: &mut Root<N, T>) -> bool {
        let (depth, best_move) = self.next_iteration();
        let (workers, SearchContext { control, lines, max_depth, .. }) = (self.tree.workers(), self.context);
        let (best_moves, finished) =
            workers.with_worker(|worker| root.iterate(worker, depth.into(), best_move, &self.split));
        let decided = finished && best_moves.iter().all(|best| is_decided(best.value));

        // Half an iteration counts if it has found a better move. A loss would claim too much, as a move
        // that it has not seen may win.
        let is_new_best = |best: &Scored| Some(best.mv) != best_move && best.value > -DECIDED;
        if finished || lines == 1 && best_moves.first().is_some_and(is_new_best) {
            let lines = workers.with_worker(|worker| {
                best_moves.iter().map(|best| root.line(worker, best, depth.into())).collect()
            });
            let shared = &mut *lock(&self.shared);
            if !shared.report.is_certain() && (decided || depth >= shared.report.depth) {
                let depth = depth.max(shared.report.depth);
                shared.report = Report { depth, lines, ..Report::default() }.counted_by(control);
                shared.best_move = Some(best_moves[0].mv);
                (shared.progress)(&shared.report);
            }
        }
        let out_of_time = control.budget().soft.is_some_and(|soft| control.elapsed() >= soft);
        finished && !decided && !out_of_time && depth < max_depth && !control.expired()
    }

    /// The depth, and the move to search first. Half of the threads take each depth, so two depths are under
    /// way at a time.
    fn next_iteration(&self) -> (u8, Option<PackedMove>) {
        let (mut shared, per_depth) = (lock(&self.shared), self.threads.div_ceil(2));
        shared.iterations = shared.iterations.max(usize::from(shared.report.depth) * per_depth) + 1;
        (shared.iterations.div_ceil(per_depth).min(self.context.max_depth.into()) as u8, shared.best_move)
    }
}
