//! A user's program that names every public item of release 0.1.0. If it has to change, so do theirs.
//!
//! A function is pinned by a pointer of its exact type, or by a call where it is generic. A later release adds
//! to this program, and takes nothing from it.

// The types are spelled out because they are what is tested.
#![allow(clippy::type_complexity)]

mod engine;
mod notation;
mod rules;

/// Compiles only if each type has all the traits, and may cross threads.
macro_rules! implements {
    ($($types:ty),+ : $($traits:tt)+) => {{
        fn check<T: Send + Sync + Unpin + $($traits)+>() {}
        $(check::<$types>();)+
    }};
}
use implements;

type Outcome = Result<(), Box<dyn std::error::Error>>;
