//! Reading and writing files so that nothing is lost, and nothing waits for ever.

mod journal;
mod open;
mod save;

pub use journal::Journal;
pub(crate) use open::{SIZE_LIMIT, SizeLimit, open};
pub use open::{expand_home, has_contents, open_any_size};
pub(crate) use save::{Replacement, cannot_write};
pub use save::{check_savable, save_atomically};
