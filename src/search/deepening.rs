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
    let (split, order) = (&SplitPoint::default(), RootOrder::new(context.moves));
    let shared =
        Mutex::new(Shared { report: Report::default(), order, running: Vec::new(), starts: 0, progress });
    let search = Deepening { tree, context, threads, split, shared };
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

impl<'a, const N: usize, T: Tree<N>> Deepening<'a, '_, N, T> {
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
        let (shared, SearchContext { control, lines, .. }) = (&mut *lock(&self.shared), self.context);
        let (findings, depth) = (iteration.findings(), iteration.depth);
        let is_finished = findings.are_complete();
        let decides = is_finished && findings.best_moves.iter().all(|best| is_decided(best.value));

        // Half an iteration counts if it has found a better move. A loss would claim too much, as a move
        // that it has not seen may win.
        let is_new_best = |best: &Scored| best.mv != iteration.first_move() && best.value > -DECIDED;
        let is_news = is_finished || lines == 1 && findings.best_moves.first().is_some_and(is_new_best);
        if !is_news || shared.running.iter().all(|running| running.depth != depth) {
            return false;
        }
        if !shared.report.is_certain() && (decides || depth >= shared.report.depth) {
            let lines = findings.best_moves.iter().map(|best| iteration.line(best)).collect();
            let depth = depth.max(shared.report.depth);
            shared.report = Report { depth, lines, ..Report::default() }.counted_by(control);
            (shared.progress)(&shared.report);
        }
        if is_finished {
            shared.order.learn(depth, &findings);
            shared
                .running
                .extract_if(.., |running| running.depth <= depth)
                .for_each(|needless| needless.cut());
        }
        decides || is_finished && control.budget().soft.is_some_and(|soft| control.elapsed() >= soft)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Condvar;
    use std::thread::{ThreadId, current};
    use std::time::{Duration, Instant};

    use super::*;
    use crate::parallel::table::{EntryKind, Table};
    use crate::parallel::{Budget, SearchControl, SearchHandle, Worker, WorkerPool};
    use crate::platform::Threads;
    use crate::rules::grid::{Grid, State};
    use crate::rules::packed::PackedMove;
    use crate::rules::{Move, Position};
    use crate::search::tree::Node;
    use crate::search::{Line, Score};

    const DEPTH: u8 = 4;

    /// A move is worth its depth times its number. At the last depth, the root's later moves wait for company.
    struct Waiting<'a> {
        grid: Grid<1>,
        workers: WorkerPool<'a, ()>,
        threads: usize,
        helpers: Mutex<HashSet<ThreadId>>,
        arrival: Condvar,
    }

    impl Tree<1> for Waiting<'_> {
        type Scratch = ();

        fn aspiration(&self) -> i32 {
            10
        }

        fn grid(&self) -> &Grid<1> {
            &self.grid
        }

        fn workers(&self) -> &WorkerPool<'_, ()> {
            &self.workers
        }

        fn value(&self, _: &mut Worker<()>, _: Node<1>) -> Option<i32> {
            unreachable!("only the root's moves are searched")
        }

        fn value_below_root(&self, _: &mut Worker<()>, mv: PackedMove, node: Node<1>) -> Option<i32> {
            let depth = node.query.depth + 1;
            if depth == i32::from(DEPTH) && node.query.is_scout() {
                let mut helpers = lock(&self.helpers);
                helpers.insert(current().id());
                self.arrival.notify_all();
                let is_early = |helpers: &mut HashSet<_>| helpers.len() < self.threads;
                drop(self.arrival.wait_timeout_while(helpers, Duration::from_secs(10), is_early));
            }
            Some(-depth * i32::from(mv.0))
        }

        fn pv_move(&self, _: &mut Worker<()>, _: State<1>, _: i32) -> Option<PackedMove> {
            None
        }

        fn line(&self, _: State<1>, _: i32, value: i32, moves: Vec<Move>) -> Line {
            Line::new(Score::Estimate(value), moves)
        }
    }

    #[test]
    fn all_threads_share_the_root_moves_of_one_iteration() {
        let position: Position =
            "oxoxox../xoxox.xo/oxoxox.x/xox..o../o..x..../xoxoxoxo/oxox..o./xoxoxoxo x".parse().unwrap();
        for threads in [1, 2, 3, 5] {
            let ((grid, root), handle) = (position.unpack::<1>(), SearchHandle::default());
            let control = &SearchControl::new(&handle, Instant::now(), Budget::default(), None);
            let (moves, table) = (&grid.moves(root), Table::new(&[], 0, EntryKind::Search));
            let best = *moves.iter().max_by_key(|mv| mv.0).unwrap();
            let expected = Line::new(
                Score::Estimate(i32::from(DEPTH) * i32::from(best.0)),
                vec![grid.to_move(root, best)],
            );

            let (workers, pool) = (WorkerPool::new(control, 1, 1), &Threads::start(threads).unwrap());
            let tree = Waiting { grid, workers, threads, helpers: Mutex::default(), arrival: Condvar::new() };
            let context =
                SearchContext { root, moves, lines: 1, max_depth: DEPTH, table, threads: pool, control };
            let report = deepen(&tree, context, threads, &mut |_| {});
            assert_eq!(
                (report.depth, report.lines, lock(&tree.helpers).len()),
                (DEPTH, vec![expected], threads)
            );
        }
    }
}
