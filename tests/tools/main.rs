//! The subcommands, and the library as a user sees it.

#[cfg(unix)]
mod forfeits;
#[cfg(unix)]
mod match_input;
mod matches;
mod perfect_play;
mod ratings;
mod records;
#[cfg(unix)]
mod resuming;
mod review;
mod solve;
#[cfg(unix)]
mod stand_in;
mod support;
mod train;
