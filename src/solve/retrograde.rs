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
    let mut news = VecDeque::from_iter(store.get(grid, start).map(|fact| (start, fact)));
    for _ in 0..MOST_STEPS {
        let Some((state, fact)) = news.pop_front().filter(|_| *room > 0) else { break };
        for parent in parents(grid, state).into_iter().filter(|parent| !grid.in_opening(parent.stones)) {
            let all_lose = || {
                grid.moves(parent).iter().try_fold(fact.source, |source, &mv| {
                    let reply = facts.get(grid, grid.play(parent, mv)).filter(|reply| reply.mover_wins)?;
                    Some(source.and(reply.source))
                })
            };
            let Some(source) = (if fact.mover_wins { all_lose() } else { Some(fact.source) }) else {
                continue;
            };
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
