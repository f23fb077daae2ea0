//! Search info: the scores and lines of searches and proofs, as key-value text.

use crate::engine::{Line, Report, Score, Solution};
use crate::protocol::text::joined;
use crate::rules::{Colour, Move, Position};

/// The reply to `lastsearch` after a search, unless the game was over.
pub fn search_summary(report: &Report) -> Option<String> {
    let Report { depth, nodes, time, .. } = report;
    let best = report.lines.first()?;
    let (score, line) = (score(best.score), line(&best.moves));
    Some(format!("depth {depth} score {score} nodes {nodes} time {} {line}", time.as_millis()))
}

/// The reply to `lastsearch` after `solve`. A proof has no depth.
pub fn proof_summary(solution: &Solution, mover: Colour) -> String {
    let proven = |winner| score(if winner == mover { Score::Win(None) } else { Score::Loss(None) });
    let (score, line) =
        (solution.winner.map_or("unknown".into(), proven), line(solution.winning_move.as_slice()));
    format!("depth 0 score {score} nodes {} time {} {line}", solution.nodes, solution.time.as_millis())
}

/// The reply to `solve`.
pub fn solution(solution: &Solution) -> String {
    match (solution.winner, solution.winning_move) {
        (Some(winner), Some(winning)) => format!("{winner} {winning}"),
        (Some(winner), None) => winner.to_string(),
        (None, _) => "unknown".into(),
    }
}

/// The reply to `analyze`.
pub fn analysis(report: &Report) -> String {
    let row = |scored: &Line| format!("{} {}", scored_move(scored, report.depth), line(&scored.moves));
    joined(report.lines.iter().map(row), "\n")
}

/// One update of `analyze-live`, for the `position` after `ply` moves.
pub fn update(report: &Report, position: &Position, ply: usize) -> String {
    let (count, nodes, time) = (report.lines.len(), report.nodes, report.time.as_millis());
    let shared = format!("of {count} nodes {nodes} time {time} ply {ply} fen {position}");
    let row = |(scored, rank): (&Line, usize)| {
        format!("info {} rank {rank} {shared} {}", scored_move(scored, report.depth), line(&scored.moves))
    };
    joined(report.lines.iter().zip(1..).map(row), "\n")
}

fn scored_move(scored: &Line, depth: u8) -> String {
    let chance = scored.win_probability.map_or(String::new(), |chance| format!(" winprob {chance:.3}"));
    let estimate = scored.estimate.map_or(String::new(), |value| format!(" estimate {value}"));
    format!("move {} score {}{chance} depth {depth}{estimate}", scored.moves[0], score(scored.score))
}

fn score(score: Score) -> String {
    match score {
        Score::Estimate(value) => format!("cp {value}"),
        Score::Win(Some(plies)) => format!("mate {plies}"),
        Score::Loss(Some(plies)) => format!("mate -{plies}"),
        Score::Win(None) => "proven win".into(),
        Score::Loss(None) => "proven loss".into(),
    }
}

fn line(moves: &[Move]) -> String {
    moves.iter().fold("line".into(), |text, played| format!("{text} {played}"))
}
