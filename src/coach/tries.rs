//! Ranks the moves of a lost position by their chances against an opponent who can err.

use super::analyst::{Analyst, Result, part_of};
use super::mirror::are_alike;
use crate::engine::Limits;
use crate::rules::{Move, Position};
use crate::search::Level;

/// The opponent looks one ply ahead, and often takes a move that is only nearly the best.
const FALLIBLE_LEVEL: u8 = 5;
/// The share of its moves that it makes without a look. A person may play any answer, however poor.
const CARELESS: f64 = 0.25;
/// A position that looks won but is lost counts for at most this much, as it takes another error to win it.
const LATER_ERROR: f64 = 0.6;

/// A move that loses with best play.
#[derive(Clone, Copy, Debug)]
pub struct Try {
    pub mv: Move,
    /// The chance of winning all the same.
    pub chance: f64,
    /// How many moves the opponent then has.
    pub answers: usize,
    /// How many of them give its win away, if all are proven.
    pub losing_answers: Option<usize>,
}

impl Try {
    /// Whether a larger share of the answers loses after this try than after `other`.
    pub fn is_trickier_than(&self, other: &Try) -> bool {
        let counts = self.losing_answers.zip(other.losing_answers);
        counts.is_some_and(|(own, others)| own * other.answers > others * self.answers)
    }
}

/// Every move of a lost position, the best try first. Of moves that are alike, one stands for all.
pub fn ranked(analyst: &mut Analyst, position: &Position, proof: &Limits) -> Result<Vec<Try>> {
    let mut moves = Vec::new();
    for mv in position.legal_moves() {
        if !moves.iter().any(|&earlier| are_alike(position, earlier, mv)) {
            moves.push(mv);
        }
    }
    // All answers together get as much as one ordinary proof.
    let answers = moves.iter().map(|&mv| position.after(mv).legal_moves().len() as u32).sum::<u32>();
    let each = part_of(proof, answers.max(1));
    let mut tries =
        moves.iter().map(|&mv| weigh(analyst, position, mv, &each)).collect::<Result<Vec<_>>>()?;
    tries.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(tries)
}

fn weigh(analyst: &mut Analyst, position: &Position, mv: Move, proof: &Limits) -> Result<Try> {
    let (side, reached) = (position.turn(), position.after(mv));
    let opponent = Level::new(FALLIBLE_LEVEL).expect("it is not full strength");
    let (odds, answers) = (analyst.odds_at(&reached, opponent)?, reached.legal_moves());
    let mut result = Try { mv, chance: 0.0, answers: answers.len(), losing_answers: Some(0) };
    for answer in answers {
        let next = reached.after(answer);
        let winner = analyst.prove(&next, proof)?.winner;
        let chance = if winner == Some(side) { 1.0 } else { LATER_ERROR * analyst.apparent_chance(&next)? };
        let liked = odds.iter().find(|(mv, _)| *mv == answer).map_or(0.0, |&(_, odds)| odds);
        result.chance += chance * ((1.0 - CARELESS) * liked + CARELESS / result.answers as f64);
        result.losing_answers =
            result.losing_answers.zip(winner).map(|(count, winner)| count + usize::from(winner == side));
    }
    Ok(result)
}
