//! A small network, of which a move updates only the part that it touches.
//!
//! ```text
//! 8 windows → rows of 32 bytes → their sum → 16 gates × 16 values → 8 outputs     a unit, two to a 4×4 tile
//! the units' outputs, added up by the colour of their tile's corner → 16          pooling
//! 16 → 8 gates × 8 values → the score                                             the head
//! ```
//!
//! A gate is cut off at zero. Products suit the game, where a jump counts only if something else is so too:
//! they fit better than plain rectified sums of four times the width. Only the head knows whose turn it is.

mod evaluator;
pub mod layers;
pub mod layout;
mod weights;

pub use evaluator::Network;
pub use layers::{Pooled, UnitOutput};
pub use layout::NetworkLayout;
pub use weights::NetworkWeights;
