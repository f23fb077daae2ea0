//! Matches between engine processes, and their statistics.
//!
//! A [`Plan`] says which games there are to play. [`play`] has them refereed, and each comes back as a game
//! record. The [`Journal`] keeps the records, and a [`Tally`] of them gives the [`Summary`]. The tally sees
//! nothing but records, so a report from files is the same as one from a live match.

pub mod check;
mod client;
mod durations;
mod entrant;
mod fault;
mod journal;
mod limit;
mod log;
mod openings;
mod plan;
mod player;
mod process;
mod ratings;
mod referee;
mod resumption;
mod roster;
mod runner;
mod stats;
mod stopwatch;
mod summary;
pub mod tags;
mod tally;
mod times;
mod trial;
mod version;

pub use self::client::Profile;
pub use self::durations::{milliseconds, seconds};
pub use self::entrant::{Entrant, Protocol};
pub use self::fault::Fault;
pub use self::journal::Journal;
pub use self::limit::{Limit, Timeouts};
pub use self::log::Channel;
pub use self::openings::{ListedOpening, Openings};
pub use self::plan::{Plan, Slot};
pub use self::roster::Seat;
pub use self::runner::{Ending, Event, play};
pub use self::stats::{Elo, Hypotheses, Sprt, SprtState, Verdict};
pub use self::summary::{Broken, Standing, Summary};
pub use self::tally::Tally;
pub use self::trial::try_all;
