//! Carries results back to the positions before them, so that answers from elsewhere meet the root.

use std::collections::VecDeque;

use super::{Fact, FactStore, Facts};
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// A sparse position has endless ancestors with one move each, so the work on one result is bounded.
const MOST_STEPS: usize = 300;

/// Adds to `store` what follows from its fact for `start`: a position wins if some move reaches a lost one,
/// and loses if all reach won ones. Each new fact takes one from `room`. The error is a position that would
/// be both won and lost.
pub fn propagate<const N: usize>(
    grid: &Grid<N>,
    facts: Facts,
    store: &FactStore,
    start: State<N>,
    room: &mut usize,
) -> Result<(), State<N>> {
    let first = (*room > 0).then(|| store.get(grid, start)).flatten();
    let mut news = VecDeque::from_iter(first.map(|fact| (start, fact)));
    for _ in 0..MOST_STEPS {
        let Some((state, fact)) = news.pop_front().filter(|_| *room > 0) else { break };
        for parent in parents(grid, state).into_iter().filter(|parent| !grid.in_opening(parent.stones)) {
            let mut source = Some(fact.source);
            if fact.mover_wins {
                grid.each_jump(parent, |mv| {
                    let won = || facts.get(grid, grid.play(parent, mv)).filter(|reply| reply.mover_wins);
                    source = source.and_then(|source| Some(source.and(won()?.source)));
                });
            }
            let Some(source) = source else { continue };
            let consequence = Fact { mover_wins: !fact.mover_wins, source };
            if store.insert(grid, parent, consequence).map_err(|_| parent)? {
                *room = room.saturating_sub(1);
                news.push_back((parent, consequence));
            }
        }
    }
    Ok(())
}

/// The positions from which one jump leads to `state`: a stone of the side that has just moved came over
/// a row of squares that are now empty.
fn parents<const N: usize>(grid: &Grid<N>, state: State<N>) -> Vec<State<N>> {
    let (moved, empty) = (state.stones & grid.squares[state.side ^ 1], grid.all ^ state.stones);
    let mut found = Vec::with_capacity(32);
    for (axis, room) in [grid.room_east, grid.all].into_iter().enumerate() {
        let (step, hop) = (grid.stride(axis), 2 * grid.stride(axis));
        // As in `Grid::hops`, a hop back is marked on the lowest of its three squares.
        let (up, down) = (room & empty >> step & empty >> hop, room & empty >> step & empty);
        let (mut runs, mut starts) = (up, down & moved >> hop);
        for hops in 1.. {
            let lows = runs & moved | starts;
            if lows.is_empty() {
                break;
            }
            lows.for_each(|low| found.push(grid.play(state, PackedMove::new(low, axis, hops))));
            (runs, starts) = (up & runs >> hop, down & starts >> hop);
        }
    }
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
