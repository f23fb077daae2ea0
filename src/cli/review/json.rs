//! A review for programs.

use serde::Serialize;

use crate::notation::Record;
use crate::review::{Review, ReviewedMove, Verdict};
use crate::rules::Colour;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct GameFields<'a> {
    version: u32,
    game: u64,
    size: String,
    start: String,
    dark: Option<&'a str>,
    light: Option<&'a str>,
    winner: Option<String>,
    losing_ply: Option<usize>,
    moves: Vec<MoveFields>,
}

#[derive(Serialize)]
struct MoveFields {
    ply: usize,
    side: String,
    r#move: String,
    position: String,
    before: VerdictFields,
    after: VerdictFields,
    better: Option<String>,
    mistake: bool,
}

#[derive(Serialize)]
struct VerdictFields {
    winner: Option<String>,
    dark_win_probability: f64,
}

pub fn line(number: u64, record: &Record, review: &Review) -> serde_json::Result<String> {
    let verdict = |verdict: Verdict| VerdictFields {
        winner: verdict.winner().map(|winner| winner.to_string()),
        dark_win_probability: verdict.chance(Colour::Dark),
    };
    let fields = |(index, mv): (usize, &ReviewedMove)| MoveFields {
        ply: index + 1,
        side: mv.side.to_string(),
        r#move: mv.played.to_string(),
        position: mv.reached.to_string(),
        before: verdict(mv.before),
        after: verdict(mv.after),
        better: mv.better().map(|better| better.to_string()),
        mistake: review.is_mistake(index),
    };
    crate::notation::json::line(&GameFields {
        version: VERSION,
        game: number,
        size: record.game().start().size().to_string(),
        start: record.game().start().to_string(),
        dark: record.tag("Dark"),
        light: record.tag("Light"),
        winner: record.winner().map(|winner| winner.to_string()),
        losing_ply: review.losing.map(|index| index + 1),
        moves: review.moves.iter().enumerate().map(fields).collect(),
    })
}
