//! Values inside the search, always for the side to move.
//!
//! ```text
//! -WIN .. -DECIDED    lost, later towards the middle
//!  between            estimates
//!  DECIDED .. WIN     won, sooner towards the end
//! ```

use super::Score;

pub const WIN: i32 = 30_000;
pub const INFINITE: i32 = WIN + 1;
/// Values this far from zero are proofs.
pub const DECIDED: i32 = WIN - 1000;

/// The value of having no move, `ply` plies below the root.
#[inline(always)]
pub fn lost_at(ply: i32) -> i32 {
    ply - WIN
}

#[inline(always)]
pub fn is_decided(value: i32) -> bool {
    value.abs() >= DECIDED
}

/// Counts a win or a loss from a node `plies` further down. The table counts from the node itself, as the
/// same position comes up at other distances from the root.
#[inline(always)]
pub fn seen_from(value: i32, plies: i32) -> i32 {
    if is_decided(value) { value + value.signum() * plies } else { value }
}

/// The public form of a proven value.
pub fn proven(value: i32) -> Option<Score> {
    let plies = Some((WIN - value.abs()) as u32);
    is_decided(value).then_some(if value > 0 { Score::Win(plies) } else { Score::Loss(plies) })
}
