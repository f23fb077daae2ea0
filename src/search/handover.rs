//! Divides `strong`'s time between the search and the solver, which takes over when a proof is within reach.

use std::time::Duration;

use super::root_results::RootResults;
use super::strong::Strong;
use super::{Progress, Report, SearchContext};
use crate::eval::Evaluator;
use crate::parallel::{Budget, SearchControl};
use crate::rules::cpu::Cpu;
use crate::solve::{Estimator, Prover, is_always_solved};

/// A proof is started if it should take no more nodes than this for each second and thread, on a board of
/// one word. That is about half of the solver's speed.
const PROOF_SPEED: f64 = 2e6;
/// The solver's share of the time and the nodes: as a rule, and for a sure win or a board that is always solved.
const USUAL_EIGHTHS: u32 = 4;
const MOST_EIGHTHS: u32 = 7;
/// An attempt is broken off when it has taken this many times the expected nodes.
const OVERRUN: u64 = 16;
/// The fewest nodes that an attempt is expected to take.
const LEAST_NODES: u64 = 1000;
/// The most nodes that go into playing proven lines out, which is about a second's worth.
const MOST_ENDING_NODES: u64 = 1 << 21;
/// From this score on the search is sure of a win, so more of it would add less than a proof.
const SURE_WIN: i32 = 1000;
/// The search gets this part of an affordable proof's nodes to become sure.
const SURE_PART: u64 = 16;
/// The proof of a sure win is tried even if it is expected to take this many times too long, as the estimate of
/// a lopsided position is often too high.
const LONG_SHOT: u64 = 16;

pub struct Handover<'a, const N: usize, C> {
    pub context: SearchContext<'a, N>,
    pub estimator: Estimator<'a, N, C>,
    pub play: &'a Evaluator<'a, N, C>,
    /// As in [`SearchRequest`](super::SearchRequest).
    pub ranking_nodes: u64,
}

/// The most that the solver's turns may take in all.
struct SolverShare {
    time: Option<Duration>,
    nodes: u64,
    /// The largest proof that should fit into both.
    affordable: u64,
}

impl SolverShare {
    fn is_endless(&self) -> bool {
        self.time.is_none() && self.nodes > u64::MAX / 4
    }
}

impl<const N: usize, C: Cpu> Handover<'_, N, C> {
    pub fn run(&self, progress: Progress) -> Report {
        let results = &mut RootResults::new(self.context, &self.estimator, self.is_ranking(), progress);
        self.decide(results);
        if self.is_ranking() && !results.shown_proofs().is_empty() {
            self.rank(results);
        }
        std::mem::take(&mut results.report).counted_by(self.context.control)
    }

    fn is_ranking(&self) -> bool {
        self.ranking_nodes > 0
    }

    /// Finds the best moves, with proofs if those can be had.
    fn decide(&self, results: &mut RootResults<N, C>) {
        let SearchContext { root, control, lines, .. } = self.context;
        let always_solved = is_always_solved(self.play.grid.size);
        let share = self.solver_share(if always_solved { MOST_EIGHTHS } else { USUAL_EIGHTHS });

        // 1. The book may have the answer.
        let is_book_loss = self.consult_book(results);
        if results.report.is_certain() {
            return;
        }

        // 2. The opponent is unlikely to know the proof of a book loss, so the best defence is worth the whole time.
        if is_book_loss && !always_solved {
            return self.search(control, u64::MAX, results);
        }

        // 3. Estimate the proof. On a large board that alone takes longer than a last-moment move may.
        let may_prove = always_solved || share.affordable >= LEAST_NODES;
        let estimate = if may_prove { self.estimator.nodes(root, share.affordable) } else { u64::MAX };
        let mut expected = estimate.max(LEAST_NODES);

        // 4. If it fits the solver's share, the search and the solver take turns.
        if always_solved || expected <= share.affordable {
            expected = control
                .within(share.time, share.nodes, |part| self.take_turns(part, &share, expected, results));
        }

        // 5. A win that the search is sure of is worth a long shot.
        let is_open = !results.report.is_certain() && !results.are_enough();
        if is_open && lines == 1 && !share.is_endless() && estimate / LONG_SHOT <= share.affordable {
            self.search(control, share.affordable / SURE_PART, results);
            self.prove_sure_win(results);
        }

        // 6. The search has the rest. In a lost position it still picks the move that is hardest to refute, briefly.
        if !results.report.is_certain() {
            let nodes = if results.are_enough() { expected.saturating_mul(OVERRUN) } else { u64::MAX };
            self.search(control, nodes, results);
        }
    }

    /// Each turn has more nodes than the last, as the `expected` ones may be far too few. Returns the latest guess.
    fn take_turns(
        &self,
        part: &SearchControl,
        share: &SolverShare,
        expected: u64,
        results: &mut RootResults<N, C>,
    ) -> u64 {
        let mut expected = expected.min(share.affordable / 4).max(LEAST_NODES);
        // A search that may be stopped at any moment cannot stake its time on a proof.
        let (search_part, overrun) = if share.is_endless() { (1, 1) } else { (8, OVERRUN) };
        while !part.expired() && !results.are_enough() {
            // A short search has something to show meanwhile, and it can tell how soon the game ends.
            self.search(part, expected / search_part, results);
            if results.report.is_certain() {
                break;
            }
            // The order among equal wins is kept where that costs next to nothing.
            let in_order = expected.saturating_mul(OVERRUN * OVERRUN) <= share.affordable;
            self.prove(part, expected.saturating_mul(overrun), in_order, RootResults::are_enough, results);
            expected = expected.saturating_mul(4);
        }
        expected
    }

    /// Gives the solver most of what is left for the best move, if the search is sure that it wins.
    fn prove_sure_win(&self, results: &mut RootResults<N, C>) {
        let Some(mv) = results.only_open_move_from(SURE_WIN) else { return };
        let (share, after) = (self.solver_share(MOST_EIGHTHS), self.play.grid.play(self.context.root, mv));
        let reply_wins =
            self.with_prover(self.context.control, share.time, share.nodes, |prover| prover.wins(after));
        reply_wins.inspect(|reply_wins| results.add(mv, !reply_wins));
    }

    /// Orders proven moves by the search's opinion of them, and plays their lines out.
    fn rank(&self, results: &mut RootResults<N, C>) {
        let SearchContext { root, control, .. } = self.context;
        let fifth = (self.ranking_nodes / 5).min(MOST_ENDING_NODES / 2);

        // 1. The first wins to be proven need not be the best.
        self.prove(control, fifth, true, |_| false, results);
        // 2. A short search says which lines will be shown.
        self.search(control, fifth, results);
        // 3. Play those out.
        let proofs = results.shown_proofs_and_wins();
        self.with_prover(control, None, 2 * fifth, |prover| {
            proofs.iter().for_each(|&(mv, wins)| results.add_ending(&prover.play_out(root, mv, wins)));
        });
        results.publish(control);
        // 4. The search has the rest.
        self.search(control, self.ranking_nodes - 4 * fifth, results);
    }

    /// Gives `results` what the book has for the root's moves, which heeds no limit as it takes microseconds.
    /// Returns whether the book says that the root is lost.
    fn consult_book(&self, results: &mut RootResults<N, C>) -> bool {
        let (SearchContext { root, moves, control, .. }, grid) = (self.context, &self.play.grid);
        let mover_wins = |state| Some(self.estimator.proofs.probe(grid, state)?.fact.mover_wins);
        match mover_wins(root) {
            None => {
                let losing = moves.iter().filter(|&&mv| mover_wins(grid.play(root, mv)) == Some(true));
                losing.for_each(|&mv| results.add(mv, false));
                false
            }
            Some(false) => {
                moves.iter().for_each(|&mv| results.add(mv, false));
                true
            }
            Some(true) => {
                let winning = moves.iter().filter(|&&mv| mover_wins(grid.play(root, mv)) == Some(false));
                let winning: Vec<_> = winning.take(self.context.lines).collect();
                winning.iter().for_each(|&&mv| results.add(mv, true));
                if winning.len() == self.context.lines.min(moves.len()) {
                    self.search(control, 0, results);
                }
                false
            }
        }
    }

    fn solver_share(&self, eighths: u32) -> SolverShare {
        let SearchContext { control, threads, .. } = self.context;
        // The last iteration of a search ends at about twice the soft limit.
        let Budget { soft, hard } = control.budget();
        let end = hard.into_iter().chain(soft.map(|soft| soft.saturating_mul(2))).min();
        let time = end.map(|end| end.saturating_sub(control.elapsed()) / 8 * eighths);
        let nodes = control.nodes_left() / 8 * u64::from(eighths);
        let speed = PROOF_SPEED * threads.count() as f64 / N as f64;
        let affordable = time.map_or(nodes, |time| nodes.min((time.as_secs_f64() * speed) as u64));
        SolverShare { time, nodes, affordable }
    }

    /// Lends `work` a prover for a part of `control`.
    fn with_prover<R: Send>(
        &self,
        control: &SearchControl,
        time: Option<Duration>,
        nodes: u64,
        work: impl FnOnce(&Prover<N, C>) -> R + Send,
    ) -> R {
        let threads = self.context.threads;
        control.within(time, nodes, |turn| {
            threads.install(|| work(&Prover::new(self.estimator, turn, threads.count())))
        })
    }

    /// A turn of the solver, on the root's moves in their own order or cheapest first.
    fn prove<'r>(
        &self,
        control: &SearchControl,
        nodes: u64,
        in_order: bool,
        is_done: fn(&RootResults<'r, N, C>) -> bool,
        results: &mut RootResults<'r, N, C>,
    ) {
        let SearchContext { root, moves, .. } = self.context;
        self.with_prover(control, None, nodes, |prover| {
            for mv in if in_order { moves.to_vec() } else { prover.cheapest_first(root).unwrap_or_default() }
            {
                if !is_done(results) && results.is_open(mv) {
                    let Some(reply_wins) = prover.wins(self.play.grid.play(root, mv)) else { return };
                    results.add(mv, !reply_wins);
                    if self.is_ranking() {
                        results.publish(prover.control());
                    }
                }
            }
        });
    }

    /// A turn of the search, on the moves that the proofs leave to it.
    fn search(&self, control: &SearchControl, nodes: u64, results: &mut RootResults<N, C>) {
        let (moves, lines) = results.left_to_search();
        if lines == 0 {
            return results.merge(&Report::default().counted_by(control));
        }
        control.within(None, nodes, |control| {
            // If the best move is refuted late, the others get the time to be seen as deeply.
            let context =
                SearchContext { moves: &moves, lines, min_depth: results.deepest(), control, ..self.context };
            Strong::search(self.play, context, &mut |found| results.merge(found));
        });
    }
}
