//! What a search found.

use std::time::Duration;

use crate::parallel::SearchControl;
use crate::rules::Move;

/// The value of a move for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// An opinion, positive if the mover stands better. For `classic` it is 100 for each move that the
    /// mover is ahead by. For `strong` it is 100 times the log-odds of a win.
    Estimate(i32),
    /// A proven win, with the plies that it takes at most if the proof counted them.
    Win(Option<u32>),
    /// A proven loss, with the plies that it takes at most if the proof counted them.
    Loss(Option<u32>),
}

/// One move, its value and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The value for the side to move.
    pub score: Score,
    /// The mover's chance of winning, from 0 to 1. `classic` gives one only for a proven result.
    pub win_probability: Option<f64>,
    /// For a proof that did not count its plies, the search's own [estimate](Score::Estimate), which ranks it
    /// among others with the same result. It is given only if the request has `ranking_nodes`.
    pub estimate: Option<i32>,
    /// The move, then the best replies. Never empty.
    pub moves: Vec<Move>,
}

impl Line {
    /// A line whose estimate, if it has one, is in hundredths of log-odds.
    pub(crate) fn new(score: Score, moves: Vec<Move>) -> Line {
        let chance = match score {
            Score::Estimate(value) => win_chance(value.into()),
            Score::Win(_) => 1.0,
            Score::Loss(_) => 0.0,
        };
        Line { score, win_probability: Some(chance), estimate: None, moves }
    }
}

/// The chance for an estimate in hundredths of log-odds. Only a proof is certain.
pub(crate) fn win_chance(estimate: f64) -> f64 {
    (1.0 / (1.0 + (-0.01 * estimate).exp())).clamp(0.001, 0.999)
}

/// The state of a search, while it runs or at its end.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The plies that the lines were searched to.
    pub depth: u8,
    /// The positions visited.
    pub nodes: u64,
    /// The time since the search was asked for.
    pub time: Duration,
    /// The thousandths of the table that hold an entry, by a sample.
    pub hash_full: u16,
    /// The best moves, best first. Empty only if the game is over.
    pub lines: Vec<Line>,
}

impl Report {
    /// The move to play, or `None` if the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The same lines, with the nodes and the time so far.
    pub(crate) fn counted_by(self, control: &SearchControl) -> Report {
        Report { nodes: control.nodes(), time: control.elapsed(), ..self }
    }

    /// Whether more search could add nothing: every line is a win, or a loss whose end is seen.
    pub(crate) fn is_certain(&self) -> bool {
        self.depth > 0
            && self.lines.iter().all(|line| matches!(line.score, Score::Win(_) | Score::Loss(Some(_))))
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}
