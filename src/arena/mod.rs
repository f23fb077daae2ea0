//! Matches between engine processes, and their statistics.
//!
//! A [`Plan`] says which games there are to play. [`play`] has them refereed, and each comes back as a game
//! record. The [`Journal`] keeps the records, and a [`Tally`] of them gives the [`Summary`]. The tally sees
//! nothing but records, so a report from files is the same as one from a live match.

mod client;
mod declared;
mod durations;
mod engine_files;
mod entrant;
mod fault;
mod journal;
mod limit;
mod openings;
mod plan;
mod process;
mod referee;
mod runner;
mod stats;
mod stopwatch;
mod summary;
mod tags;
mod tally;
mod times;

pub use self::client::Client;
pub use self::durations::{milliseconds, seconds};
pub use self::entrant::Entrant;
pub use self::fault::Fault;
pub use self::journal::Journal;
pub use self::limit::{Limit, Timeouts};
pub use self::openings::Openings;
pub use self::plan::Plan;
pub use self::runner::play;
pub use self::stats::{Elo, Hypotheses, Sprt, SprtState, Verdict};
pub use self::summary::{Standing, Summary};
pub use self::tags::forfeit_notice;
pub use self::tally::Tally;
