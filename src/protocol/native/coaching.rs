//! The commands of the coach. It thinks on an engine of its own, so neither the session's level and limits nor
//! its tables change what it says.

use std::time::Duration;

use super::failure::Failure;
use super::json::line;
use crate::coach::{Coach, Effort, json};
use crate::engine::{Engine, Options, Stop};
use crate::notation::Record;
use crate::rules::{IllegalMove, Path};

/// The MiB of the coach's tables.
const HASH: usize = 16;

/// Explains a move, or else the best one.
pub fn explain(engine: &Engine, path: Option<Path>, stop: &Stop) -> Result<String, Failure> {
    let (position, mut coach) = (engine.game().position(), coach(engine, None, stop));
    let judged = match path {
        Some(path) => coach.explain(position, position.check(&path)?)?,
        None => coach.hint(position)?.ok_or(IllegalMove::GameOver(!position.turn()))?,
    };
    Ok(line(&json::explanation(engine.game().moves().len() + 1, &judged)))
}

pub fn review(
    engine: &Engine,
    record: &Record,
    time: Option<Duration>,
    stop: &Stop,
) -> Result<String, Failure> {
    Ok(line(&json::review(1, record, &coach(engine, time, stop).review(record, || {})?)))
}

fn coach<'a>(engine: &Engine, time: Option<Duration>, stop: &'a Stop) -> Coach<'a> {
    let effort = time.map_or(Effort::usual(engine.game().position().size()), Effort::of_time);
    Coach::new(Options { threads: 1, hash: HASH, ..engine.options().clone() }, effort, stop)
}
