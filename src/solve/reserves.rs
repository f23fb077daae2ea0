//! Ends a line early by counting safe moves.
//!
//! The side that waits, the *keeper*, can promise to play nothing but some chosen single jumps, its reserves.
//! If nothing that the mover does can spoil them, if they give the mover nothing new, and if there is one for
//! each move that the mover could ever make, then the mover runs out first.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

#[cfg(target_arch = "x86_64")]
use crate::rules::batch::Four;
use crate::rules::batch::LANES;
use crate::rules::bitboard::Bitboard;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};

/// Safe moves hardly ever outlast a side that has more moves than this.
const MOST_REPLIES: u16 = 3;
/// East, west, north and south.
const DIRECTIONS: usize = 4;

/// A set of squares, or one in each lane of a vector. `D` is a distance to shift it by.
trait Squares<D>:
    Copy
    + PartialEq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<D, Output = Self>
    + Shr<D, Output = Self>
{
}

impl<const N: usize> Squares<u32> for Bitboard<N> {}
#[cfg(target_arch = "x86_64")]
impl Squares<Four> for Four {}

/// The masks and distances of a [`Grid`], for one side to move.
struct Masks<S, D> {
    none: S,
    all: S,
    own: S,
    room_east: S,
    /// For each axis, the distances of a step and of a hop.
    strides: [[D; 2]; 2],
}

impl<S, D> Masks<S, D> {
    #[inline(always)]
    fn new<const N: usize>(
        grid: &Grid<N>,
        side: usize,
        squares: impl Fn(Bitboard<N>) -> S,
        distance: impl Fn(u32) -> D,
    ) -> Self {
        let north = grid.stride(1);
        Masks {
            none: squares(Bitboard::EMPTY),
            all: squares(grid.all),
            own: squares(grid.squares[side & 1]),
            room_east: squares(grid.room_east),
            strides: [[distance(1), distance(2)], [distance(north), distance(2 * north)]],
        }
    }
}

/// Where a hop takes off, what it captures and where it lands, for a set of hops.
#[derive(Clone, Copy)]
struct Hops<S> {
    from: S,
    over: S,
    to: S,
}

impl<S: Copy + BitOr<Output = S>> Hops<S> {
    /// The hops in one direction whose three squares lie in these three sets.
    #[inline(always)]
    fn along<D: Copy>(self, masks: &Masks<S, D>, direction: usize) -> Self
    where
        S: Squares<D>,
    {
        let ([step, hop], up) = (masks.strides[direction / 2], direction.is_multiple_of(2));
        let (low, high) = if up { (self.from, self.to) } else { (self.to, self.from) };
        let low = if direction < 2 { low & masks.room_east } else { low } & self.over >> step & high >> hop;
        let (over, high) = (low << step, low << hop);
        if up { Hops { from: low, over, to: high } } else { Hops { from: high, over, to: low } }
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Hops { from: self.from | other.from, over: self.over | other.over, to: self.to | other.to }
    }
}

/// Each of the mover's moves captures a stone, and each gets a reserve in answer. So the mover loses if
/// there are as many `reserves` as `captures`.
struct Balance<S> {
    /// The stones that the mover might ever capture.
    captures: S,
    /// The stones that make the keeper's reserves.
    reserves: S,
}

/// Every hop that the mover might make while the keeper stands still, and before them their field: the squares
/// that its stones may ever stand on, the stones to jump, and the squares that may ever be free. This takes no
/// account of the order of events, so it finds too much and never too little.
#[inline(always)]
fn reach<S: Squares<D>, D: Copy>(masks: &Masks<S, D>, stones: S) -> (Hops<S>, Hops<S>) {
    let (own, kept, empty) = (stones & masks.own, stones & !masks.own, masks.all ^ stones);
    let mut field = Hops { from: own, over: kept, to: empty };
    loop {
        let mut found = Hops { from: masks.none, over: masks.none, to: masks.none };
        for direction in 0..DIRECTIONS {
            found = found.with(field.along(masks, direction));
        }
        let wider = Hops { from: own | found.to, over: kept, to: empty | found.from };
        if wider.from ^ field.from | wider.to ^ field.to == masks.none {
            return (field, found);
        }
        field = wider;
    }
}

/// Stones that the mover can neither capture nor move, however many jumps it makes in a row.
pub fn untouchable(position: &crate::rules::Position) -> Vec<crate::rules::Square> {
    let (grid, state) = position.unpack::<{ crate::rules::bitboard::MAX_WORDS }>();
    let (_, made) =
        reach(&Masks::new(&grid, state.side, |squares| squares, |distance| distance), state.stones);
    let stones = state.stones & !(made.from | made.over);
    grid.size.squares().filter(|&square| stones.has(grid.size.index(square))).collect()
}

#[inline(always)]
fn balance<S: Squares<D>, D: Copy>(masks: &Masks<S, D>, stones: S) -> Balance<S> {
    let (own, kept, empty) = (stones & masks.own, stones & !masks.own, masks.all ^ stones);
    let (mut field, made) = reach(masks, stones);

    // A reserve starts from a stone that cannot be captured, and jumps one that cannot leave. Its landing
    // has the keeper's colour, so the mover cannot block it. No two reserves share a square.
    let mut free = Hops { from: kept & !made.over, over: own & !made.from, to: empty };
    let uncapturable = free.from;
    // A loop would be left rolled up, with a branch on the direction at every step.
    add_reserves::<0, _, _>(masks, &mut field, &mut free);
    add_reserves::<1, _, _>(masks, &mut field, &mut free);
    add_reserves::<2, _, _>(masks, &mut field, &mut free);
    add_reserves::<3, _, _>(masks, &mut field, &mut free);
    Balance { captures: made.over, reserves: uncapturable ^ free.from }
}

/// Takes the reserves of one direction out of `free`.
///
/// A reserve puts a stone on its landing and frees the square of its capture, and is dropped if the mover
/// might use either. No hop in its own direction can: that would need the stone that has just left, or the
/// one that was captured.
#[inline(always)]
fn add_reserves<const DIRECTION: usize, S: Squares<D>, D: Copy>(
    masks: &Masks<S, D>,
    field: &mut Hops<S>,
    free: &mut Hops<S>,
) {
    let offered = free.along(masks, DIRECTION);
    let after = Hops { over: field.over | offered.to, to: field.to | offered.over, ..*field };
    let used = after.along(masks, DIRECTION ^ 1).with(after.along(masks, DIRECTION ^ 2));
    let used = used.with(after.along(masks, DIRECTION ^ 3));
    let safe = Hops { over: offered.over & !used.to, to: offered.to & !used.over, ..offered }
        .along(masks, DIRECTION);
    (field.over, field.to) = (field.over | safe.to, field.to | safe.over);
    *free = Hops { from: free.from ^ safe.from, over: free.over ^ safe.over, to: free.to ^ safe.to };
}

/// True only if `side`, to move, loses one of these positions past the opening.
#[inline(always)]
fn mover_runs_out<const N: usize>(cpu: impl Cpu, grid: &Grid<N>, group: &[Bitboard<N>], side: usize) -> bool {
    debug_assert!((1..=LANES).contains(&group.len()) && !group.iter().any(|&stones| grid.in_opening(stones)));
    #[cfg(target_arch = "x86_64")]
    if let (1, Some(cpu)) = (N, cpu.avx2()) {
        let masks = Masks::new(
            grid,
            side,
            #[inline(always)]
            |squares| Four::splat(cpu, squares.0[0]),
            #[inline(always)]
            |distance| Four::splat(cpu, distance.into()),
        );
        let lanes = std::array::from_fn(|lane| group[lane.min(group.len() - 1)]);
        let Balance { captures, reserves } = balance(&masks, Four::new(cpu, &lanes));
        let (captures, reserves) = (captures.counts(), reserves.counts());
        return (0..LANES).fold(false, |any, lane| any | (reserves[lane] >= captures[lane]));
    }
    cpu.run(
        #[inline(always)]
        || {
            let masks = Masks::new(grid, side, |squares| squares, |distance| distance);
            for &stones in group {
                let Balance { captures, reserves } = balance(&masks, stones);
                if reserves.count() >= captures.count() {
                    return true;
                }
            }
            false
        },
    )
}

/// Whether one of these counted jumps wins with no search: it leaves no reply, or a safe move for each reply
/// that could ever come.
#[inline(always)]
pub fn has_decisive_move<const N: usize>(
    cpu: impl Cpu,
    grid: &Grid<N>,
    state: State<N>,
    children: &[Child],
) -> bool {
    if children.iter().fold(false, |any, child| any | (child.replies == 0)) {
        return true;
    }
    let (mut group, mut len) = ([state.stones; LANES], 0);
    for (index, child) in children.iter().enumerate() {
        group[len % LANES] = grid.play(state, child.mv).stones;
        len += usize::from(child.replies <= MOST_REPLIES.min(child.own));
        if len == LANES || len > 0 && index + 1 == children.len() {
            if mover_runs_out(cpu, grid, &group[..len], state.side ^ 1) {
                return true;
            }
            len = 0;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::rules::bitboard::with_words;
    use crate::rules::cpu::{Portable, Tier, with_cpu};
    use crate::rules::testing::{config, positions, sizes};
    use crate::rules::{Opening, Position, Size};
    use crate::solve::tests::loses;

    /// The claim for one position, on which the tiers must agree.
    fn claimed<const N: usize>(grid: &Grid<N>, state: State<N>) -> bool {
        let claim = mover_runs_out(Portable, grid, &[state.stones], state.side);
        with_cpu!(Tier::fastest(), cpu => assert_eq!(mover_runs_out(cpu, grid, &[state.stones], state.side), claim));
        claim
    }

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
                        let claim = checkable && claimed(&grid, state);
                        prop_assert!(!claim || loses(&grid, state, &mut known), "{}", start.with_state(state));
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
            .filter(|&state| !grid.in_opening(state.stones) && grid.can_jump(state) && claimed(&grid, state))
            .collect();
        claims.iter().for_each(|&state| assert!(loses(&grid, state, &mut known), "{state:?}"));
        assert_eq!(claims.len(), 77_308);
    }

    #[test]
    fn only_moves_that_cannot_be_spoiled_count() {
        let runs_out = |fen: &str| {
            let (grid, state) = fen.parse::<Position>().unwrap().unpack::<1>();
            claimed(&grid, state)
        };
        assert!(runs_out("xo......xo x"), "one move, and one reserve");
        assert!(!runs_out("xo.o....xo x"), "two moves against one reserve");
        assert!(!runs_out("xo....x.xo x"), "the reserve could be jumped");
    }
}
