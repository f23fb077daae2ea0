//! Divides `strong`'s time between the search and the solver, which takes over when a proof is within reach.

use std::time::Duration;

use super::strong::Strong;
use super::verdicts::Verdicts;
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
        let mut verdicts = Verdicts::new(self.context, &self.estimator, self.is_ranking(), progress);
        self.decide(&mut verdicts);
        if self.is_ranking() && !verdicts.shown_proofs().is_empty() {
            self.rank(&mut verdicts);
        }
        verdicts.report.counted_by(self.context.control)
    }

    fn is_ranking(&self) -> bool {
        self.ranking_nodes > 0
    }

    /// Finds the best moves, with proofs if those can be had.
    fn decide(&self, verdicts: &mut Verdicts<N, C>) {
        let SearchContext { root, control, .. } = self.context;
        let always_solved = is_always_solved(self.play.grid.size);
        let share = self.solver_share(if always_solved { MOST_EIGHTHS } else { USUAL_EIGHTHS });

        let is_book_loss = self.consult_book(verdicts);
        if verdicts.report.is_certain() {
            return;
        }
        if is_book_loss && !always_solved {
            // The opponent is unlikely to know this proof, so the best defence is worth the whole time.
            return self.search(control, verdicts);
        }

        // On a large board the estimate alone takes longer than a last-moment move may.
        let may_prove = always_solved || share.affordable >= LEAST_NODES;
        let estimate = if may_prove { self.estimator.nodes(root, share.affordable) } else { u64::MAX };
        let mut expected = estimate.max(LEAST_NODES);
        if always_solved || expected <= share.affordable {
            expected = expected.min(share.affordable / 4).max(LEAST_NODES);
            // A search that may be stopped at any moment cannot stake its time on a proof.
            let (search_part, overrun) = if share.is_endless() { (1, 1) } else { (8, OVERRUN) };
            control.within(share.time, share.nodes, |control| {
                // They take turns, each with more nodes, as the estimate may be far too low.
                while !control.expired() && !verdicts.are_enough() {
                    // A short search has something to show meanwhile, and it can tell how soon the game ends.
                    control.within(None, expected / search_part, |turn| self.search(turn, verdicts));
                    if verdicts.report.is_certain() {
                        return;
                    }
                    // The order among equal wins is kept where that costs next to nothing.
                    let in_order = expected.saturating_mul(OVERRUN * OVERRUN) <= share.affordable;
                    control.within(None, expected.saturating_mul(overrun), |turn| {
                        self.context
                            .threads
                            .install(|| self.prove(turn, in_order, Verdicts::are_enough, verdicts))
                    });
                    expected = expected.saturating_mul(4);
                }
            });
        }
        let is_open = !verdicts.report.is_certain() && !verdicts.are_enough();
        let is_in_reach = !share.is_endless() && estimate / LONG_SHOT <= share.affordable;
        if is_open && is_in_reach && self.context.lines == 1 {
            self.prove_sure_win(share.affordable / SURE_PART, verdicts);
        }
        if !verdicts.report.is_certain() {
            // In a lost position the search still picks the move that is hardest to refute, but briefly.
            let nodes = if verdicts.are_enough() { expected.saturating_mul(OVERRUN) } else { u64::MAX };
            control.within(None, nodes, |turn| self.search(turn, verdicts));
        }
    }

    /// Gives the solver most of what is left for the best move, if a search of `nodes` is sure that it wins.
    fn prove_sure_win(&self, nodes: u64, verdicts: &mut Verdicts<N, C>) {
        let SearchContext { root, control, threads, .. } = self.context;
        control.within(None, nodes, |turn| self.search(turn, verdicts));
        let Some(mv) = verdicts.only_open_move_from(SURE_WIN) else { return };
        let (share, after) = (self.solver_share(MOST_EIGHTHS), self.play.grid.play(root, mv));
        let reply_wins =
            control.within(share.time, share.nodes, |turn| threads.install(|| self.prover(turn).wins(after)));
        reply_wins.inspect(|reply_wins| verdicts.add(mv, !reply_wins));
    }

    /// Orders proven moves by the search's opinion of them, and plays their lines out.
    fn rank(&self, verdicts: &mut Verdicts<N, C>) {
        let SearchContext { root, control, threads, .. } = self.context;
        let first = (self.ranking_nodes / 5).min(MOST_ENDING_NODES / 2);
        // The first wins to be proven need not be the best.
        control.within(None, first, |turn| threads.install(|| self.prove(turn, true, |_| false, verdicts)));
        control.within(None, first, |turn| self.search(turn, verdicts));
        control.within(None, 2 * first, |turn| {
            let (prover, proofs) = (self.prover(turn), verdicts.shown_proofs_and_wins());
            let endings = proofs.iter().map_while(|&(mv, wins)| prover.play_out(root, mv, wins));
            threads.install(|| endings.for_each(|line| verdicts.add_ending(&line)));
            verdicts.publish(turn);
        });
        control.within(None, self.ranking_nodes - 4 * first, |turn| self.search(turn, verdicts));
    }

    /// Gives `verdicts` what the book has for the root's moves, which heeds no limit as it takes microseconds.
    /// Returns whether the book says that the root is lost.
    fn consult_book(&self, verdicts: &mut Verdicts<N, C>) -> bool {
        let (SearchContext { root, moves, control, .. }, grid) = (self.context, &self.play.grid);
        let mover_wins = |state| Some(self.estimator.proofs.verdict(grid, state)?.fact.mover_wins);
        match mover_wins(root) {
            None => {
                let losing = moves.iter().filter(|&&mv| mover_wins(grid.play(root, mv)) == Some(true));
                losing.for_each(|&mv| verdicts.add(mv, false));
                false
            }
            Some(false) => {
                moves.iter().for_each(|&mv| verdicts.add(mv, false));
                true
            }
            Some(true) => {
                let winning = moves.iter().filter(|&&mv| mover_wins(grid.play(root, mv)) == Some(false));
                let winning: Vec<_> = winning.take(self.context.lines).collect();
                winning.iter().for_each(|&&mv| verdicts.add(mv, true));
                if winning.len() == self.context.lines.min(moves.len()) {
                    control.within(None, 0, |at_once| self.search(at_once, verdicts));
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

    fn prover<'p>(&'p self, control: &'p SearchControl) -> Prover<'p, N, C> {
        Prover::new(self.estimator, control, self.context.threads.count(), &|_, _| {})
    }

    fn prove<'v>(
        &self,
        control: &SearchControl,
        in_order: bool,
        is_done: impl Fn(&Verdicts<'v, N, C>) -> bool,
        verdicts: &mut Verdicts<'v, N, C>,
    ) {
        let (SearchContext { root, moves, .. }, prover) = (self.context, self.prover(control));
        for mv in if in_order { moves.to_vec() } else { prover.cheapest_first(root).unwrap_or_default() } {
            if !is_done(verdicts) && verdicts.is_open(mv) {
                let Some(reply_wins) = prover.wins(self.play.grid.play(root, mv)) else { return };
                verdicts.add(mv, !reply_wins);
                if self.is_ranking() {
                    verdicts.publish(control);
                }
            }
        }
    }

    fn search(&self, control: &SearchControl, verdicts: &mut Verdicts<N, C>) {
        let (moves, lines) = verdicts.left_to_search();
        if lines == 0 {
            return verdicts.merge(&Report::default().counted_by(control));
        }
        let context = SearchContext { moves: &moves, lines, control, ..self.context };
        Strong::search(self.play, context, &mut |found| verdicts.merge(found));
    }
}
