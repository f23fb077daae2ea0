//! Iterative deepening, by one hand or by several.
//!
//! A full-width search is best split at the root and below it, and has one hand. A selective tree is too
//! narrow for that: nearly all of it lies below first moves, and two threads gained a fifth. So there each
//! thread is a hand that takes the next iteration, and they help one another through the table.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::Report;
use super::root::{Root, Scored};
use super::score::{DECIDED, is_decided};
use super::tree::Tree;
use crate::parallel::Split;
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;

/// How deep and how long to go, and what to find out.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub started: Instant,
    pub depth: u8,
    /// No iteration starts after this much time.
    pub soft_time: Option<Duration>,
    /// How many moves get an exact value.
    pub lines: usize,
}

/// Hears of each deeper result.
pub type Progress<'a> = &'a mut (dyn FnMut(&Report) + Send);

/// Deepens on some of the moves until the plan or a limit says stop. The calling thread is the first of the
/// `hands`, so a quick move never waits for a thread to wake.
pub fn deepen<const N: usize>(
    tree: &impl Tree<N>,
    root: (State<N>, &[PackedMove]),
    (plan, pool, hands): (&Plan, &ThreadPool, usize),
    progress: Progress,
) -> Report {
    let findings = Findings { report: Report::default(), favourite: None, iterations: 0, progress };
    let search =
        Deepening::<N, _> { tree, plan, hands, over: Split::default(), findings: Mutex::new(findings) };
    if !root.1.is_empty() {
        let hand = || Root::new(tree, root, plan.lines);
        let mut first = hand();
        // Nothing can cut the first iteration, so there is always a move.
        if search.iterate(&mut first) {
            pool.in_place_scope(|scope| {
                (1..hands).for_each(|_| scope.spawn(|_| search.work(hand())));
                search.work(first);
            });
        }
    }
    let report = std::mem::take(&mut search.findings().report);
    search.stamped(report)
}

struct Findings<'a> {
    report: Report,
    /// The report's best move.
    favourite: Option<PackedMove>,
    /// How many have been started.
    iterations: usize,
    progress: Progress<'a>,
}

struct Deepening<'a, 'p, const N: usize, T> {
    tree: &'a T,
    plan: &'a Plan,
    hands: usize,
    over: Split<'a>,
    findings: Mutex<Findings<'p>>,
}

impl<'p, const N: usize, T: Tree<N>> Deepening<'_, 'p, N, T> {
    fn findings(&self) -> MutexGuard<'_, Findings<'p>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stamped(&self, report: Report) -> Report {
        Report { nodes: self.tree.workers().control.nodes(), time: self.plan.started.elapsed(), ..report }
    }

    /// The first hand to have a reason to stop ends them all.
    fn work(&self, mut root: Root<N, T>) {
        while !self.over.is_cut() && self.iterate(&mut root) {}
        self.over.cut();
    }

    /// Makes the next iteration, and says whether to go on.
    fn iterate(&self, root: &mut Root<N, T>) -> bool {
        let (depth, favourite) = self.next_iteration();
        let workers = self.tree.workers();
        let (leaders, finished) =
            workers.with_worker(|worker| root.iterate(worker, depth.into(), favourite, &self.over));
        let decided = finished && leaders.iter().all(|best| is_decided(best.value));

        // Half an iteration counts if it has found a better move. A loss would claim too much, as a move
        // that it has not seen may win.
        let is_news = |best: &Scored| Some(best.mv) != favourite && best.value > -DECIDED;
        if finished || self.plan.lines == 1 && leaders.first().is_some_and(is_news) {
            let lines = workers.with_worker(|worker| {
                leaders.iter().map(|best| root.line(worker, best, depth.into())).collect()
            });
            let findings = &mut *self.findings();
            if !findings.report.is_certain() && (decided || depth >= findings.report.depth) {
                findings.report = self.stamped(Report {
                    depth: depth.max(findings.report.depth),
                    lines,
                    ..Report::default()
                });
                findings.favourite = Some(leaders[0].mv);
                (findings.progress)(&findings.report);
            }
        }
        let out_of_time = self.plan.soft_time.is_some_and(|soft| self.plan.started.elapsed() >= soft);
        finished && !decided && !out_of_time && depth < self.plan.depth && !workers.control.expired()
    }

    /// Half of the hands search each depth, so two depths are under way at a time.
    fn next_iteration(&self) -> (u8, Option<PackedMove>) {
        let (mut findings, abreast) = (self.findings(), self.hands.div_ceil(2));
        findings.iterations = findings.iterations.max(usize::from(findings.report.depth) * abreast) + 1;
        (findings.iterations.div_ceil(abreast).min(self.plan.depth.into()) as u8, findings.favourite)
    }
}
