//! Game records, and the tools that write and read them.

#[cfg(unix)]
mod forfeits;
#[cfg(unix)]
mod match_input;
mod matches;
mod ratings;
mod records;
#[cfg(unix)]
mod resuming;
mod review;
#[cfg(unix)]
mod stand_in;
mod support;
