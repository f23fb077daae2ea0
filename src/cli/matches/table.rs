//! The report of a match, for people.

use std::io::{self, Write};

use crate::arena::{Elo, SprtState, Standing, Summary, Verdict};
use crate::cli::columns;
use crate::notation::excerpt;

pub fn write(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let mut ranked: Vec<_> = summary.engines.iter().collect();
    ranked.sort_by(|a, b| score(b).total_cmp(&score(a)));
    write_standings(out, &ranked)?;
    writeln!(out)?;
    write_cross_table(out, summary, &ranked)?;
    writeln!(out)?;
    for pairing in &summary.pairings {
        let (first, second, [lost, split, won]) =
            (excerpt(&pairing.first), excerpt(&pairing.second), pairing.pairs.0);
        let elo = elo_text(pairing.elo);
        writeln!(out, "{first} against {second}: Elo {elo}, pairs {won} won, {split} split, {lost} lost")?;
    }
    if let Some(state) = &summary.sprt {
        let bounds = state.test.hypotheses;
        let verdict = match state.verdict {
            Some(Verdict::H0) => format!("H0 accepted, the lead is not {:+} or more", bounds.elo1),
            Some(Verdict::H1) => format!("H1 accepted, the lead is more than {:+}", bounds.elo0),
            None => "undecided".to_owned(),
        };
        writeln!(
            out,
            "SPRT of {:+} against {:+} Elo: {}, {verdict}",
            bounds.elo0,
            bounds.elo1,
            sprt_text(state)
        )?;
    }
    writeln!(out, "Games: {}, of which dark won {}", summary.games, summary.dark_wins)?;
    let notes = [
        (summary.unpaired_games, "Games left out of Elo for want of their return game"),
        (summary.skipped_games, "Games skipped for want of a winner or of two names"),
        (summary.repeated_pairs, "Pairs that repeat an opening, which makes the intervals too narrow"),
    ];
    notes
        .iter()
        .filter(|(count, _)| *count > 0)
        .try_for_each(|(count, note)| writeln!(out, "{note}: {count}"))
}

pub fn elo_text(elo: Option<Elo>) -> String {
    elo.map_or("-".into(), |Elo { value, low, high }| format!("{value:+.1} ({low:+.1} to {high:+.1})"))
}

pub fn sprt_text(state: &SprtState) -> String {
    format!("LLR {:.2} ({:.2} to {:.2})", state.llr, state.lower, state.upper)
}

fn score(engine: &Standing) -> f64 {
    engine.wins as f64 / (engine.wins + engine.losses).max(1) as f64
}

fn write_standings(out: &mut impl Write, ranked: &[&Standing]) -> io::Result<()> {
    let heads = ["#", "Engine", "Won", "Lost", "Score", "Elo (95%)", "Mean ms", "Median ms", "Forfeits"];
    let mut rows = vec![heads.map(String::from).to_vec()];
    for (engine, rank) in ranked.iter().zip(1..) {
        let time = |ms: Option<f64>| ms.map_or("-".into(), |ms| format!("{ms:.2}"));
        let forfeits: Vec<_> =
            engine.forfeits.iter().map(|(offence, count)| format!("{count} {offence}")).collect();
        rows.push(vec![
            rank.to_string(),
            excerpt(&engine.name),
            engine.wins.to_string(),
            engine.losses.to_string(),
            format!("{:.1}%", 100.0 * score(engine)),
            elo_text(engine.elo),
            time(engine.mean_ms),
            time(engine.median_ms),
            if forfeits.is_empty() { "0".into() } else { forfeits.join(", ") },
        ]);
    }
    columns::write(out, &rows, &[1, 8])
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
