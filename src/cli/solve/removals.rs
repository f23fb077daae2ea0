//! Known results with a removal due. They depend on the opening rule, so the engine's table has none.

use std::collections::HashMap;

use super::answer::Fact;
use crate::rules::{Colour, Move, Position};

pub struct Removals(HashMap<Position, Colour>);

/// What the known results say of a position's moves.
pub enum Outlook {
    Silent,
    Won(Move),
    /// All moves but these lose.
    Open(Vec<Move>),
}

impl Removals {
    pub fn new(known: &[Fact]) -> Removals {
        Removals(known.iter().copied().filter(|(position, _)| position.is_removal_turn()).collect())
    }

    pub fn winner(&self, position: &Position) -> Option<Colour> {
        self.0.get(position).copied()
    }

    pub fn outlook(&self, position: &Position) -> Outlook {
        if !position.is_removal_turn() {
            return Outlook::Silent;
        }
        let (mover, moves) = (position.turn(), position.legal_moves());
        let after = |legal: &Move| self.winner(&position.after(*legal));
        match moves.iter().find(|legal| after(legal) == Some(mover)) {
            Some(&winning) => Outlook::Won(winning),
            None if self.winner(position) == Some(!mover) => Outlook::Open(Vec::new()),
            None if moves.iter().all(|legal| after(legal).is_none()) => Outlook::Silent,
            None => Outlook::Open(moves.into_iter().filter(|legal| after(legal).is_none()).collect()),
        }
    }
}
