//! What a teacher would say: why a move is good or bad, where a game turned, and puzzles.
//!
//! ```
//! use konane::coach::{Coach, Effort, Judgement};
//! use konane::engine::{Options, Stop};
//! use konane::notation::Records;
//!
//! let text = r#"[FEN "xo.o. x"] a1-c1 d1-b1 0-1"#;
//! let record = Records::new(text.as_bytes()).next().expect("there is a game")?;
//! let (effort, stop) = (Effort::usual(record.game().start().size()), Stop::new());
//! let review = Coach::new(Options::default(), effort, &stop).review(&record, || {})?;
//! assert_eq!((review.losing, review.moves[0].judgement), (Some(0), Judgement::Mistake));
//! assert!(review.text(0).starts_with("a1-c1 lets the win slip. The chain stops too soon"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agenda;
mod analyst;
mod assessment;
mod concession;
pub(crate) mod json;
mod judge;
mod judged;
mod mirror;
mod opponent;
mod ply;
mod puzzle;
mod reasons;
mod review;
mod tries;
mod wording;

pub(crate) use self::analyst::plain;
pub use self::analyst::{CoachError, Effort};
pub use self::assessment::Assessment;
pub use self::concession::Concession;
pub use self::judge::Coach;
pub use self::judged::{JudgedMove, Judgement};
pub(crate) use self::opponent::Opponent;
pub use self::puzzle::{Grade, Puzzle};
pub use self::review::Review;
