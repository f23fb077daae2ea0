//! The proofs and searches that the coach asks for.

use std::time::Duration;

use super::assessment::{Assessment, MainLine};
use crate::engine::solving::Task;
use crate::engine::{
    Engine, Limits, Line, Options, Report, ResourceError, SearchHandle, SearchRequest, Solution, Stop, Style,
};
use crate::rules::{Colour, Game, Move, Position, Size};
use crate::search::Level;
use crate::solve::is_always_solved;

/// Enough to see the end of a game that is nearly over, and to make a fair move in any other.
const GLANCE: u8 = 6;
/// On 8×8, twice as many nodes as this find no more faults.
const AMPLE_SEARCH: u64 = 1_000_000;
/// The MiB of the tables under [`plain`] options.
const PLAIN_HASH: usize = 16;

/// Why the coach has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CoachError {
    /// The system refused the memory or the threads.
    #[error("cannot search: {0}")]
    Resources(#[from] ResourceError),
    /// Its [`Stop`] was raised.
    #[error("stopped: the coach has not finished")]
    Stopped,
    /// The board is too small for a puzzle, or for one of that grade. The text says what was tried.
    #[error("no puzzle: {0}")]
    NoPuzzle(String),
}

pub type Result<T> = std::result::Result<T, CoachError>;

/// What one position may cost. A board of up to 36 squares is proven whatever that takes.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub(super) proof: Limits,
    pub(super) search: Limits,
}

impl Effort {
    /// This long for a proof, and as long for a search if that fails.
    pub fn of_time(time: Duration) -> Effort {
        let limits = Limits::default().with_time(time);
        Effort { proof: limits, search: limits }
    }

    /// This many nodes for a proof, and four times as many for a search. Each then has one thread and
    /// tables of a fixed size, so that the coach gives the same advice each time and on any machine.
    pub fn of_nodes(nodes: u64) -> Effort {
        let [proof, search] =
            [nodes, nodes.saturating_mul(4)].map(|nodes| Limits::default().with_nodes(nodes));
        Effort { proof, search }
    }

    /// As many [nodes](Effort::of_nodes) as take about a fifth of a second, and a million at most for a search.
    pub fn usual(size: Size) -> Effort {
        let mut effort = Effort::of_nodes(500_000 / size.area().div_ceil(64) as u64);
        effort.search.nodes = effort.search.nodes.min(Some(AMPLE_SEARCH));
        effort
    }
}

/// One of so many equal parts of the time and the nodes of `limits`.
pub fn part_of(limits: &Limits, parts: u32) -> Limits {
    let (time, nodes) =
        (limits.time.map(|time| time / parts), limits.nodes.map(|nodes| nodes / u64::from(parts)));
    Limits { time, nodes, ..*limits }
}

/// If a proof is expected to take this many times its nodes, only the book is asked. The model of cost is far
/// truer on 8×8, where it is a network.
fn hopeless(size: Size) -> u64 {
    if Size::new(8, 8) == Ok(size) { 4 } else { 1024 }
}

/// `options` without what would make a search depend on the machine or on chance.
pub fn plain(options: Options) -> Options {
    Options { threads: 1, hash: PLAIN_HASH, seed: 0, ..options }
}

pub struct Analyst<'a> {
    engine: Engine,
    pub stop: &'a Stop,
}

impl<'a> Analyst<'a> {
    pub fn new(mut options: Options, stop: &'a Stop) -> Analyst<'a> {
        // Only this style knows chances of winning.
        options.style = Style::Strong;
        Analyst { engine: Engine::new(options), stop }
    }

    /// The mover's chance after each move, as one search sees both at the same depths, with no help from the book or
    /// the solver.
    pub fn weigh(&mut self, position: &Position, moves: [Move; 2], limits: &Limits) -> Result<[f64; 2]> {
        self.set(position)?;
        let request = SearchRequest {
            root_moves: moves.into(),
            lines: 2,
            use_solver: false,
            ..SearchRequest::new(*limits)
        };
        let (side, lines) = (position.turn(), self.deepen(&request)?);
        Ok(moves.map(|mv| {
            let own = lines.iter().filter(|line| line.moves[0] == mv).map(|line| line.score);
            Assessment::of(own, side).expect("nothing cuts the first depth short").chance(side)
        }))
    }

    /// Searches, and gives the lines of each depth, deepest first.
    fn deepen(&mut self, request: &SearchRequest) -> Result<Vec<Line>> {
        let (handle, mut reports) = (SearchHandle::new(self.stop), Vec::new());
        let last = self.engine.search(request, &handle, |report| keep_deepest(&mut reports, report))?;
        keep_deepest(&mut reports, &last);
        Ok(reports.into_iter().flat_map(|report| report.lines).collect())
    }

    /// Drops what earlier questions have left in the tables.
    pub fn forget(&mut self) {
        self.engine.clear_hash();
    }

    /// A proof within `limits`, whatever the board.
    pub fn prove_within(&mut self, position: &Position, limits: &Limits) -> Result<Solution> {
        self.set(position)?;
        Ok(self.engine.prove(Task::new(*limits, self.stop))?)
    }

    /// A proof within `limits`, which a board that is always solved need not keep.
    pub fn prove(&mut self, position: &Position, limits: &Limits) -> Result<Solution> {
        let mut limits = if is_always_solved(position.size()) { Limits::default() } else { *limits };
        self.set(position)?;
        if let Some(nodes @ 1..) = &mut limits.nodes
            && self.engine.expected_nodes(None, 0)? / hopeless(position.size()) > *nodes
        {
            *nodes = 0;
        }
        self.prove_within(position, &limits)
    }

    /// The best line that starts with one of `moves`, with the solver's help unless `limits` has a depth.
    pub fn search(
        &mut self,
        position: &Position,
        moves: Vec<Move>,
        limits: &Limits,
    ) -> Result<Option<MainLine>> {
        self.set(position)?;
        if moves.is_empty() {
            return Ok(None);
        }
        let lines =
            self.deepen(&SearchRequest { root_moves: moves, ..SearchRequest::of_lines(*limits, 1) })?;
        let assessment = Assessment::of(lines.iter().map(|line| line.score), position.turn());
        Ok(assessment.map(|assessment| MainLine { assessment, moves: lines[0].moves.clone() }))
    }

    fn glance(&mut self, position: &Position, depth: u8) -> Result<Option<MainLine>> {
        self.search(position, position.legal_moves(), &Limits::default().with_depth(depth))
    }

    /// The mover's chance as it looks one ply ahead. The weights learned it from players who err.
    pub fn apparent_chance(&mut self, position: &Position) -> Result<f64> {
        let side = position.turn();
        Ok(self.glance(position, 1)?.map_or(0.0, |best| best.assessment.chance(side)))
    }

    /// The moves that `level` may play, and the chance of each.
    pub fn odds_at(&mut self, position: &Position, level: Level) -> Result<Vec<(Move, f64)>> {
        self.set(position)?;
        let request = SearchRequest::new(Limits::default());
        let lines = self.engine.weigh_at(level, &request, &SearchHandle::new(self.stop))?.lines;
        Ok(lines.iter().map(|line| line.moves[0]).zip(level.odds(&lines)).collect())
    }

    /// Play from a position that `winner` wins, to the end of the game or as far as proofs reach. Each of the
    /// winner's moves is proven, and is the quickest win in sight.
    pub fn winning_line(
        &mut self,
        mut position: Position,
        winner: Colour,
        limits: &Limits,
    ) -> Result<Vec<Move>> {
        let mut line = Vec::new();
        while let Some(best) = self.glance(&position, GLANCE)? {
            let next = match position.turn() == winner && best.assessment.winner() != Some(winner) {
                true => self.prove(&position, limits)?.winning_move,
                false => Some(best.moves[0]),
            };
            let Some(next) = next else { break };
            line.push(next);
            position = position.after(next);
        }
        Ok(line)
    }

    /// Every question starts here, so none follows a stop.
    fn set(&mut self, position: &Position) -> Result<()> {
        *self.engine.game_mut() = Game::new(*position);
        self.check_stop()
    }

    /// An answer that a stop has cut short must not be passed on.
    pub fn check_stop(&self) -> Result<()> {
        if self.stop.is_raised() { Err(CoachError::Stopped) } else { Ok(()) }
    }
}

/// Puts `report` first. Its depth falls back if the solver has refuted the best move, whose scores must then go.
fn keep_deepest(reports: &mut Vec<Report>, report: &Report) {
    reports.retain(|old| old.depth < report.depth);
    reports.insert(0, report.clone());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_starts_again_drops_the_depths_that_it_had() {
        let mut reports = Vec::new();
        for (depth, nodes) in [1, 2, 3, 4, 2, 3].into_iter().zip(0..) {
            keep_deepest(&mut reports, &Report { depth, nodes, ..Report::default() });
        }
        assert_eq!(Vec::from_iter(reports.iter().map(|report| report.nodes)), [5, 4, 0]);
    }
}
