//! The replies that are JSON.

use std::collections::BTreeMap;

use serde_json::json;

use super::clocks::Clocks;
use super::scoresheet::TERMINATION;
use crate::coach::json::{line, object};
use crate::engine::{OptionInfo, OptionKind, Options};
use crate::notation::Record;
use crate::notation::json::names;
use crate::protocol::text::option_type;
use crate::rules::{Colour, Game, Move};

/// All that a GUI draws. `game` is `record`'s up to the current ply.
pub fn state(game: &Game, record: &Record, clocks: &Clocks) -> String {
    let (position, legal) = (game.position(), game.position().legal_moves());
    let captures = |played: &Move| names(played.captures());
    let count = |side| position.with_turn(side).legal_moves().len();
    let clock =
        |side| clocks.left(side).map(|left| json!({"seconds": left.time.as_secs_f64(), "moves": left.moves}));
    let termination = record.game().position().winner().map(|_| "normal").or(record.tag(TERMINATION));
    line(&object! {
        fen: position.to_string(),
        turn: position.turn().to_string(),
        winner: position.winner().map(|winner| winner.to_string()),
        legal: names(&legal),
        captures: legal.iter().map(|legal| (legal.to_string(), captures(legal))).collect::<BTreeMap<_, _>>(),
        move_counts: json!({"dark": count(Colour::Dark), "light": count(Colour::Light)}),
        start: game.start().to_string(),
        moves: names(record.game().moves()),
        ply: game.moves().len(),
        last_captures: game.moves().last().map(captures).unwrap_or_default(),
        result: record.winner().map(|winner| json!({"winner": winner.to_string(), "termination": termination})),
        clocks: json!({
            "dark": clock(Colour::Dark),
            "light": clock(Colour::Light),
            "increment": clocks.increment.as_secs_f64(),
        }),
        tags: record.tags().collect::<BTreeMap<_, _>>(),
    })
}

pub fn variations(record: &Record) -> String {
    let lines =
        record.side_lines().into_iter().map(|side| json!({"ply": side.ply, "moves": names(&side.moves)}));
    line(&lines.collect::<Vec<_>>())
}

/// Values are text, as `setoption` takes them, and so are limits: a seed does not fit a number of JavaScript's.
pub fn options(options: &Options) -> String {
    let describe = |(OptionInfo { name, value, kind, .. }, default): (OptionInfo, OptionInfo)| {
        let mut option =
            json!({"name": name, "type": option_type(&kind), "value": value, "default": default.value});
        match kind {
            OptionKind::Number(range) => {
                option["min"] = range.start().to_string().into();
                option["max"] = range.end().to_string().into();
            }
            OptionKind::Choice(words) => option["choices"] = words.into(),
            OptionKind::Switch | OptionKind::Text => {}
        }
        option
    };
    line(&options.list().into_iter().zip(Options::default().list()).map(describe).collect::<Vec<_>>())
}
