//! What the solver has proven about the root's moves, merged with the search's lines into one report.

use std::collections::HashMap;

use super::{Line, Progress, Report, Score, SearchContext};
use crate::parallel::SearchControl;
use crate::rules::Move;
use crate::rules::cpu::Cpu;
use crate::rules::packed::PackedMove;
use crate::solve::Estimator;

pub struct RootResults<'a, const N: usize, C> {
    context: SearchContext<'a, N>,
    estimator: &'a Estimator<'a, N, C>,
    /// Whether proven wins are searched too, for an estimate that ranks them.
    is_ranking: bool,
    won: Vec<PackedMove>,
    lost: Vec<PackedMove>,
    /// Perfect play as far as the proofs reached, by its first move.
    endings: HashMap<Move, Vec<Move>>,
    /// A proof has outdated the report.
    has_news: bool,
    progress: Progress<'a>,
    /// What the searches have found, as a proof may yet refute the moves of the deepest.
    searches: Vec<Report>,
    /// The latest merged result.
    pub report: Report,
}

impl<'a, const N: usize, C: Cpu> RootResults<'a, N, C> {
    pub fn new(
        context: SearchContext<'a, N>,
        estimator: &'a Estimator<'a, N, C>,
        is_ranking: bool,
        progress: Progress<'a>,
    ) -> Self {
        let (won, lost, endings, searches, report) = Default::default();
        RootResults {
            context,
            estimator,
            is_ranking,
            won,
            lost,
            endings,
            has_news: false,
            progress,
            searches,
            report,
        }
    }

    pub fn add(&mut self, mv: PackedMove, wins: bool) {
        let is_shown_open =
            |line: &Line| matches!(line.score, Score::Estimate(_)) && line.moves[0] == self.to_move(mv);
        self.has_news |= wins || self.report.lines.iter().any(is_shown_open);
        if wins { self.won.push(mv) } else { self.lost.push(mv) }
    }

    pub fn add_ending(&mut self, line: &[PackedMove]) {
        let moves = self.estimator.evaluator.grid.to_moves(self.context.root, line);
        self.endings.insert(moves[0], moves);
    }

    /// Whether `mv` is one of the search's moves, and not yet proven.
    pub fn is_open(&self, mv: PackedMove) -> bool {
        self.context.moves.contains(&mv) && !self.won.contains(&mv) && !self.lost.contains(&mv)
    }

    /// Whether further proofs could not change the lines.
    pub fn are_enough(&self) -> bool {
        self.won.len() >= self.context.lines || self.won.len() + self.lost.len() == self.context.moves.len()
    }

    /// The report's move, if it has just one, and that is unproven with an estimate of at least `least`.
    pub fn only_open_move_from(&self, least: i32) -> Option<PackedMove> {
        let [Line { score: Score::Estimate(value), moves, .. }] = &self.report.lines[..] else { return None };
        let mv = self.context.moves.iter().copied().find(|&mv| self.to_move(mv) == moves[0])?;
        (*value >= least).then_some(mv)
    }

    /// The report's moves that are proven with no end in sight, best first, and whether each wins.
    pub fn shown_proofs(&self) -> Vec<(PackedMove, bool)> {
        let is_uncounted = |line: &&Line| matches!(line.score, Score::Win(None) | Score::Loss(None));
        let proofs = self.report.lines.iter().filter(is_uncounted);
        proofs.filter_map(|line| self.proof(line.moves[0])).collect()
    }

    /// Those, and then the wins that a deeper search may put in their place.
    pub fn shown_proofs_and_wins(&self) -> Vec<(PackedMove, bool)> {
        let shown = self.shown_proofs();
        let others = self.won.iter().map(|&mv| (mv, true)).filter(|win| !shown.contains(win));
        shown.iter().copied().chain(others).collect()
    }

    /// The moves from which the search must fill the lines, and how many it must score.
    pub fn left_to_search(&self) -> (Vec<PackedMove>, usize) {
        let wanted = self.context.lines.min(self.context.moves.len()).saturating_sub(self.won.len());
        let open = self.context.moves.len() - self.won.len() - self.lost.len();
        let is_needed = |mv: &PackedMove| match self.won.contains(mv) {
            true => self.is_ranking,
            false => wanted > 0 && (open < wanted || !self.lost.contains(mv)),
        };
        let moves: Vec<_> = self.context.moves.iter().copied().filter(is_needed).collect();
        // Every win must be listed before any open move, and those before any loss, however the search ranks them.
        let scores_all = (1..wanted).contains(&open) || self.is_ranking && !self.won.is_empty();
        let lines = if scores_all { moves.len() } else { wanted };
        (moves, lines)
    }

    /// How deep any search has been.
    pub fn deepest(&self) -> u8 {
        self.searches.iter().map(|search| search.depth).max().unwrap_or(0)
    }

    /// Takes a search's result, and publishes it unless an earlier one knows more.
    pub fn merge(&mut self, found: &Report) {
        let has_move = |line: &Line| found.lines.iter().any(|new| new.moves[0] == line.moves[0]);
        self.searches.retain(|old| worth(old) > worth(found) || !old.lines.iter().all(has_move));
        self.searches.push(found.clone());
        let best = self.best_search().unwrap_or(found);
        if self.has_news || best == found {
            self.show(&Report { nodes: found.nodes, time: found.time, ..best.clone() });
        }
    }

    /// Publishes what has been proven since the latest search.
    pub fn publish(&mut self, control: &SearchControl) {
        let best = self.best_search().or(self.searches.iter().max_by_key(|search| worth(search)));
        self.show(&best.cloned().unwrap_or_default().counted_by(control));
    }

    /// The search that knows most, of those with enough lines that the proofs still leave to it.
    fn best_search(&self) -> Option<&Report> {
        let (moves, lines) = self.left_to_search();
        let moves: Vec<_> = moves.into_iter().map(|mv| self.to_move(mv)).collect();
        let is_enough = |search: &&Report| {
            lines > 0 && search.lines.iter().filter(|line| moves.contains(&line.moves[0])).count() >= lines
        };
        self.searches.iter().filter(is_enough).max_by_key(|search| worth(search))
    }

    /// Publishes the proofs together with a search's lines. Without lines, the depth is that of the longest proven one.
    fn show(&mut self, found: &Report) {
        let is_unsearched =
            |&&mv: &&PackedMove| found.lines.iter().all(|line| line.moves[0] != self.to_move(mv));
        let won: Vec<_> =
            self.context.moves.iter().filter(is_unsearched).filter_map(|&mv| self.winning_line(mv)).collect();
        let longest = won.iter().map(|line| line.moves.len()).max().unwrap_or(0).min(255) as u8;
        let depth = if found.lines.is_empty() { longest } else { found.depth };

        let mut lines: Vec<_> = found.lines.iter().map(|line| self.corrected(line)).chain(won).collect();
        lines.sort_by_key(class);
        lines.truncate(self.context.lines);
        (self.report, self.has_news) = (Report { depth, lines, ..*found }, false);
        (self.progress)(&self.report);
    }

    /// The line of a move, if an earlier search has seen it win, or else the solver.
    fn winning_line(&self, mv: PackedMove) -> Option<Line> {
        let (root, grid) = (self.context.root, &self.estimator.evaluator.grid);
        let is_win = |line: &&Line| matches!(line.score, Score::Win(_)) && line.moves[0] == self.to_move(mv);
        let proven =
            || Line::new(Score::Win(None), grid.to_moves(root, &self.estimator.winning_line(root, mv)));
        let seen = self.searches.iter().flat_map(|search| &search.lines).find(is_win).cloned();
        seen.or_else(|| self.won.contains(&mv).then(proven))
    }

    /// A line of the search, with what the solver knows of its move.
    fn corrected(&self, line: &Line) -> Line {
        let (Score::Estimate(value), Some((_, wins))) = (line.score, self.proof(line.moves[0])) else {
            return line.clone();
        };
        let score = if wins { Score::Win(None) } else { Score::Loss(None) };
        let moves = self.endings.get(&line.moves[0]).unwrap_or(&line.moves).clone();
        Line { estimate: self.is_ranking.then_some(value), ..Line::new(score, moves) }
    }

    fn proof(&self, wanted: Move) -> Option<(PackedMove, bool)> {
        let (won, lost) = (self.won.iter().map(|&mv| (mv, true)), self.lost.iter().map(|&mv| (mv, false)));
        won.chain(lost).find(|&(mv, _)| self.to_move(mv) == wanted)
    }

    fn to_move(&self, mv: PackedMove) -> Move {
        self.estimator.evaluator.grid.to_move(self.context.root, mv)
    }
}

/// A search that has seen the end knows more than any deeper one.
fn worth(search: &Report) -> (bool, u8) {
    (search.is_certain(), search.depth)
}

/// Wins come before estimates, the quickest first, and those before losses.
fn class(line: &Line) -> (u8, u32) {
    match line.score {
        Score::Win(plies) => (0, plies.unwrap_or(u32::MAX)),
        Score::Estimate(_) => (1, 0),
        Score::Loss(_) => (2, 0),
    }
}
