//! Reading and writing files so that nothing is lost, and nothing waits for ever.
//!
//! A command first shows all its files to [`keep_apart`]. Then it writes each as a [`Replacement`], as a
//! [`Journal`] or by [`open_log`], none of which touches a file that another run has locked.

mod identity;
mod journal;
mod lock;
mod open;
mod replacement;
#[cfg(test)]
mod tests;

pub use identity::keep_apart;
pub use journal::{Journal, open_log};
pub(crate) use open::{SIZE_LIMIT, SizeLimit, cannot_write, open};
pub use open::{expand_home, open_any_size};
pub use replacement::Replacement;
