//! `strong` under a time or node limit: the solver takes over whenever a proof is within reach.

use std::cmp::Reverse;

use rayon::ThreadPool;

use super::deepening::{Plan, Progress};
use super::strong::Strong;
use super::{Line, Report, Score};
use crate::eval::Evaluator;
use crate::parallel::table::Table;
use crate::parallel::{SearchControl, on_pool};
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;
use crate::solve::{Estimator, Prover};

/// A proof is started if it should take no more nodes than this for each second and thread, on a board of
/// one word. That is about half of the solver's speed.
const PROOF_SPEED: f64 = 2e6;
/// The share of the time that a proof may take.
const PROOF_EIGHTHS: u32 = 4;
/// On boards of up to this many squares a proof is always tried, with nearly all the time.
const ALWAYS_SOLVED: usize = 36;
/// An attempt is broken off when it has taken this many times the expected nodes.
const OVERRUN: u64 = 16;
/// The least that an attempt is expected to take.
const LEAST_EFFORT: u64 = 1000;

pub struct Handover<'a, const N: usize, C> {
    pub evaluator: &'a Evaluator<'a, N, C>,
    pub table: Table<'a, N>,
    pub estimator: Estimator<'a, N, C>,
    pub pool: &'a ThreadPool,
    pub state: State<N>,
    /// The legal moves, in the order that decides among equals.
    pub moves: &'a [PackedMove],
    pub plan: Plan,
}

/// The root's moves, sorted by what is proven.
#[derive(Default)]
struct Verdicts {
    won: Vec<PackedMove>,
    lost: Vec<PackedMove>,
}

impl<const N: usize, C: Cpu> Handover<'_, N, C> {
    /// Gives a share of the time to the solver if a proof looks affordable, and the rest to the search.
    pub fn run(&self, control: &SearchControl, progress: Progress) -> Report {
        let (mut verdicts, mut report) = (Verdicts::default(), Report::default());
        let small = self.evaluator.grid.size.area() <= ALWAYS_SOLVED;
        let soft = self.plan.soft_time.map(|soft| (2 * soft).saturating_sub(self.plan.started.elapsed()));
        let eighths = if small { 7 } else { PROOF_EIGHTHS };
        let time = control.time_left().into_iter().chain(soft).min().map(|time| time / 8 * eighths);
        let share = control.nodes_left() / 8 * u64::from(eighths);
        let speed = PROOF_SPEED * self.pool.current_num_threads() as f64 / N as f64;
        let affordable = time.map_or(share, |time| share.min((time.as_secs_f64() * speed) as u64));

        let mut effort = self.estimator.nodes(self.state, affordable).max(LEAST_EFFORT);
        if small || effort <= affordable {
            effort = effort.min(affordable / 4).max(LEAST_EFFORT);
            control.within(time, share, |control| {
                // They take turns, each with more nodes, as the estimate may be far too low.
                while !control.expired() && !self.is_settled(&verdicts) {
                    // A short search has something to show meanwhile, and it can tell how soon the game ends.
                    control
                        .within(None, effort / 8, |part| self.search(part, &verdicts, &mut report, progress));
                    if report.is_certain() {
                        return;
                    }
                    // The order among equal wins is kept where that costs next to nothing.
                    let in_order = effort.saturating_mul(OVERRUN * OVERRUN) <= affordable;
                    control.within(None, effort.saturating_mul(OVERRUN), |part| {
                        on_pool(self.pool, || self.prove(part, in_order, &mut verdicts))
                    });
                    effort = effort.saturating_mul(4);
                }
            });
        }
        if !report.is_certain() {
            // In a lost position the search still picks the move that is hardest to refute, but briefly.
            let nodes = if self.is_settled(&verdicts) { effort.saturating_mul(OVERRUN) } else { u64::MAX };
            control.within(None, nodes, |part| self.search(part, &verdicts, &mut report, progress));
        }
        report
    }

    fn is_settled(&self, verdicts: &Verdicts) -> bool {
        verdicts.won.len() >= self.plan.lines || verdicts.won.len() + verdicts.lost.len() == self.moves.len()
    }

    fn prove(&self, control: &SearchControl, in_order: bool, verdicts: &mut Verdicts) {
        let prover = Prover::new(&self.estimator, (control, self.pool.current_num_threads()), &|_, _| {});
        for mv in if in_order { self.moves.to_vec() } else { self.estimator.cheapest_first(self.state) } {
            if !self.is_settled(verdicts) && !verdicts.won.contains(&mv) && !verdicts.lost.contains(&mv) {
                match prover.wins(self.evaluator.grid.play(self.state, mv)) {
                    Some(true) => verdicts.lost.push(mv),
                    Some(false) => verdicts.won.push(mv),
                    None => return,
                }
            }
        }
    }

    /// Searches the moves that the lines still need, and puts what is proven together with what it finds.
    /// `report` changes only for a result that is deeper or knows more.
    fn search(&self, control: &SearchControl, verdicts: &Verdicts, report: &mut Report, progress: Progress) {
        let grid = &self.evaluator.grid;
        let won_line = |&mv| {
            Line::new(
                Score::Win(None),
                grid.to_moves(self.state, &self.estimator.winning_line(self.state, mv)),
            )
        };
        let won: Vec<_> = self.moves.iter().filter(|mv| verdicts.won.contains(mv)).map(won_line).collect();
        let lost: Vec<_> = verdicts.lost.iter().map(|&mv| grid.to_move(self.state, mv)).collect();
        let is_stale = |report: &Report| {
            report.lines.iter().filter(|line| line.score == Score::Win(None)).count() != won.len()
                || report
                    .lines
                    .iter()
                    .any(|line| lost.contains(&line.moves[0]) && matches!(line.score, Score::Estimate(_)))
        };
        let mut publish = |found: &Report| {
            if found.depth >= report.depth || is_stale(report) {
                let mend = |line: &Line| match line.score {
                    Score::Estimate(_) if lost.contains(&line.moves[0]) => {
                        Line::new(Score::Loss(None), line.moves.clone())
                    }
                    _ => line.clone(),
                };
                let mut lines: Vec<_> = found.lines.iter().map(mend).chain(won.iter().cloned()).collect();
                lines.sort_by_key(|line| Reverse(class(line.score)));
                lines.truncate(self.plan.lines);
                *report =
                    Report { lines, nodes: control.nodes(), time: self.plan.started.elapsed(), ..*found };
                progress(report);
            }
        };

        let wanted = self.plan.lines.min(self.moves.len()).saturating_sub(won.len());
        let mut moves: Vec<_> = self.moves.iter().copied().filter(|mv| !verdicts.won.contains(mv)).collect();
        let open = moves.len() - lost.len();
        if open >= wanted {
            moves.retain(|mv| !verdicts.lost.contains(mv));
        }
        if wanted == 0 {
            let depth = won.iter().map(|line| line.moves.len()).max().unwrap_or(0).min(255) as u8;
            publish(&Report { depth, ..Report::default() });
        } else {
            // Every open move must be listed before any lost one, however the search ranks them.
            let plan =
                Plan { lines: if (1..wanted).contains(&open) { moves.len() } else { wanted }, ..self.plan };
            Strong::deepen(
                self.evaluator,
                (self.table, control),
                (self.state, &moves),
                (&plan, self.pool),
                &mut publish,
            );
        }
        (report.nodes, report.time) = (control.nodes(), self.plan.started.elapsed());
    }
}

/// Wins come before estimates, and those before losses.
fn class(score: Score) -> u8 {
    match score {
        Score::Win(_) => 2,
        Score::Estimate(_) => 1,
        Score::Loss(_) => 0,
    }
}
