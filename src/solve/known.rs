//! Results from other runs, and proofs that rest on them.
//!
//! A result with a removal due depends on the opening rule, so the proof table has no place for it. The
//! removals are therefore tried here, wherever a result is known after one.

use std::collections::HashMap;
use std::time::Duration;

use super::{Answer, Breadth, Fact, Solution};
use crate::rules::{Colour, Move, Opening, Position};

#[derive(Debug, thiserror::Error)]
pub enum Contradiction {
    #[error("the known results give both sides the win in {0}")]
    AmongKnown(Box<Position>),
    #[error("a known result is wrong: both sides win {0}")]
    WithProof(Box<Position>),
}

/// A solver that has been given the known results past the opening.
pub trait Solver {
    type Error: From<Contradiction>;

    fn prove(&mut self, position: &Position, time: Option<Duration>) -> Result<Solution, Self::Error>;

    fn split(
        &mut self,
        position: &Position,
        plies: u32,
        breadth: Breadth,
    ) -> Result<Vec<Position>, Self::Error>;
}

/// The known results with a removal due.
pub struct KnownOpenings(HashMap<Position, Colour>);

/// What the known results say of a position's moves.
enum KnownMoves {
    Nothing,
    Wins(Move),
    /// All moves but these lose.
    Open(Vec<Move>),
}

impl KnownOpenings {
    /// Refuses results that contradict one another, in or past the opening.
    pub fn new(facts: &[Fact]) -> Result<KnownOpenings, Contradiction> {
        let mut winners = HashMap::new();
        for &Fact { position, winner } in facts {
            // The rule matters only while a removal is due.
            let key =
                if position.is_removal_turn() { position } else { position.with_opening(Opening::Standard) };
            if *winners.entry(key).or_insert(winner) != winner {
                return Err(Contradiction::AmongKnown(position.into()));
            }
        }
        winners.retain(|position, _| position.is_removal_turn());
        Ok(KnownOpenings(winners))
    }

    /// Solves a position, and with `every_move` each of its moves too. `time` holds for each proof.
    pub fn answer<S: Solver>(
        &self,
        solver: &mut S,
        position: Position,
        time: Option<Duration>,
        every_move: bool,
    ) -> Result<Answer, S::Error> {
        let mut solution = self.solve(solver, &position, time)?;
        if !every_move {
            return Ok(Answer { position, solution, moves: None });
        }
        let (mover, mut moves) = (position.turn(), Vec::new());
        for legal in position.legal_moves() {
            let after = self.solve(solver, &position.after(legal), time)?;
            (solution.nodes, solution.time) = (solution.nodes + after.nodes, solution.time + after.time);
            moves.push((legal, after.winner));
        }
        // The moves may have settled what the first proof had no time for.
        let winning = moves.iter().find(|(_, winner)| *winner == Some(mover)).map(|&(legal, _)| legal);
        let all_lose = moves.iter().all(|(_, winner)| *winner == Some(!mover));
        let implied = winning.map(|_| mover).or(all_lose.then_some(!mover));
        solution.winner = agreed(&position, solution.winner, implied)?;
        solution.winning_move = solution.winning_move.or(winning);
        Ok(Answer { position, solution, moves: Some(moves) })
    }

    pub fn split<S: Solver>(
        &self,
        solver: &mut S,
        position: &Position,
        plies: u32,
        breadth: Breadth,
    ) -> Result<Vec<Position>, S::Error> {
        match self.moves(position) {
            KnownMoves::Nothing => solver.split(position, plies, breadth),
            KnownMoves::Wins(_) => Ok(Vec::new()),
            KnownMoves::Open(moves) => {
                let jobs = moves
                    .into_iter()
                    .map(|legal| self.split(solver, &position.after(legal), plies - 1, breadth));
                Ok(jobs.collect::<Result<Vec<_>, _>>()?.concat())
            }
        }
    }

    fn solve<S: Solver>(
        &self,
        solver: &mut S,
        position: &Position,
        time: Option<Duration>,
    ) -> Result<Solution, S::Error> {
        let mover = position.turn();
        let mut whole = Solution { winner: Some(!mover), winning_move: None, nodes: 0, time: Duration::ZERO };
        match self.moves(position) {
            KnownMoves::Nothing => whole = solver.prove(position, time)?,
            KnownMoves::Wins(winning) => (whole.winner, whole.winning_move) = (Some(mover), Some(winning)),
            KnownMoves::Open(moves) => {
                for legal in moves {
                    let left = time.map(|time| time.saturating_sub(whole.time));
                    let part = self.solve(solver, &position.after(legal), left)?;
                    (whole.nodes, whole.time) = (whole.nodes + part.nodes, whole.time + part.time);
                    if part.winner != Some(!mover) {
                        (whole.winner, whole.winning_move) = (part.winner, part.winner.and(Some(legal)));
                        break;
                    }
                }
            }
        }
        Ok(Solution { winner: agreed(position, whole.winner, self.0.get(position).copied())?, ..whole })
    }

    fn moves(&self, position: &Position) -> KnownMoves {
        if !position.is_removal_turn() {
            return KnownMoves::Nothing;
        }
        let (mover, moves) = (position.turn(), position.legal_moves());
        let after = |legal: &Move| self.0.get(&position.after(*legal));
        match moves.iter().find(|legal| after(legal) == Some(&mover)) {
            Some(&winning) => KnownMoves::Wins(winning),
            None if self.0.get(position) == Some(&!mover) => KnownMoves::Open(Vec::new()),
            None if moves.iter().all(|legal| after(legal).is_none()) => KnownMoves::Nothing,
            None => KnownMoves::Open(moves.into_iter().filter(|legal| after(legal).is_none()).collect()),
        }
    }
}

/// The winner that either source names.
fn agreed(
    position: &Position,
    one: Option<Colour>,
    other: Option<Colour>,
) -> Result<Option<Colour>, Contradiction> {
    match (one, other) {
        (Some(one), Some(other)) if one != other => Err(Contradiction::WithProof(Box::new(*position))),
        _ => Ok(one.or(other)),
    }
}
