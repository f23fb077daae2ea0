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
#[inline]
pub fn lost_at(ply: i32) -> i32 {
    ply - WIN
}

#[inline]
pub fn is_decided(value: i32) -> bool {
    value.abs() >= DECIDED
}

/// The table counts a win or a loss from the node itself, as the same position comes up at other distances
/// from the root.
pub fn value_to_table(value: i32, ply: i32) -> i32 {
    if is_decided(value) { value + value.signum() * ply } else { value }
}

pub fn value_from_table(value: i32, ply: i32) -> i32 {
    value_to_table(value, -ply)
}

/// The public form of a proven value.
pub fn proven(value: i32) -> Option<Score> {
    let plies = Some((WIN - value.abs()) as u32);
    is_decided(value).then_some(if value > 0 { Score::Win(plies) } else { Score::Loss(plies) })
}
