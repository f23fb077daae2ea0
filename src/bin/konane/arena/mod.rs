//! Matches between engine processes, and their statistics.
//!
//! A [`Plan`] says which games there are to play. [`play`] has them refereed, and each comes back as a game
//! record. The [`Journal`] keeps the records, and a [`Tally`] of them gives the [`Summary`]. The tally sees
//! nothing but records, so a report from files is the same as one from a live match.

pub mod check;
mod client;
mod dialect;
mod entrant;
mod family;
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
mod summary;
pub mod tags;
mod tally;
mod version;

pub use self::entrant::{Entrant, MAX_ENTRANTS, Protocol};
pub use self::fault::{Broken, Fault};
pub use self::journal::Journal;
pub use self::limit::{Limit, Timeouts, mebibytes, milliseconds, seconds};
pub use self::log::{Channel, Log};
pub use self::openings::{ListedOpening, Openings, move_list};
pub use self::plan::Plan;
pub use self::roster::Seat;
pub use self::runner::{Event, play, try_all};
pub use self::stats::{Elo, Hypotheses, Hypothesis, Sprt, SprtState};
pub use self::summary::{Score, Standing, Summary};
pub use self::tally::Tally;
