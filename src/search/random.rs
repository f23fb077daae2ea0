//! The `random` style, which is the lowest yardstick for other players.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::SplitMix64;

use super::{Line, Report, Score, SearchRequest};
use crate::rules::bitboard::MAX_WORDS;
use crate::rules::{Move, Position};

/// The moves in an order that depends only on the position and the seed, with no opinion of any.
pub fn random_lines(position: &Position, request: &SearchRequest, seed: u64) -> Report {
    let state = position.state::<MAX_WORDS>();
    let (mut moves, is_asked_for) = (position.legal_moves(), |mv: &Move| request.root_moves.contains(mv));
    if moves.iter().any(is_asked_for) {
        moves.retain(is_asked_for);
    }
    moves.shuffle(&mut SplitMix64::seed_from_u64(seed ^ state.stones.hash()));
    let line = |mv| Line { win_probability: None, ..Line::new(Score::Estimate(0), vec![mv]) };
    let lines: Vec<_> = moves.into_iter().take(request.lines.max(1)).map(line).collect();
    Report { depth: u8::from(!lines.is_empty()), lines, ..Report::default() }
}
