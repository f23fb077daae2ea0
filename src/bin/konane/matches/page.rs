//! A match as one web page, which needs nothing from elsewhere. Its scripts are in `scripts/web`.

use std::fs::File;
use std::io::{self, Read, Write};

use anyhow::ensure;
use askama::Template;
use serde::Serialize;

use super::table::{forfeits_text, notes, sprt_sentence};
use crate::arena::{Elo, Seat, Standing, Summary, move_list, tags};
use konane::coach::Concession;
use konane::notation::{Record, json, printable};
use konane::rules::Colour;

/// Near the top of every such page.
const MARK: &str = r#"<meta name="generator" content="konane match">"#;
/// Starts the last line, which has the checksum of all before it.
const SEAL: &str = "\n<!-- konane crc32 ";
/// A browser would take long to open more.
pub const MAX_GAMES: usize = 100_000;

const STYLES: [&str; 3] = [
    include_str!("../../../../scripts/web/theme.css"),
    include_str!("../../../../scripts/web/board.css"),
    include_str!("../../../../scripts/web/tournament/page.css"),
];
const SCRIPT: &str = include_str!("../../../../scripts/web/tournament/page.js");
/// The one module that the script imports. The page's import map holds it as a `data:` address.
const BOARD: &str = include_str!("../../../../scripts/web/board.js");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// The page loads itself again now and then.
    Running {
        total: Option<u64>,
    },
    Interrupted,
    Complete,
}

/// `Game` in `page.js`.
#[derive(Serialize)]
struct Game<'a> {
    players: [usize; 2],
    winner: u8,
    round: Option<&'a str>,
    start: String,
    moves: String,
    opening: usize,
    times: [&'a str; 2],
    end: Option<&'a str>,
    reason: Option<&'static str>,
}

/// A game as the page's script takes it.
pub fn game(record: &Record, seats: [Seat; 2]) -> serde_json::Result<String> {
    let is_played_out = record.game().position().winner().is_some();
    for_script(&Game {
        players: seats.map(|seat| seat.player),
        winner: u8::from(record.winner() == Some(Colour::Light)),
        round: record.tag(tags::ROUND),
        start: record.game().start().to_string(),
        moves: move_list(record.game().moves()),
        opening: tags::opening_plies(record).min(record.game().moves().len()),
        times: tags::TIMES.map(|tag| record.tag(tag).unwrap_or_default()),
        end: (!is_played_out).then(|| record.tag(tags::TERMINATION).unwrap_or("unfinished")),
        // The record's own reason quotes the engine, and so perhaps a student's code.
        reason: Concession::of(record).map(|concession| concession.deed),
    })
}

#[derive(Template)]
#[template(path = "page.html", config = "src/bin/konane/matches/askama.toml")]
struct Page<'a> {
    title: &'a str,
    state: State,
    summary: &'a Summary,
    games: Vec<&'a str>,
    /// The engines' names, for the script.
    names: String,
}

struct Rating {
    value: String,
    interval: String,
    /// The low end, the value and the high end, in percent of the range that all rows share.
    bar: [f64; 3],
}

pub fn write(
    out: &mut dyn Write,
    title: &str,
    state: State,
    summary: &Summary,
    games: Vec<&str>,
) -> io::Result<()> {
    let names = for_script(&Vec::from_iter(summary.engines.iter().map(|engine| printable(&engine.name))))?;
    let page = Page { title, state, summary, games, names }.render().map_err(io::Error::other)?;
    write!(out, "{page}{SEAL}{}", seal_end(&page))
}

impl Page<'_> {
    fn status(&self) -> String {
        let count = format!("{} engines, {}", self.summary.engines.len(), self.summary.games);
        match self.state {
            State::Running { total: Some(total) } => format!("Under way: {count} of {total} games"),
            State::Running { total: None } => format!("Under way: {count} games so far"),
            State::Interrupted => format!("Interrupted: {count} games so far"),
            State::Complete => format!("{count} games"),
        }
    }

    /// Whether the ratings are fitted ones, and not the Elo of a match of two.
    fn is_rated(&self) -> bool {
        !self.summary.references.is_empty() || self.summary.engines.len() > 2
    }

    fn elo_of(&self, engine: &Standing) -> Option<Elo> {
        if self.is_rated() { engine.rating } else { engine.elo }
    }

    /// Where `elo` lies in the ratings' bars.
    fn place(&self, elo: f64) -> f64 {
        let elos = self.summary.engines.iter().filter_map(|engine| self.elo_of(engine));
        let ends = elos.flat_map(|elo| [elo.low, elo.high]).filter(|end| end.is_finite());
        let (low, high) = ends.fold((-1.0, 1.0), |(low, high), end| (end.min(low), end.max(high)));
        (100.0 * (elo - low) / (high - low)).clamp(0.0, 100.0)
    }

    fn rating(&self, engine: &Standing) -> Option<Rating> {
        let Elo { value, low, high } = self.elo_of(engine)?;
        let text = |elo: f64| format!("{:+}", elo.round() + 0.0).replace('-', "−").replace("inf", "∞");
        let interval =
            if engine.is_reference { "reference".into() } else { format!("{} to {}", text(low), text(high)) };
        Some(Rating { value: text(value), interval, bar: [low, value, high].map(|elo| self.place(elo)) })
    }
}

fn seal_end(page: &str) -> String {
    format!("{:08x} -->\n", crc32fast::hash(page.as_bytes()))
}

/// Refuses all but a page as it was written. Git may have changed its line endings.
pub fn check(mut old: File) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    (&old).take(1024).read_to_end(&mut bytes)?;
    ensure!(String::from_utf8_lossy(&bytes).contains(MARK), "it holds something else, which would be lost");
    old.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let is_sealed = |text: &str| text.rsplit_once(SEAL).is_none_or(|(page, end)| end == seal_end(page));
    ensure!(
        is_sealed(&text) || is_sealed(&text.replace('\r', "")),
        "it was edited, and the edits would be lost"
    );
    Ok(())
}

fn time_text(ms: &Option<f64>) -> String {
    match *ms {
        None => "–".into(),
        Some(ms) if ms >= 1000.0 => format!("{:.1} s", ms / 1e3),
        Some(ms) => format!("{ms:.*} ms", usize::from(ms < 10.0)),
    }
}

/// JSON in which no name can end the `script` element that holds it.
fn for_script(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(json::line(value)?.replace('<', "\\u003c"))
}
