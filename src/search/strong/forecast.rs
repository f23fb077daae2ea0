//! Learns during a game what each move gains, so that most moves need no rating.
//!
//! A move gains about the same wherever the stones around it are the same, and most of a board stays as it is
//! from node to node. The gain is counted from the value of passing, which has the opponent to move too.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::rules::bitboard::{Bitboard, MAX_WORDS};
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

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
    fn check(self) -> i16 {
        self.0 as i16 | 1
    }
}

/// The recent gain of each key, shared by all threads. A collision costs accuracy, and never a wrong proof.
pub struct Forecasts(Vec<AtomicU32>);

impl Forecasts {
    /// 512 KiB, for the searches of a whole game. More would crowd the weights out of the caches.
    pub fn large() -> Forecasts {
        Forecasts(bytemuck::zeroed_vec(1 << 17))
    }

    /// For a search so short that fresh memory would cost more than it saves.
    pub fn small() -> Forecasts {
        Forecasts(bytemuck::zeroed_vec(1 << 14))
    }

    #[inline]
    fn slot(&self, key: Key) -> &AtomicU32 {
        &self.0[(u64::from(key.0) * self.0.len() as u64 >> 32) as usize]
    }

    /// Whether the key is known, and if so its gain.
    #[inline]
    pub fn gain(&self, key: Key) -> (bool, i32) {
        let [check, gain]: [i16; 2] = bytemuck::cast(self.slot(key).load(Relaxed));
        (check == key.check(), gain.into())
    }

    /// Stones further off have a say too, so a mean foretells a gain better than the latest one does.
    #[inline]
    pub fn learn(&self, key: Key, latest: i32) {
        let (is_known, old) = self.gain(key);
        let gain = if is_known { (5 * old + 3 * latest) >> 3 } else { latest };
        self.slot(key).store(bytemuck::cast([key.check(), gain as i16]), Relaxed);
    }
}
