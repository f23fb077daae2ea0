//! Carries a result back to the positions before it, so that answers from elsewhere meet the root.

use std::collections::VecDeque;

use super::ProofTable;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// A sparse position has endless ancestors with one move each, so the work on one result is bounded.
const MOST_STEPS: usize = 300;
/// A consequence is kept in the table like a proof of this size.
const CONSEQUENCE_NODES: u64 = 1 << 24;

/// Keeps a result for a position past the opening, ahead of all that the solver finds by itself, together
/// with what follows from it: a position wins if some move reaches a lost one, and loses if all reach won ones.
pub fn remember<const N: usize>(grid: &Grid<N>, proofs: ProofTable<N>, state: State<N>, wins: bool) {
    proofs.put(state, wins, u64::MAX);
    let mut news = VecDeque::from([(state, wins)]);
    for _ in 0..MOST_STEPS {
        let Some((state, wins)) = news.pop_front() else { return };
        for parent in parents(grid, state).into_iter().filter(|parent| !grid.in_opening(parent.stones)) {
            let all_lose =
                || grid.moves(parent).iter().all(|&mv| proofs.get(grid.play(parent, mv)) == Some(true));
            if proofs.get(parent).is_none() && (!wins || all_lose()) {
                proofs.put(parent, !wins, CONSEQUENCE_NODES);
                news.push_back((parent, !wins));
            }
        }
    }
}

/// The positions from which one jump leads to `state`: a stone of the side that has just moved came over
/// a row of squares that are now empty.
fn parents<const N: usize>(grid: &Grid<N>, state: State<N>) -> Vec<State<N>> {
    let (mut found, size) = (Vec::new(), grid.size);
    (state.stones & grid.squares[state.side ^ 1]).for_each(|landing| {
        let square = size.square(landing);
        for (axis, place, side) in [(0, square.file(), size.width()), (1, square.rank(), size.height())] {
            let stride = grid.stride(axis) as usize;
            for (below, room) in [(true, place), (false, side - 1 - place)] {
                let away = |squares: usize| {
                    if below { landing - squares * stride } else { landing + squares * stride }
                };
                let empty =
                    (1..=usize::from(room)).take_while(|&squares| !state.stones.has(away(squares))).count();
                found.extend(
                    (1..=empty / 2).map(|hops| {
                        grid.play(state, PackedMove::new(landing.min(away(2 * hops)), axis, hops))
                    }),
                );
            }
        }
    });
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::bitboard::MAX_WORDS;
    use crate::rules::testing::{config, positions, sizes};

    proptest! {
        #![proptest_config(config(100))]

        #[test]
        fn the_parents_are_the_positions_one_jump_earlier(position in positions(sizes())) {
            let (grid, state) = position.unpack::<MAX_WORDS>();
            let children = |state| {
                let jumps = grid.moves(state).into_iter().filter(|mv| mv.hops() > 0);
                jumps.map(|mv| grid.play(state, mv)).collect::<Vec<_>>()
            };
            prop_assert!(parents(&grid, state).into_iter().all(|parent| children(parent).contains(&state)));
            prop_assert!(children(state).into_iter().all(|child| parents(&grid, child).contains(&state)));
        }
    }
}
