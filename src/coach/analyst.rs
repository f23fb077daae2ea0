//! The proofs and searches that the coach asks for.

use std::time::Duration;

use super::{CoachError, Result, Verdict};
use crate::engine::solving::Task;
use crate::engine::{
    Engine, Limits, Line, Options, Score, SearchHandle, SearchRequest, Solution, Stop, Style,
};
use crate::rules::{Colour, Game, Move, Position, Size};
use crate::search::Level;
use crate::solve::is_always_solved;

/// Enough to see the end of a game that is nearly over, and to make a fair move in any other.
const GLANCE: u8 = 6;

/// What one position may cost.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub proof: Limits,
    pub search: Limits,
}

impl Effort {
    pub fn of_time(time: Duration) -> Effort {
        let limits = Limits::default().with_time(time);
        Effort { proof: limits, search: limits }
    }

    /// About a fifth of a second for each, but counted in nodes, so that a slow machine gives the same advice.
    pub fn usual(size: Size) -> Effort {
        let nodes = |on_8x8: u64| Limits::default().with_nodes(on_8x8 / size.area().div_ceil(64) as u64);
        Effort { proof: nodes(500_000), search: nodes(2_000_000) }
    }
}

pub struct Analyst<'a> {
    engine: Engine,
    stop: &'a Stop,
}

impl<'a> Analyst<'a> {
    pub fn new(mut options: Options, stop: &'a Stop) -> Analyst<'a> {
        // Only this style knows chances of winning.
        options.style = Style::Strong;
        Analyst { engine: Engine::new(options), stop }
    }

    pub fn stop(&self) -> &'a Stop {
        self.stop
    }

    /// A proof within `limits`, whatever the board.
    pub fn prove_within(&mut self, position: &Position, limits: &Limits) -> Result<Solution> {
        self.set(position)?;
        Ok(self.engine.prove(Task::new(*limits, self.stop))?)
    }

    /// A proof within `limits`, which a board that is always solved need not keep.
    pub fn prove(&mut self, position: &Position, limits: &Limits) -> Result<Solution> {
        let limits = if is_always_solved(position.size()) { Limits::default() } else { *limits };
        self.prove_within(position, &limits)
    }

    /// The best lines, with the solver's help unless `limits` has a depth.
    pub fn search(&mut self, position: &Position, limits: &Limits, lines: usize) -> Result<Vec<Line>> {
        self.set(position)?;
        Ok(self.engine.analyse(limits, lines, self.stop, |_| {})?.lines)
    }

    /// By how much the mover's chance is higher after `one` than after `other`, as one search sees both, with no
    /// help from the book or the solver.
    pub fn lead(&mut self, position: &Position, [one, other]: [Move; 2], limits: &Limits) -> Result<f64> {
        self.set(position)?;
        let (root_moves, side) = (vec![one, other], position.turn());
        let request =
            SearchRequest { root_moves, lines: 2, use_solver: false, ..SearchRequest::new(*limits) };
        let lines = self.engine.search(&request, &SearchHandle::new(self.stop), |_| {})?.lines;
        let signed = |line: &Line| {
            Verdict::of(line, side).chance(side) * if line.moves[0] == one { 1.0 } else { -1.0 }
        };
        Ok(lines.iter().map(signed).sum())
    }

    /// The mover's chance as it looks one ply ahead. The weights learned it from players who err.
    pub fn apparent_chance(&mut self, position: &Position) -> Result<f64> {
        let (lines, side) = (self.search(position, &Limits::default().with_depth(1), 1)?, position.turn());
        Ok(lines.first().map_or(0.0, |best| Verdict::of(best, side).chance(side)))
    }

    /// The moves that `level` may play, and the chance of each.
    pub fn odds_at(&mut self, position: &Position, level: Level) -> Result<Vec<(Move, f64)>> {
        self.set(position)?;
        let request = SearchRequest::new(Limits::default());
        let lines = self.engine.weigh_at(level, &request, &SearchHandle::new(self.stop)).lines;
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
        while let Some(best) = self.search(&position, &Limits::default().with_depth(GLANCE), 1)?.first() {
            let next = match position.turn() == winner && !matches!(best.score, Score::Win(_)) {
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
