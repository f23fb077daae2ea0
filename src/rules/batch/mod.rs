//! Makes and counts many positions at once. Near the leaves the cost of a search is its mispredicted
//! branches, so this code does a little too much work in order to branch less.

#[cfg(target_arch = "x86_64")]
mod avx2;

#[cfg(target_arch = "x86_64")]
pub use avx2::Four;

use super::bitboard::Bitboard;
use super::cpu::Cpu;
pub use super::cpu::LANES;
use super::grid::{Grid, State};
use super::packed::PackedMove;

/// The children that are written for each set of single jumps before asking whether it has more.
const BURST: usize = 6;

/// A reusable list of positions, all with the same side to move.
pub struct Batch<const N: usize> {
    slots: Vec<Bitboard<N>>,
    len: usize,
}

impl<const N: usize> Batch<N> {
    /// The most children of one position: four for each stone of the other side.
    pub const MAX_CHILDREN: usize = 128 * N;

    /// A list with room for `capacity` positions.
    pub fn new(capacity: usize) -> Self {
        Batch { slots: vec![Bitboard::EMPTY; capacity + BURST + LANES], len: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn positions(&self) -> &[Bitboard<N>] {
        &self.slots[..self.len]
    }

    /// The positions in groups for [`count_jumps`]. Leftovers fill the last group.
    #[inline]
    pub fn groups(&self) -> &[[Bitboard<N>; LANES]] {
        self.slots[..self.len.next_multiple_of(LANES)].as_chunks().0
    }

    /// Fills the rest of the last group with copies of `filler`.
    #[inline]
    pub fn pad(&mut self, filler: Bitboard<N>) {
        self.slots[self.len..][..LANES].fill(filler);
    }

    /// Appends the position after each of the mover's jumps, in the order of [`Grid::each_jump`].
    #[inline(always)]
    pub fn push_children(&mut self, grid: &Grid<N>, state: State<N>) {
        let (slots, mut len) = (&mut self.slots[..], self.len);
        grid.jump_sets(
            state,
            #[inline(always)]
            |lows, axis, hops| {
                if N > 1 {
                    return lows.for_each(
                        #[inline(always)]
                        |low| {
                            slots[len] = grid.play(state, PackedMove::new(low, axis, hops)).stones;
                            len += 1;
                        },
                    );
                }
                let (mut rest, pattern) = (lows.0[0], grid.patterns[PackedMove::new(0, axis, hops).shape()]);
                let (mut at, burst) = (len, if hops == 1 { BURST } else { 2 });
                len += rest.count_ones() as usize;
                loop {
                    // Once `rest` is empty this writes the parent, in slots that do not count.
                    for slot in &mut slots[at..][..burst] {
                        slot.0[0] = state.stones.0[0] ^ (rest & rest.wrapping_neg()).wrapping_mul(pattern);
                        rest &= rest.wrapping_sub(1);
                    }
                    if rest == 0 {
                        break;
                    }
                    at += burst;
                }
            },
        );
        self.len = len;
    }
}

/// The number of jumps that `side` has in each position of a group.
#[inline(always)]
pub fn count_jumps<const N: usize>(
    cpu: impl Cpu,
    grid: &Grid<N>,
    group: &[Bitboard<N>; LANES],
    side: usize,
) -> [u64; LANES] {
    #[cfg(target_arch = "x86_64")]
    if let (1, Some(cpu)) = (N, cpu.avx2()) {
        return avx2::count_jumps(cpu, grid, group, side);
    }
    // A function of its own: a copy in every caller would take minutes to compile, and gain nothing.
    cpu.run(
        #[inline(always)]
        || {
            let mut counts = [0; LANES];
            for lane in 0..LANES {
                counts[lane] = u64::from(grid.count_jumps(State { stones: group[lane], side }));
            }
            counts
        },
    )
}
