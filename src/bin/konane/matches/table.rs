//! The report of a match, for people.

use std::io::{self, Write};

use crate::arena::{Elo, Hypothesis, SprtState, Standing, Summary};
use crate::columns;
use konane::notation::excerpt;

pub fn write(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let mut ranked: Vec<_> = summary.engines.iter().collect();
    ranked.sort_by(|a, b| b.score.share().total_cmp(&a.score.share()));
    let rated: Vec<_> = summary.by_rating().into_iter().map(|(_, engine)| engine).collect();
    write_standings(out, &ranked)?;
    write_cross_table(out, &ranked)?;
    write_ratings(out, &rated)?;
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

pub fn forfeits_text(engine: &Standing) -> String {
    let kinds: Vec<_> = engine.forfeits.iter().map(|(offence, count)| format!("{count} {offence}")).collect();
    if kinds.is_empty() { "0".into() } else { kinds.join(", ") }
}

pub fn sprt_sentence(state: &SprtState) -> String {
    let bounds = state.test.hypotheses;
    let verdict = match state.accepted {
        Some(Hypothesis::H0) => format!("H0 accepted, the lead is not {:+} or more", bounds.elo1),
        Some(Hypothesis::H1) => format!("H1 accepted, the lead is more than {:+}", bounds.elo0),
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
            engine.score.wins.to_string(),
            engine.score.losses.to_string(),
            format!("{:.1}%", 100.0 * engine.score.share()),
            elo_text(engine.elo),
            time_text(engine.mean_ms),
            time_text(engine.median_ms),
            forfeits_text(engine),
        ]);
    }
    columns::write(out, &rows, &[1, 8]).and_then(|()| writeln!(out))
}

/// Each row has an engine's wins and losses against the engine of each column.
fn write_cross_table(out: &mut impl Write, ranked: &[&Standing]) -> io::Result<()> {
    let numbers = (1..=ranked.len()).map(|rank| rank.to_string());
    let mut rows = vec![["#".into(), "Engine".into()].into_iter().chain(numbers).collect::<Vec<_>>()];
    for (engine, rank) in ranked.iter().zip(1..) {
        let scores = ranked.iter().map(|other| engine.against.get(&other.index));
        let cells =
            scores.map(|met| met.map_or(".".into(), |score| format!("{}-{}", score.wins, score.losses)));
        rows.push([rank.to_string(), excerpt(&engine.name)].into_iter().chain(cells).collect());
    }
    columns::write(out, &rows, &[1]).and_then(|()| writeln!(out))
}

/// The ratings and the slowest moves, as far as the games give them.
fn write_ratings(out: &mut impl Write, ranked: &[&Standing]) -> io::Result<()> {
    let is_rated = ranked.iter().any(|engine| engine.rating.is_some());
    let is_timed = ranked.iter().any(|engine| engine.moves + engine.overruns > 0);
    if !is_rated && !is_timed {
        return Ok(());
    }
    let shown = |row: [String; 4]| {
        let cells = row.into_iter().zip([true, is_rated, is_timed, is_timed]);
        cells.filter_map(|(cell, is_shown)| is_shown.then_some(cell)).collect()
    };
    let mut rows = vec![shown(["Engine", "Rating (95%)", "Longest ms", "Overruns"].map(String::from))];
    for Standing { name, rating, longest_ms, overruns, .. } in ranked {
        rows.push(shown([excerpt(name), elo_text(*rating), time_text(*longest_ms), overruns.to_string()]));
    }
    columns::write(out, &rows, &[0]).and_then(|()| writeln!(out))
}
