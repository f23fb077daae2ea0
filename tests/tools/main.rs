//! The subcommands, and the library as a user sees it.

mod bench;
mod boards;
mod cases;
#[cfg(unix)]
mod check;
#[cfg(unix)]
mod class;
mod foreign_games;
#[cfg(unix)]
mod forfeits;
#[cfg(unix)]
mod getmove;
#[cfg(unix)]
mod grading;
mod guard;
mod imports;
mod levels;
mod long_runs;
#[cfg(unix)]
mod match_input;
mod matches;
mod perfect_play;
mod proofs;
#[cfg(unix)]
mod protocols;
mod ratings;
mod records;
#[cfg(unix)]
mod resuming;
mod review;
#[path = "../seeded/mod.rs"]
mod seeded;
mod solve;
#[cfg(unix)]
mod stand_in;
mod standings;
mod support;
#[cfg(unix)]
mod tournament;
mod train;
