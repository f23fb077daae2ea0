//! The boards that a run plays on, and how often it plays on each.

use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::teacher::Board;
use crate::eval::weights::Weights;
use crate::rules::Size;

/// Every kind of window occurs on a board with sides this long, and larger boards only cost time.
const LONGEST_SIDE: u8 = 18;

pub struct Boards {
    boards: Vec<Board>,
    /// The place of each board, as often as its share of the jobs.
    places: Vec<usize>,
}

impl Boards {
    pub fn new(weights: &Weights) -> Boards {
        let scope = weights.scope();
        let longest = scope.sizes().map(|size| size.height()).min().unwrap_or(0).max(LONGEST_SIDE);
        let side_share = |side: u8| match weights {
            _ if scope.boards[0] == scope.boards[1] => 1,
            _ if side > longest => 0,
            // Pattern tables see all long sides alike.
            Weights::Patterns(_) => usize::from(side <= 13 || side == longest),
            // A job on a large board gives few positions, and even sides are the ones that people play on.
            Weights::Network(_) if side.is_multiple_of(2) => 2 * usize::from(side),
            Weights::Network(_) => usize::from(side <= 13 || side == longest) * usize::from(side),
        };
        let share = |size: Size| side_share(size.width()) * side_share(size.height());
        let mut shares: Vec<_> = scope.sizes().map(|size| (size, share(size))).collect();
        shares.retain(|&(_, share)| share > 0);
        if shares.is_empty() {
            shares.extend(scope.sizes().next().map(|size| (size, 1)));
        }
        Boards {
            boards: shares.iter().map(|&(size, _)| Board::new(weights, size)).collect(),
            places: shares.iter().enumerate().flat_map(|(place, &(_, share))| vec![place; share]).collect(),
        }
    }

    pub fn choose(&self, rng: &mut Xoshiro256PlusPlus) -> &Board {
        &self.boards[*self.places.choose(rng).expect("the scope has a size")]
    }
}
