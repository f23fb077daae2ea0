//! Learns during a search what each move gains, so that most moves need no rating.
//!
//! A move gains about the same wherever the stones around it are the same, and most of a board stays as it is
//! from node to node. The gain is counted from the value of passing, which has the opponent to move too.

use crate::rules::bitboard::{Bitboard, MAX_WORDS};
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

const INDEX_BITS: u32 = 14;

/// A hash of a move and of the stones around its ends.
#[derive(Clone, Copy)]
pub struct Key(u32);

impl Key {
    /// `surroundings` has the squares around each square.
    #[inline(always)]
    pub fn new<const N: usize>(
        grid: &Grid<N>,
        surroundings: &[Bitboard<MAX_WORDS>],
        state: State<N>,
        mv: PackedMove,
    ) -> Key {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let high = mv.low() + 2 * mv.hops() * grid.stride(mv.axis()) as usize;
        let (low, high, mut stones) = (&surroundings[mv.low()], &surroundings[high], 0);
        for i in 0..N {
            stones ^= (state.stones.0[i] & (low.0[i] | high.0[i])).rotate_left(23 * i as u32);
        }
        let hash = u64::from(mv.0).wrapping_mul(ODD) ^ stones;
        let hash = (hash ^ hash >> 32).wrapping_mul(ODD);
        Key((hash >> 32) as u32)
    }

    #[inline]
    fn index(self) -> usize {
        (self.0 >> 32 - INDEX_BITS) as usize
    }

    #[inline]
    fn check(self) -> i16 {
        self.0 as i16 | 1
    }
}

/// One thread's latest gain for each key. A collision costs accuracy, and never a wrong proof.
pub struct Forecasts(Box<[[i16; 2]; 1 << INDEX_BITS]>);

impl Default for Forecasts {
    fn default() -> Forecasts {
        Forecasts(bytemuck::zeroed_box())
    }
}

impl Forecasts {
    #[inline]
    pub fn gain(&self, key: Key) -> Option<i32> {
        let [check, gain] = self.0[key.index()];
        (check == key.check()).then_some(gain.into())
    }

    #[inline]
    pub fn learn(&mut self, key: Key, gain: i32) {
        self.0[key.index()] = [key.check(), gain as i16];
    }
}
