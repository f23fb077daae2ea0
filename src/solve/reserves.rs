//! Ends a line early by counting safe moves.
//!
//! The side that waits, the *keeper*, can promise to play nothing but some chosen single jumps, its reserves.
//! If nothing that the mover does can spoil them, if they give the mover nothing new, and if there is one for
//! each move that the mover could ever make, then the mover runs out first.

use crate::rules::bitboard::Bitboard;
use crate::rules::grid::{Grid, State};

/// Where a hop takes off, what it captures and where it lands, for a set of hops.
#[derive(Clone, Copy)]
struct Hops<const N: usize> {
    from: Bitboard<N>,
    over: Bitboard<N>,
    to: Bitboard<N>,
}

/// East, west, north and south.
const DIRECTIONS: usize = 4;

impl<const N: usize> Hops<N> {
    const NONE: Self = Hops { from: Bitboard::EMPTY, over: Bitboard::EMPTY, to: Bitboard::EMPTY };

    /// The hops in one direction whose three squares lie in these three sets.
    #[inline(always)]
    fn along(self, grid: &Grid<N>, direction: usize) -> Self {
        let (stride, up) = (grid.stride(direction / 2), direction.is_multiple_of(2));
        let (low, high) = if up { (self.from, self.to) } else { (self.to, self.from) };
        let room = if direction < 2 { grid.room_east } else { grid.all };
        let low = low & room & self.over >> stride & high >> (2 * stride);
        let (over, high) = (low << stride, low << (2 * stride));
        if up { Hops { from: low, over, to: high } } else { Hops { from: high, over, to: low } }
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Hops { from: self.from | other.from, over: self.over | other.over, to: self.to | other.to }
    }
}

/// True only if the mover loses a position past the opening.
#[inline(always)]
pub fn mover_runs_out<const N: usize>(grid: &Grid<N>, state: State<N>) -> bool {
    debug_assert!(!grid.in_opening(state.stones));
    let (own, kept) =
        (state.stones & grid.squares[state.side & 1], state.stones & grid.squares[!state.side & 1]);
    let empty = grid.all ^ state.stones;

    // 1. Gather every hop that the mover might make while the keeper stands still. `field` has the squares
    // that its stones may ever stand on, the stones to jump, and the squares that may ever be free. This
    // takes no account of the order of events, so it finds too much and never too little.
    let mut field = Hops { from: own, over: kept, to: empty };
    let made = loop {
        let mut found = Hops::NONE;
        for direction in 0..DIRECTIONS {
            found = found.with(field.along(grid, direction));
        }
        let wider = Hops { from: own | found.to, over: kept, to: empty | found.from };
        if (wider.from, wider.to) == (field.from, field.to) {
            break found;
        }
        field = wider;
    };

    // 2. A reserve starts from a stone that cannot be captured, and jumps one that cannot leave. Its landing
    // has the keeper's colour, so the mover cannot block it. No two reserves share a square.
    let (mut free, mut reserves) = (Hops { from: kept & !made.over, over: own & !made.from, to: empty }, 0);
    for direction in 0..DIRECTIONS {
        // 3. A reserve puts a stone on its landing and frees the square of its capture. Drop it if the mover
        // might use either. No hop in its own direction can: that would need the stone that has just left, or
        // the one that was captured.
        let offered = free.along(grid, direction);
        let (after, mut used) =
            (Hops { over: field.over | offered.to, to: field.to | offered.over, ..field }, Hops::NONE);
        for other in 1..DIRECTIONS {
            used = used.with(after.along(grid, direction ^ other));
        }
        let safe = Hops { over: offered.over & !used.to, to: offered.to & !used.over, ..offered }
            .along(grid, direction);
        (field.over, field.to) = (field.over | safe.to, field.to | safe.over);
        free = Hops { from: free.from ^ safe.from, over: free.over ^ safe.over, to: free.to ^ safe.to };
        reserves += safe.from.count();
    }

    // 4. Each of the mover's moves captures a stone, and each gets a reserve in answer.
    reserves >= made.over.count()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::rules::bitboard::with_words;
    use crate::rules::testing::{config, positions, sizes};
    use crate::rules::{Opening, Position, Size};
    use crate::solve::tests::loses;

    fn small_sizes() -> impl Strategy<Value = Size> {
        (1..9usize, 1..9usize).prop_map(|(width, height)| Size::new(width, height).unwrap())
    }

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn a_mover_that_runs_out_loses(start in positions(prop_oneof![9 => small_sizes(), 1 => sizes()])) {
            with_words!(start.size(), N => {
                // Every position to the end of the game is tried, with either side to move.
                let ((grid, mut state), mut known) = (start.unpack::<N>(), HashMap::new());
                while let Some(&mv) = grid.moves(state).last() {
                    for state in [state, state.passed()] {
                        let checkable = !grid.in_opening(state.stones) && grid.count_jumps(state) <= 4;
                        let claimed = checkable && mover_runs_out(&grid, state);
                        prop_assert!(!claimed || loses(&grid, state, &mut known), "{}", start.with_state(state));
                    }
                    state = grid.play(state, mv);
                }
            });
        }
    }

    #[test]
    fn every_claim_on_a_4_by_5_board_is_true() {
        let (grid, mut known) =
            (Grid::<1>::new(Size::new(4, 5).unwrap(), 0, Opening::Standard), HashMap::new());
        let states =
            (0..1 << 21).map(|bits: u64| State { stones: Bitboard([bits >> 1]), side: bits as usize & 1 });
        // A mover without a move would be too easy a claim.
        let claims: Vec<_> = states
            .filter(|&state| {
                !grid.in_opening(state.stones) && grid.can_jump(state) && mover_runs_out(&grid, state)
            })
            .collect();
        claims.iter().for_each(|&state| assert!(loses(&grid, state, &mut known), "{state:?}"));
        assert_eq!(claims.len(), 77_308);
    }

    #[test]
    fn only_moves_that_cannot_be_spoiled_count() {
        let runs_out = |fen: &str| {
            let (grid, state) = fen.parse::<Position>().unwrap().unpack::<1>();
            mover_runs_out(&grid, state)
        };
        assert!(runs_out("xo......xo x"), "one move, and one reserve");
        assert!(!runs_out("xo.o....xo x"), "two moves against one reserve");
        assert!(!runs_out("xo....x.xo x"), "the reserve could be jumped");
    }
}
