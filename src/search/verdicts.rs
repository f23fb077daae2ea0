//! What the solver has proven about the root's moves, merged with the search's lines into one report.

use std::cmp::Reverse;

use super::{Line, Progress, Report, Score, SearchContext};
use crate::rules::Move;
use crate::rules::cpu::Cpu;
use crate::rules::packed::PackedMove;
use crate::solve::Estimator;

pub struct Verdicts<'a, const N: usize, C> {
    context: SearchContext<'a, N>,
    estimator: &'a Estimator<'a, N, C>,
    won: Vec<PackedMove>,
    lost: Vec<PackedMove>,
    progress: Progress<'a>,
    /// The latest merged result.
    pub report: Report,
}

impl<'a, const N: usize, C: Cpu> Verdicts<'a, N, C> {
    pub fn new(
        context: SearchContext<'a, N>,
        estimator: &'a Estimator<'a, N, C>,
        progress: Progress<'a>,
    ) -> Self {
        Verdicts {
            context,
            estimator,
            won: Vec::new(),
            lost: Vec::new(),
            progress,
            report: Report::default(),
        }
    }

    pub fn add(&mut self, mv: PackedMove, wins: bool) {
        if wins { self.won.push(mv) } else { self.lost.push(mv) }
    }

    /// Whether `mv` is one of the search's moves, and not yet proven.
    pub fn is_open(&self, mv: PackedMove) -> bool {
        self.context.moves.contains(&mv) && !self.won.contains(&mv) && !self.lost.contains(&mv)
    }

    /// Whether further proofs could not change the lines.
    pub fn are_enough(&self) -> bool {
        self.won.len() >= self.context.lines || self.won.len() + self.lost.len() == self.context.moves.len()
    }

    /// The moves from which the search must fill the lines that proven wins leave, and how many it must score.
    pub fn left_to_search(&self) -> (Vec<PackedMove>, usize) {
        let wanted = self.context.lines.min(self.context.moves.len()).saturating_sub(self.won.len());
        let mut moves: Vec<_> =
            self.context.moves.iter().copied().filter(|mv| !self.won.contains(mv)).collect();
        let open = moves.len() - self.lost.len();
        if open >= wanted {
            moves.retain(|mv| !self.lost.contains(mv));
        }
        // Every open move must be listed before any lost one, however the search ranks them.
        let lines = if (1..wanted).contains(&open) { moves.len() } else { wanted };
        (moves, lines)
    }

    /// Publishes the proofs together with a search's lines, if that is deeper or knows more than the latest
    /// report. Without lines, the depth is that of the longest proven one.
    pub fn merge(&mut self, found: &Report) {
        let (SearchContext { root, moves, .. }, grid) = (self.context, &self.estimator.evaluator.grid);
        let lost: Vec<Move> = self.lost.iter().map(|&mv| grid.to_move(root, mv)).collect();
        let is_refuted =
            |line: &Line| matches!(line.score, Score::Estimate(_)) && lost.contains(&line.moves[0]);
        let winning_line =
            |&mv| Line::new(Score::Win(None), grid.to_moves(root, &self.estimator.winning_line(root, mv)));
        let won: Vec<_> = moves.iter().filter(|mv| self.won.contains(mv)).map(winning_line).collect();
        let longest = won.iter().map(|line| line.moves.len()).max().unwrap_or(0).min(255) as u8;
        let depth = if found.lines.is_empty() { longest } else { found.depth };

        let shown_wins = self.report.lines.iter().filter(|line| line.score == Score::Win(None)).count();
        if depth >= self.report.depth || shown_wins != won.len() || self.report.lines.iter().any(is_refuted) {
            let corrected = |line: &Line| {
                if is_refuted(line) { Line::new(Score::Loss(None), line.moves.clone()) } else { line.clone() }
            };
            let mut lines: Vec<_> = found.lines.iter().map(corrected).chain(won).collect();
            lines.sort_by_key(|line| Reverse(class(line.score)));
            lines.truncate(self.context.lines);
            self.report = Report { depth, lines, ..*found };
            (self.progress)(&self.report);
        }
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
