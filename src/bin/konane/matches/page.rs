//! A match as one web page, which needs nothing from elsewhere. Its scripts are in `scripts/web`.

use std::io::{self, Write};

use askama::Template;
use serde::Serialize;

use super::table::{by_rating, forfeits_text, notes, sprt_sentence};
use crate::arena::{Elo, Seat, Standing, Summary, Tally, tags};
use konane::notation::{Record, json, printable};
use konane::rules::Colour;

/// Near the top of every such page.
pub const MARK: &str = r#"<meta name="generator" content="konane match">"#;
/// A browser would take long to open more.
const MAX_GAMES: usize = 100_000;

const STYLES: [&str; 3] = [
    include_str!("../../../../scripts/web/theme.css"),
    include_str!("../../../../scripts/web/board.css"),
    include_str!("../../../../scripts/web/tournament/page.css"),
];
/// Each comes after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("../../../../scripts/web/board.js"),
    include_str!("../../../../scripts/web/tournament/dom.js"),
    include_str!("../../../../scripts/web/tournament/games.js"),
    include_str!("../../../../scripts/web/tournament/viewer.js"),
    include_str!("../../../../scripts/web/tournament/main.js"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// The page loads itself again now and then.
    Running {
        total: Option<u64>,
    },
    Interrupted,
    Complete,
}

/// The games, each as JSON, which is made once however often the page is written.
#[derive(Default)]
pub struct Games(Vec<([Seat; 2], String)>);

/// `Game` in `games.js`.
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
    reason: Option<String>,
}

impl Games {
    pub fn add(&mut self, record: &Record, seats: [Seat; 2]) -> anyhow::Result<()> {
        if self.0.len() == MAX_GAMES {
            return Ok(());
        }
        let is_played_out = record.game().position().winner().is_some();
        let game = Game {
            players: seats.map(|seat| seat.player),
            winner: u8::from(record.winner() == Some(Colour::Light)),
            round: record.tag(tags::ROUND),
            start: record.game().start().to_string(),
            moves: record.game().moves().iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
            opening: tags::opening_plies(record).min(record.game().moves().len()),
            times: [Colour::Dark, Colour::Light]
                .map(|side| record.tag(tags::of(side).times).unwrap_or_default()),
            end: (!is_played_out).then(|| record.tag(tags::TERMINATION).unwrap_or("unfinished")),
            reason: record.tag(tags::REASON).map(printable),
        };
        self.0.push((seats, for_script(&game)?));
        Ok(())
    }

    pub fn counted_in(&self, tally: &Tally) -> Vec<&str> {
        self.0.iter().filter(|(seats, _)| tally.counts(*seats)).map(|(_, game)| game.as_str()).collect()
    }
}

#[derive(Template)]
#[template(path = "page.html", config = "src/bin/konane/matches/askama.toml")]
struct Page<'a> {
    title: String,
    status: String,
    is_running: bool,
    /// Whether the ratings are fitted ones, and not the Elo of a match of two.
    is_rated: bool,
    rows: Vec<Row<'a>>,
    notes: Vec<String>,
    names: String,
    games: &'a [&'a str],
    script: String,
}

struct Row<'a> {
    rank: usize,
    /// Its place in the summary, by which the games name it.
    index: usize,
    name: String,
    engine: &'a Standing,
    rating: Option<Rating>,
    forfeits: String,
    /// Against the engine of each row.
    results: Vec<Option<Cell>>,
}

struct Rating {
    value: String,
    interval: String,
    /// The low end, the value and the high end, in percent of the range that all rows share.
    bar: [f64; 3],
}

#[derive(Clone, Copy)]
struct Cell {
    opponent: usize,
    wins: u64,
    losses: u64,
}

impl Cell {
    fn score(&self) -> f64 {
        self.wins as f64 / (self.wins + self.losses) as f64
    }
}

pub fn write(
    out: &mut dyn Write,
    title: &str,
    state: State,
    summary: &Summary,
    games: &[&str],
) -> io::Result<()> {
    let count = format!("{} engines, {}", summary.engines.len(), summary.games);
    let status = match state {
        State::Running { total: Some(total) } => format!("Under way: {count} of {total} games"),
        State::Running { total: None } => format!("Under way: {count} games so far"),
        State::Interrupted => format!("Interrupted: {count} games so far"),
        State::Complete => format!("{count} games"),
    };
    let mut notes: Vec<_> = summary.sprt.iter().map(sprt_sentence).chain(notes(summary)).collect();
    notes.extend(
        ((games.len() as u64) < summary.games)
            .then(|| format!("Games that this page has room for: {}", games.len())),
    );
    notes.push(format!("Games that dark won: {}", summary.dark_wins));
    let names: Vec<_> = summary.engines.iter().map(|engine| printable(&engine.name)).collect();
    // As one script, the modules share their names without the lines that import them.
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let page = Page {
        title: printable(title),
        status,
        is_running: matches!(state, State::Running { .. }),
        is_rated: summary.engines.len() > 2,
        rows: rows(summary),
        notes,
        names: for_script(&names)?,
        games,
        script: lines.collect::<Vec<_>>().join("\n"),
    };
    page.write_into(out)
}

fn rows(summary: &Summary) -> Vec<Row<'_>> {
    let index_of =
        |name: &str| summary.engines.iter().position(|engine| engine.name == name).unwrap_or_default();
    let mut cells = vec![vec![None; summary.engines.len()]; summary.engines.len()];
    for pairing in &summary.pairings {
        let (first, second) = (index_of(&pairing.first), index_of(&pairing.second));
        cells[first][second] = Some(Cell { opponent: second, wins: pairing.wins, losses: pairing.losses });
        cells[second][first] = Some(Cell { opponent: first, wins: pairing.losses, losses: pairing.wins });
    }
    let elo_of = |engine: &Standing| if summary.engines.len() > 2 { engine.rating } else { engine.elo };
    let ends = summary.engines.iter().filter_map(elo_of).flat_map(|elo| [elo.low, elo.high]);
    let reach = ends.map(f64::abs).filter(|end| end.is_finite()).fold(1.0, f64::max);
    let ranked: Vec<_> =
        by_rating(summary).into_iter().map(|(rank, engine)| (rank, index_of(&engine.name), engine)).collect();
    let row = |&(rank, index, engine)| Row {
        rank,
        index,
        name: printable(&summary.engines[index].name),
        engine,
        rating: elo_of(engine).map(|elo| Rating::new(elo, reach)),
        forfeits: forfeits_text(engine),
        results: ranked.iter().map(|&(_, opponent, _)| cells[index][opponent]).collect(),
    };
    ranked.iter().map(row).collect()
}

impl Rating {
    fn new(Elo { value, low, high }: Elo, reach: f64) -> Rating {
        let text = |elo: f64| format!("{:+}", elo.round() + 0.0).replace('-', "−").replace("inf", "∞");
        let bar = [low, value, high].map(|elo| (50.0 + 50.0 * elo / reach).clamp(0.0, 100.0));
        Rating { value: text(value), interval: format!("{} to {}", text(low), text(high)), bar }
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
