//! Which moves have refuted nodes lately, beyond what their ratings promised.

use crate::rules::packed::PackedMove;

/// Jumps that are four hops apart in length share a record, which keeps the table small.
const MOVES: usize = 1 << 13;
/// A record stays within this.
const MOST: i32 = 1 << 14;

pub struct History(Box<[i16; MOVES]>);

impl Default for History {
    fn default() -> History {
        History(bytemuck::zeroed_box())
    }
}

impl History {
    /// A share of `most`, which is negative for a move that keeps failing.
    #[inline]
    pub fn bonus(&self, mv: PackedMove, most: i16) -> i16 {
        (i32::from(self.0[usize::from(mv.0) % MOVES]) * i32::from(most) / MOST) as i16
    }

    /// Notes that `mv` refuted a node at `depth`, after the `failed` moves did not.
    #[inline]
    pub fn reward(&mut self, mv: PackedMove, failed: impl Iterator<Item = PackedMove>, depth: i32) {
        let step = (150 * depth).min(MOST / 8);
        let mut move_towards = |mv: PackedMove, end: i32| {
            let record = &mut self.0[usize::from(mv.0) % MOVES];
            *record += ((end - i32::from(*record)) * step / MOST) as i16;
        };
        move_towards(mv, MOST);
        failed.for_each(|mv| move_towards(mv, -MOST));
    }
}
