//! A review for people.

use std::io::{self, Write};

use super::chart;
use crate::columns;
use konane::coach::{Review, Verdict};
use konane::notation::json::names;
use konane::notation::{Record, excerpt};
use konane::rules::Colour;

const WIDTH: usize = 79;

pub fn write(out: &mut impl Write, number: u64, record: &Record, review: &Review) -> io::Result<()> {
    let player = |tag: &str| {
        let side = tag.to_lowercase();
        record.tag(tag).map_or(side.clone(), |name| format!("{} ({side})", excerpt(name)))
    };
    let (dark, light, size) = (player("Dark"), player("Light"), record.game().start().size());
    let result = record.winner().map_or("not finished".into(), |winner| format!("{winner} won"));
    writeln!(out, "Game {number}: {dark} against {light} on {size}, {result}\n")?;
    if !review.moves.is_empty() {
        write_moves(out, review)?;
        writeln!(out, "\n{}", chart::draw(review))?;
        write_advice(out, review)?;
    }
    writeln!(out, "{}", conclusion(record, review))
}

fn write_moves(out: &mut impl Write, review: &Review) -> io::Result<()> {
    let mut rows = vec![["Ply", "Side", "Move", "Before", "After", "Better", ""].map(String::from).to_vec()];
    for (index, mv) in review.moves.iter().enumerate() {
        let remark = match index {
            _ if review.losing == Some(index) => "lost the game",
            _ if review.is_mistake(index) => "mistake",
            _ => "",
        };
        rows.push(vec![
            (index + 1).to_string(),
            mv.side().to_string(),
            mv.played.to_string(),
            verdict_text(mv.before),
            verdict_text(mv.after),
            mv.better().map(|better| better.to_string()).unwrap_or_default(),
            remark.to_owned(),
        ]);
    }
    columns::write(out, &rows, &[1, 2, 3, 4, 5, 6])
}

fn write_advice(out: &mut impl Write, review: &Review) -> io::Result<()> {
    let indented = textwrap::Options::new(WIDTH).initial_indent("  ").subsequent_indent("  ");
    // A break at a hyphen would cut a move in two.
    let indented = indented.word_splitter(textwrap::WordSplitter::NoHyphenation);
    for index in review.advice() {
        let mv = &review.moves[index];
        writeln!(
            out,
            "Ply {}, {}:\n{}",
            index + 1,
            mv.side(),
            textwrap::fill(&review.text(index), &indented)
        )?;
        if mv.refutation.len() > 1 && mv.advice().is_some() {
            let line = format!("The line: {} {}", mv.played, names(&mv.refutation).join(" "));
            writeln!(out, "{}", textwrap::fill(&line, &indented))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn verdict_text(verdict: Verdict) -> String {
    let favourite = if verdict.chance(Colour::Dark) >= 0.5 { Colour::Dark } else { Colour::Light };
    match verdict {
        Verdict::Proven(winner) => format!("{winner} wins"),
        Verdict::Estimated(_) => format!("{favourite} {:.0}%", (100.0 * verdict.chance(favourite)).min(99.0)),
    }
}

fn conclusion(record: &Record, review: &Review) -> String {
    let standing = verdict_text(review.end);
    let Some(loser) = record.winner().map(|winner| !winner) else {
        return format!("With best play from here: {standing}.");
    };
    let losing = review.losing.map(|index| (index + 1, &review.moves[index]));
    match losing.and_then(|(ply, mv)| Some((ply, mv, mv.better()?))) {
        Some((ply, mv, better)) if mv.is_proven() => {
            format!(
                "The move that lost: {loser}'s {} at ply {ply}, where {better} would have won.",
                mv.played
            )
        }
        Some((ply, mv, better)) => {
            format!(
                "The move that probably lost: {loser}'s {} at ply {ply}, where {better} was better.",
                mv.played
            )
        }
        None if review.end.chance(loser) >= 0.5 => {
            format!("No move lost the game: {loser} resigned or forfeited, at '{standing}'.")
        }
        None if review.moves.iter().all(|mv| mv.before.winner() == Some(!loser)) => {
            format!("No move lost the game: {loser} never had a win against best play.")
        }
        None => format!("No one move lost the game: {loser} made no clear mistake while it fell behind."),
    }
}
