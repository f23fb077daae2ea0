//! Tells a thread which positions the others are searching.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::rules::grid::State;

const INDEX_BITS: u32 = 12;

/// A collision only changes the order of moves.
pub struct Claims(Box<[AtomicU32; 1 << INDEX_BITS]>);

/// Lasts until it is dropped.
pub struct Claim<'a>(&'a AtomicU32);

impl Default for Claims {
    fn default() -> Claims {
        Claims(bytemuck::zeroed_box())
    }
}

impl Claims {
    /// `None` if another thread has the position.
    #[inline]
    pub fn claim<const N: usize>(&self, state: State<N>) -> Option<Claim<'_>> {
        let hash = state.stones.hash();
        let (slot, tag) = (&self.0[(hash >> 64 - INDEX_BITS) as usize], (hash >> 20) as u32 | 1);
        (slot.swap(tag, Relaxed) != tag).then(|| Claim(slot))
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::bitboard::Bitboard;

    #[test]
    fn a_position_has_one_claim_at_a_time() {
        let (claims, [one, other]) =
            (Claims::default(), [1, 2].map(|n| State { stones: Bitboard([n]), side: 0 }));
        let first = claims.claim(one);
        assert!(first.is_some() && claims.claim(one).is_none() && claims.claim(other).is_some());
        drop(first);
        assert!(claims.claim(one).is_some());
    }
}
