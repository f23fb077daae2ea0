use std::collections::HashMap;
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
use crate::search::{Forecasts, Line, Score};

const DEPTH: u8 = 4;

/// A move is worth its number times the depth, or at depth 1 minus its number. At the last depth, the root's later
/// moves wait for company.
struct Waiting<'a> {
    grid: Grid<1>,
    workers: WorkerPool<'a, ()>,
    threads: usize,
    /// The first of those moves that each thread took.
    helpers: Mutex<HashMap<ThreadId, PackedMove>>,
    arrival: Condvar,
    /// Whether time runs out at depth 2, once a later move has passed its scout.
    runs_out: bool,
}

impl Tree<1> for Waiting<'_> {
    type Scratch = ();
    const IS_EXACT: bool = false;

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
        // As in a real tree, a thread that comes late to a finished move turns back.
        (!node.split.is_cut()).then_some(())?;
        let depth = node.query.depth + 1;
        if self.runs_out && depth == 2 {
            let scouted = &mut *lock(&self.helpers);
            scouted.is_empty().then_some(())?;
            scouted.extend(node.query.is_scout().then(|| (current().id(), mv)));
        }
        if depth == i32::from(DEPTH) && node.query.is_scout() {
            let mut helpers = lock(&self.helpers);
            helpers.entry(current().id()).or_insert(mv);
            self.arrival.notify_all();
            let is_early = |helpers: &mut HashMap<_, _>| helpers.len() < self.threads;
            drop(self.arrival.wait_timeout_while(helpers, Duration::from_secs(10), is_early));
        }
        Some(if depth == 1 { 1 } else { -depth } * i32::from(mv.0))
    }

    fn pv_move(&self, _: &mut Worker<()>, _: State<1>, _: i32) -> Option<PackedMove> {
        None
    }

    fn line(&self, _: State<1>, _: i32, value: i32, moves: Vec<Move>) -> Line {
        Line::new(Score::Estimate(value), moves)
    }
}

fn with_tree(threads: usize, test: impl FnOnce(&mut Waiting, SearchContext<1>)) {
    let position: Position =
        "ox.xoxo./x.....x./oxox.xox/x.xo..xo/o.oxo.o./xoxo.ox./ox..oxox/xoxoxoxo x".parse().unwrap();
    let ((grid, root), handle) = (position.unpack::<1>(), SearchHandle::default());
    let control = &SearchControl::new(&handle, Instant::now(), Budget::default(), None);
    let (moves, table) = (&grid.moves(root), Table::new(&[], 0, EntryKind::Search));
    let (workers, pool) = (WorkerPool::new(control, 1, 1), &Threads::start(threads).unwrap());
    let mut tree = Waiting {
        grid,
        workers,
        threads,
        helpers: Mutex::default(),
        arrival: Condvar::new(),
        runs_out: false,
    };
    test(
        &mut tree,
        SearchContext {
            root,
            moves,
            lines: 1,
            min_depth: 1,
            max_depth: DEPTH,
            table,
            forecasts: &Forecasts::small(),
            threads: pool,
            control,
        },
    );
}

#[test]
fn all_threads_share_the_root_moves_of_one_iteration() {
    for threads in [1, 2, 3, 5] {
        with_tree(threads, |tree, context| {
            let best = *context.moves.iter().max_by_key(|mv| mv.0).unwrap();
            let score = Score::Estimate(i32::from(DEPTH) * i32::from(best.0));
            let expected = Line::new(score, vec![tree.grid.to_move(context.root, best)]);
            let report = deepen(tree, context, threads, &mut |_| {});
            assert_eq!(
                (report.depth, report.lines, lock(&tree.helpers).len()),
                (DEPTH, vec![expected], threads)
            );
        });
    }
}

#[test]
fn threads_that_find_no_move_left_help_with_one_that_runs() {
    with_tree(3, |tree, context| {
        let context = SearchContext { moves: &context.moves[..2], ..context };
        assert_eq!(deepen(tree, context, 3, &mut |_| {}).depth, DEPTH);
        let lesser = *context.moves.iter().min_by_key(|mv| mv.0).unwrap();
        assert_eq!(lock(&tree.helpers).values().collect::<Vec<_>>(), [&lesser; 3]);
    });
}

#[test]
fn a_move_that_has_beaten_the_bound_is_played_if_time_runs_out_before_its_value_is_known() {
    with_tree(1, |tree, context| {
        tree.runs_out = true;
        let report = deepen(tree, context, 1, &mut |_| {});
        let scouted = lock(&tree.helpers)[&current().id()];
        assert_eq!((report.depth, report.best_move()), (2, Some(tree.grid.to_move(context.root, scouted))));
    });
}

#[test]
fn the_soft_limit_waits_for_the_least_depth() {
    with_tree(1, |tree, context| {
        let (handle, overdue) = (SearchHandle::default(), Budget { soft: Some(Duration::ZERO), hard: None });
        let control = &SearchControl::new(&handle, Instant::now(), overdue, None);
        for min_depth in [1, 3] {
            let context = SearchContext { min_depth, control, ..context };
            assert_eq!(deepen(tree, context, 1, &mut |_| {}).depth, min_depth);
        }
    });
}
