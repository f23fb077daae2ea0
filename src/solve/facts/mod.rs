//! The book and the fact store, read as one.

#[cfg(test)]
mod tests;

use super::{Book, Canonicalizer, Fact, FactStore, Source};
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// All that is proven about one board outside the table. A lookup takes as long as a node of a proof.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub canonicalizer: &'a Canonicalizer,
    pub book: Option<Book<'a>>,
    pub store: Option<&'a FactStore>,
}

/// A fact, with the winning move if one is known.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub fact: Fact,
    pub winning_move: Option<PackedMove>,
}

impl<'a> Facts<'a> {
    pub fn none(canonicalizer: &'a Canonicalizer) -> Facts<'a> {
        Facts { canonicalizer, book: None, store: None }
    }

    /// Whether a position has enough stones to be among the facts.
    #[inline]
    pub fn may_have<const N: usize>(&self, state: State<N>) -> bool {
        let stones = state.stones.count();
        self.book.is_some_and(|book| stones >= book.fewest_stones())
            || self.store.is_some_and(|store| stones >= store.fewest_stones())
    }

    /// What is stored for the position itself.
    pub fn get<const N: usize>(&self, grid: &Grid<N>, state: State<N>) -> Option<Fact> {
        if self.book.is_some_and(|book| book.has_lost(self.canonicalizer, state)) {
            return Some(Fact { mover_wins: false, source: Source::BOOK });
        }
        self.store?.get(grid, state)
    }

    /// What is stored for the position, or follows from the positions after its moves.
    pub fn probe<const N: usize>(&self, grid: &Grid<N>, state: State<N>) -> Option<Hit> {
        self.may_have(state).then_some(())?;
        let stored = self.get(grid, state).map(|fact| Hit { fact, winning_move: None });
        if stored.is_some_and(|stored| !stored.fact.mover_wins) {
            return stored;
        }
        self.probe_moves(grid, state, drop).or(stored)
    }

    /// A position wins if some move reaches a lost one, and loses if all reach won ones. In the opening this
    /// looks further ahead, as the book has nothing that depends on the opening rule. `on_known` hears
    /// of each known position that a move reaches.
    pub fn probe_moves<const N: usize>(
        &self,
        grid: &Grid<N>,
        state: State<N>,
        mut on_known: impl FnMut((State<N>, Fact)),
    ) -> Option<Hit> {
        let (mut win, mut loss) = (None, Some(Source::OWN));
        let order = |&(source, mv): &(Source, PackedMove)| (source, grid.to_move(state, mv));
        for &mv in &grid.moves(state) {
            let after = grid.play(state, mv);
            let reply = if grid.in_opening(state.stones) {
                self.probe(grid, after).map(|hit| hit.fact)
            } else {
                self.get(grid, after)
            };
            match reply.inspect(|&fact| on_known((after, fact))) {
                Some(Fact { mover_wins: false, source }) => {
                    win = win.into_iter().chain([(source, mv)]).min_by_key(order);
                }
                Some(Fact { source, .. }) => loss = loss.map(|others| others.and(source)),
                None => loss = None,
            }
        }
        let win =
            win.map(|(source, mv)| Hit { fact: Fact { mover_wins: true, source }, winning_move: Some(mv) });
        win.or(loss.map(|source| Hit { fact: Fact { mover_wins: false, source }, winning_move: None }))
    }

    /// The move that a proof was trying here, in this run or in the one that it resumes.
    pub fn attempt<const N: usize>(&self, grid: &Grid<N>, state: State<N>) -> Option<PackedMove> {
        self.store?.attempt(grid, state)
    }

    /// Whether the mover wins, for a proof that is going to rest on this fact.
    pub(super) fn rely_on(&self, fact: Fact) -> bool {
        self.store.inspect(|store| store.rely_on(fact.source));
        fact.mover_wins
    }
}
