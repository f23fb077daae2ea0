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
    title: String,
    status: String,
    is_running: bool,
    /// Whether the ratings are fitted ones, and not the Elo of a match of two.
    is_rated: bool,
    has_references: bool,
    has_pools: bool,
    /// Where 0 lies in the ratings' bars.
    zero: f64,
    rows: Vec<Row<'a>>,
    /// The cross table has only references as its columns, and only the others as its rows.
    is_against_references: bool,
    notes: Vec<String>,
    names: String,
    games: Vec<&'a str>,
}

struct Row<'a> {
    rank: usize,
    name: String,
    engine: &'a Standing,
    rating: Option<Rating>,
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
    let count = format!("{} engines, {}", summary.engines.len(), summary.games);
    let status = match state {
        State::Running { total: Some(total) } => format!("Under way: {count} of {total} games"),
        State::Running { total: None } => format!("Under way: {count} games so far"),
        State::Interrupted => format!("Interrupted: {count} games so far"),
        State::Complete => format!("{count} games"),
    };
    let mut notes: Vec<_> = summary.sprt.iter().map(sprt_sentence).chain(notes(summary)).collect();
    if (games.len() as u64) < summary.games {
        notes.push(format!("Games that this page has room for: {}", games.len()));
    }
    notes.push(format!("Games that dark won: {}", summary.dark_wins));
    let names: Vec<_> = summary.engines.iter().map(|engine| printable(&engine.name)).collect();
    let has_references = !summary.references.is_empty();
    let is_rated = has_references || summary.engines.len() > 2;
    let elo_of = |engine: &Standing| if is_rated { engine.rating } else { engine.elo };
    let ends = summary.engines.iter().filter_map(elo_of).flat_map(|elo| [elo.low, elo.high]);
    let (low, high) = ends
        .filter(|end| end.is_finite())
        .fold((-1.0, 1.0), |(low, high), end| (end.min(low), end.max(high)));
    let place = |elo: f64| (100.0 * (elo - low) / (high - low)).clamp(0.0, 100.0);
    let row = |(rank, engine)| {
        let rating = elo_of(engine).map(|elo| Rating::new(elo, engine.is_reference, place));
        Row { rank, name: printable(&engine.name), engine, rating }
    };
    let (rows, names) = (summary.by_rating().into_iter().map(row).collect(), for_script(&names)?);
    let is_running = matches!(state, State::Running { .. });
    let page = Page {
        title: printable(title),
        status,
        is_running,
        is_rated,
        has_references,
        has_pools: summary.pools() > 1,
        zero: place(0.0),
        rows,
        is_against_references: summary.is_against_references(),
        notes,
        names,
        games,
    };
    let page = page.render().map_err(io::Error::other)?;
    write!(out, "{page}{SEAL}{}", seal_end(&page))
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

impl Rating {
    fn new(Elo { value, low, high }: Elo, is_fixed: bool, place: impl Fn(f64) -> f64) -> Rating {
        let text = |elo: f64| format!("{:+}", elo.round() + 0.0).replace('-', "−").replace("inf", "∞");
        let interval = if is_fixed { "reference".into() } else { format!("{} to {}", text(low), text(high)) };
        Rating { value: text(value), interval, bar: [low, value, high].map(place) }
    }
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
