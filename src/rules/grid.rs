//! Move generation on bitboards.
//!
//! A stone never leaves its colour of square, so the occupied squares and the parity of the mover's
//! squares are the whole position, and a move is one XOR.

use super::bitboard::Bitboard;
use super::packed::{MoveList, PackedMove};
use super::{Move, Opening, Size};

/// A position without its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State<const N: usize> {
    pub stones: Bitboard<N>,
    /// The parity of the mover's squares: 0 if the mover owns `a1`.
    pub side: usize,
}

impl<const N: usize> State<N> {
    /// The same stones with the other side to move.
    #[inline]
    pub fn passed(self) -> Self {
        State { stones: self.stones, side: self.side ^ 1 }
    }
}

/// The single hops along one axis that a stone of the mover could make if it stood there. Each hop is
/// marked on the lowest of its three squares.
#[derive(Clone, Copy)]
pub struct Hops<const N: usize> {
    /// Hops east or north, from the marked square.
    pub up: Bitboard<N>,
    /// Hops west or south, onto the marked square.
    pub down: Bitboard<N>,
}

/// A board, as the masks that move generation needs.
#[derive(Clone, Debug)]
pub struct Grid<const N: usize> {
    pub size: Size,
    pub all: Bitboard<N>,
    /// The squares of each parity.
    pub squares: [Bitboard<N>; 2],
    /// The squares with two more to their east. The mask keeps hops from wrapping round the edge.
    pub room_east: Bitboard<N>,
    /// The squares that each shape of move changes when its low square is `a1`, if they fit one word.
    pub patterns: [u64; 32],
    /// The parity of dark's squares.
    pub dark: usize,
    pub opening: Opening,
}

impl<const N: usize> Grid<N> {
    pub fn new(size: Size, dark: usize, opening: Opening) -> Self {
        let (mut squares, mut room_east) = ([Bitboard::EMPTY; 2], Bitboard::EMPTY);
        let width = usize::from(size.width());
        let (row, even_files) = ((1 << width) - 1, 0x5555_5555_5555_5555);
        for rank in 0..usize::from(size.height()) {
            let placed = |pattern: u64| Bitboard::placed(pattern, rank * width);
            squares[rank & 1] = squares[rank & 1] | placed(row & even_files);
            squares[!rank & 1] = squares[!rank & 1] | placed(row & !even_files);
            room_east = room_east | placed(row >> 2);
        }
        let all = squares[0] | squares[1];
        let mut patterns = [0; 32];
        for (axis, stride) in [1, width].into_iter().enumerate() {
            let (square, mut captures) = (|steps: usize| 1u64.unbounded_shl((steps * stride) as u32), 0);
            for hops in 0..16 {
                patterns[2 * hops + axis] = 1 | captures | square(2 * hops);
                captures |= square(2 * hops + 1);
            }
        }
        Grid { size, all, squares, room_east, patterns, dark, opening }
    }

    /// How far apart in the bitboard two neighbours along an axis are.
    #[inline]
    pub fn stride(&self, axis: usize) -> u32 {
        std::hint::select_unpredictable(axis == 0, 1, self.size.width().into())
    }

    /// Whether either side's moves might be removals.
    #[inline]
    pub fn in_opening(&self, stones: Bitboard<N>) -> bool {
        (self.all ^ stones).count() < 2
    }

    #[inline(always)]
    pub fn hops(&self, state: State<N>, axis: usize) -> Hops<N> {
        let (stride, empty) = (self.stride(axis), self.all ^ state.stones);
        let enemy = state.stones & self.squares[!state.side & 1];
        let before_enemy = if axis == 0 { enemy >> 1 & self.room_east } else { enemy >> stride };
        Hops { up: before_enemy & empty >> (2 * stride), down: before_enemy & empty }
    }

    /// The low squares of the mover's jumps of one hop along an axis.
    #[inline(always)]
    pub fn single_jumps(&self, state: State<N>, axis: usize) -> Bitboard<N> {
        let Hops { up, down } = self.hops(state, axis);
        up & state.stones | down & state.stones >> (2 * self.stride(axis))
    }

    #[inline(always)]
    pub fn can_jump(&self, state: State<N>) -> bool {
        !(self.single_jumps(state, 0) | self.single_jumps(state, 1)).is_empty()
    }

    /// Visits the mover's jumps as sets of low squares, with their axis and their number of hops.
    /// Some sets may be empty, which spares callers a hard-to-predict branch.
    #[inline(always)]
    pub fn jump_sets(&self, state: State<N>, mut visit: impl FnMut(Bitboard<N>, usize, usize)) {
        if const { N <= 2 } {
            self.jump_sets_along(state, 0, &mut visit);
            return self.jump_sets_along(state, 1, &mut visit);
        }
        // On wide boards a branch is cheap beside a set, and one copy of `visit` keeps the code small.
        for axis in 0..2 {
            let (Hops { up, down }, hop) = (self.hops(state, axis), 2 * self.stride(axis));
            let (mut runs, mut landings) = (up, down & state.stones >> hop);
            for hops in 1.. {
                let lows = runs & state.stones | landings;
                if lows.is_empty() {
                    break;
                }
                visit(lows, axis, hops);
                (runs, landings) = (up & runs >> hop, down & landings >> hop);
            }
        }
    }

    #[inline(always)]
    fn jump_sets_along(
        &self,
        state: State<N>,
        axis: usize,
        visit: &mut impl FnMut(Bitboard<N>, usize, usize),
    ) {
        let (Hops { up, down }, hop) = (self.hops(state, axis), 2 * self.stride(axis));
        // `runs` marks where enough hops follow one another, and `landings` where a stone comes down.
        let (mut runs, mut landings) = (up, down & state.stones >> hop);
        visit(runs & state.stones | landings, axis, 1);
        (runs, landings) = (up & runs >> hop, down & landings >> hop);
        visit(runs & state.stones | landings, axis, 2);
        for hops in 3.. {
            (runs, landings) = (up & runs >> hop, down & landings >> hop);
            let lows = runs & state.stones | landings;
            if lows.is_empty() {
                break;
            }
            visit(lows, axis, hops);
        }
    }

    /// The number of the mover's jumps.
    #[inline(always)]
    pub fn count_jumps(&self, state: State<N>) -> u32 {
        let mut total = 0;
        self.jump_sets(
            state,
            #[inline(always)]
            |lows, _, _| total += lows.count(),
        );
        total
    }

    #[inline(always)]
    pub fn each_jump(&self, state: State<N>, mut visit: impl FnMut(PackedMove)) {
        self.jump_sets(
            state,
            #[inline(always)]
            |lows, axis, hops| {
                lows.for_each(
                    #[inline(always)]
                    |low| visit(PackedMove::new(low, axis, hops)),
                );
            },
        );
    }

    /// Every legal move, removals included. The inner loops of a search use `each_jump`.
    pub fn moves(&self, state: State<N>) -> MoveList {
        let (mut moves, gaps) = (MoveList::new(), self.all ^ state.stones);
        let mut gap = None;
        if gaps.count() == 1 {
            (gaps & self.squares[self.dark]).for_each(|index| gap = Some(self.size.square(index)));
        }
        if if state.side == self.dark { gaps.is_empty() } else { gap.is_some() } {
            let squares = self.opening.removals(self.size, state.side, gap);
            moves.extend(squares.into_iter().map(|square| PackedMove::new(self.size.index(square), 0, 0)));
        }
        self.each_jump(state, |mv| moves.push(mv));
        moves
    }

    /// Visits the index of each square that a move fills or empties.
    #[inline(always)]
    pub fn each_change(&self, mv: PackedMove, mut visit: impl FnMut(usize)) {
        let stride = self.stride(mv.axis()) as usize;
        visit(mv.low());
        for hop in 0..mv.hops() {
            visit(mv.low() + (2 * hop + 1) * stride);
        }
        if mv.hops() > 0 {
            visit(mv.low() + 2 * mv.hops() * stride);
        }
    }

    #[inline(always)]
    pub fn play(&self, state: State<N>, mv: PackedMove) -> State<N> {
        debug_assert!(mv != PackedMove::NONE && mv.low() < self.size.area());
        let mut stones = state.stones;
        if N == 1 || 2 * mv.hops() * (self.stride(mv.axis()) as usize) < 64 {
            stones = stones ^ Bitboard::placed(self.patterns[mv.shape()], mv.low());
        } else {
            self.each_change(mv, |index| stones.flip(index));
        }
        State { stones, side: state.side ^ 1 }
    }

    /// The public form of a move that is legal in `state`.
    pub fn to_move(&self, state: State<N>, mv: PackedMove) -> Move {
        let high = mv.low() + 2 * mv.hops() * self.stride(mv.axis()) as usize;
        let (from, to) = if state.stones.has(mv.low()) { (mv.low(), high) } else { (high, mv.low()) };
        Move::new(self.size.square(from), self.size.square(to))
    }

    /// The public form of a sequence of legal moves.
    pub fn to_moves(&self, mut state: State<N>, moves: &[PackedMove]) -> Vec<Move> {
        let convert = |&mv| {
            let legal = self.to_move(state, mv);
            state = self.play(state, mv);
            legal
        };
        moves.iter().map(convert).collect()
    }

    /// Every legal move, in the order of [`Position::legal_moves`](super::Position::legal_moves).
    pub fn sorted_moves(&self, state: State<N>) -> MoveList {
        let mut moves = self.moves(state);
        moves.sort_by_cached_key(|&mv| self.to_move(state, mv));
        moves
    }
}
