//! The report of a match, for people.

use std::io::{self, Write};

use crate::arena::{Elo, SprtState, Standing, Summary, Verdict};
use crate::columns;
use konane::notation::excerpt;

pub fn write(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let mut ranked: Vec<_> = summary.engines.iter().collect();
    ranked.sort_by(|a, b| b.score().total_cmp(&a.score()));
    write_standings(out, &ranked)?;
    writeln!(out)?;
    write_cross_table(out, summary, &ranked)?;
    writeln!(out)?;
    if write_ratings(out, summary)? {
        writeln!(out)?;
    }
    for pairing in &summary.pairings {
        let (first, second, [lost, split, won]) =
            (excerpt(&pairing.first), excerpt(&pairing.second), pairing.pairs.0);
        let elo = elo_text(pairing.elo);
        writeln!(out, "{first} against {second}: Elo {elo}, pairs {won} won, {split} split, {lost} lost")?;
    }
    if let Some(state) = &summary.sprt {
        writeln!(out, "{}", sprt_sentence(state))?;
    }
    writeln!(out, "Games: {}, of which dark won {}", summary.games, summary.dark_wins)?;
    notes(summary).try_for_each(|note| writeln!(out, "{note}"))
}

/// What the tables leave out.
pub fn notes(summary: &Summary) -> impl Iterator<Item = String> {
    let counts = [
        (summary.unpaired_games, "Games left out of Elo for want of their return game"),
        (summary.skipped_games, "Games skipped for want of a winner or of two names"),
        (summary.repeated_pairs, "Pairs that repeat an opening, which makes the intervals too narrow"),
        (summary.replaced_games, "Games left out because an engine has been replaced since"),
    ];
    let broken: Vec<_> = summary.broken.iter().map(|entrant| excerpt(&entrant.name)).collect();
    let counts =
        counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, note)| format!("{note}: {count}"));
    counts.chain((!broken.is_empty()).then(|| format!("Engines that could not play: {}", broken.join(", "))))
}

/// The engines, best first, with their ranks. Equals share a rank.
pub fn by_rating(summary: &Summary) -> Vec<(usize, &Standing)> {
    let key = |engine: &Standing| (engine.rating.map(|elo| elo.value), engine.score());
    let rank = |engine| 1 + summary.engines.iter().filter(|other| key(other) > key(engine)).count();
    let mut ranked: Vec<_> = summary.engines.iter().map(|engine| (rank(engine), engine)).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked
}

pub fn forfeits_text(engine: &Standing) -> String {
    let kinds: Vec<_> = engine.forfeits.iter().map(|(offence, count)| format!("{count} {offence}")).collect();
    if kinds.is_empty() { "0".into() } else { kinds.join(", ") }
}

pub fn sprt_sentence(state: &SprtState) -> String {
    let bounds = state.test.hypotheses;
    let verdict = match state.verdict {
        Some(Verdict::H0) => format!("H0 accepted, the lead is not {:+} or more", bounds.elo1),
        Some(Verdict::H1) => format!("H1 accepted, the lead is more than {:+}", bounds.elo0),
        None => "undecided".to_owned(),
    };
    format!("SPRT of {:+} against {:+} Elo: {}, {verdict}", bounds.elo0, bounds.elo1, sprt_text(state))
}

pub fn elo_text(elo: Option<Elo>) -> String {
    elo.map_or("-".into(), |Elo { value, low, high }| format!("{value:+.1} ({low:+.1} to {high:+.1})"))
}

pub fn sprt_text(state: &SprtState) -> String {
    format!("LLR {:.2} ({:.2} to {:.2})", state.llr, state.lower, state.upper)
}

fn time_text(ms: Option<f64>) -> String {
    ms.map_or("-".into(), |ms| format!("{ms:.2}"))
}

fn write_standings(out: &mut impl Write, ranked: &[&Standing]) -> io::Result<()> {
    let heads = ["#", "Engine", "Won", "Lost", "Score", "Elo (95%)", "Mean ms", "Median ms", "Forfeits"];
    let mut rows = vec![heads.map(String::from).to_vec()];
    for (engine, rank) in ranked.iter().zip(1..) {
        rows.push(vec![
            rank.to_string(),
            excerpt(&engine.name),
            engine.wins.to_string(),
            engine.losses.to_string(),
            format!("{:.1}%", 100.0 * engine.score()),
            elo_text(engine.elo),
            time_text(engine.mean_ms),
            time_text(engine.median_ms),
            forfeits_text(engine),
        ]);
    }
    columns::write(out, &rows, &[1, 8])
}

/// The ratings and the slowest moves. Returns whether the games give either.
fn write_ratings(out: &mut impl Write, summary: &Summary) -> io::Result<bool> {
    let is_rated = summary.engines.iter().any(|engine| engine.rating.is_some());
    let is_timed = summary.engines.iter().any(|engine| engine.moves + engine.overruns > 0);
    let mut rows = vec![["Engine", "Rating (95%)", "Longest ms", "Overruns"].map(String::from)];
    rows.extend(by_rating(summary).into_iter().map(|(_, engine)| {
        [
            excerpt(&engine.name),
            elo_text(engine.rating),
            time_text(engine.longest_ms),
            engine.overruns.to_string(),
        ]
    }));
    let shown = |row: [String; 4]| {
        row.into_iter()
            .zip([true, is_rated, is_timed, is_timed])
            .filter_map(|(cell, is_shown)| is_shown.then_some(cell))
            .collect()
    };
    if is_rated || is_timed {
        columns::write(out, &rows.into_iter().map(shown).collect::<Vec<_>>(), &[0])?;
    }
    Ok(is_rated || is_timed)
}

/// Each row has an engine's wins and losses against the engine of each column.
fn write_cross_table(out: &mut impl Write, summary: &Summary, ranked: &[&Standing]) -> io::Result<()> {
    let place = |name: &str| ranked.iter().position(|engine| engine.name == name).map(|index| index + 1);
    let numbers = (1..=ranked.len()).map(|rank| rank.to_string());
    let mut rows = vec![["#".into(), "Engine".into()].into_iter().chain(numbers).collect::<Vec<_>>()];
    for (engine, rank) in ranked.iter().zip(1..) {
        rows.push([vec![rank.to_string(), excerpt(&engine.name)], vec![".".into(); ranked.len()]].concat());
    }
    for pairing in &summary.pairings {
        if let Some((first, second)) = place(&pairing.first).zip(place(&pairing.second)) {
            rows[first][second + 1] = format!("{}-{}", pairing.wins, pairing.losses);
            rows[second][first + 1] = format!("{}-{}", pairing.losses, pairing.wins);
        }
    }
    columns::write(out, &rows, &[1])
}
