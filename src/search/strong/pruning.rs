//! How `strong` turns its margins into cuts and reductions.

use crate::eval::margins::Margins;
use crate::search::tree::Query;

impl Margins {
    /// How far a search of `depth` plies is likely to move a rating near `bound`, at most. Lopsided ratings
    /// move further.
    #[inline]
    pub(super) fn futility(&self, depth: i32, bound: i32) -> i32 {
        let [base, per_ply, squared, lopsided] =
            [self.futility, self.futility_per_ply, self.futility_per_ply_squared, self.lopsided]
                .map(i32::from);
        let even = (base + per_ply * depth + squared * depth * depth / 16).min(20_000);
        if depth <= 0 { 0 } else { even * (256 + bound.abs().min(2000) * lopsided / 64) >> 8 }
    }

    /// The plies to take off a move that has `place` moves before it, and is rated `deficit` below the best.
    /// One ply of search always remains.
    #[inline]
    pub(super) fn reduction(&self, query: Query, place: usize, deficit: i32) -> i32 {
        let late =
            log_in_16ths(query.depth) * log_in_16ths(place as i32 + 1) * i32::from(self.late_move) / 64;
        let weight = i32::from(self.deficit) + i32::from(self.deficit_per_ply) * query.depth;
        let relief = if query.is_scout() { 0 } else { i32::from(self.pv_relief) };
        let total = i32::from(self.reduction) + late + deficit.clamp(-55, 400) * weight / 64 - relief;
        (total >> 8).clamp(0, (query.depth - 2).max(0))
    }
}

/// The binary logarithm, with straight lines between the powers of two.
#[inline]
fn log_in_16ths(number: i32) -> i32 {
    let whole = number.ilog2() as i32;
    16 * whole + (number << 4 >> whole) - 16
}
