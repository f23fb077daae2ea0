//! The coach's sentences. They name the sides by colour, so that any front end can show them to either player.

use std::fmt::Display;

use super::judged::{JudgedMove, Judgement};
use super::reasons::{self, Kind, Reason};
use super::tries::Try;
use crate::rules::{Colour, Move, Position};

/// The plies of a refutation that a player can follow.
const SOON: usize = 5;

impl JudgedMove {
    /// What the coach says of the move.
    pub fn text(&self) -> String {
        text(self, None)
    }

    /// What it says in a puzzle, where the usual text of a mistake would give the solution away.
    pub(crate) fn puzzle_text(&self) -> String {
        if self.judgement != Judgement::Mistake {
            return self.text();
        }
        let mut sentences = vec![format!("{} does not win.", self.played)];
        if let Some(answer) = self.refutation.first() {
            let reasons = reasons::of(&self.position, self.played, None);
            let fault = reasons.iter().find(|reason| !reason.kind.is_good() && reason.moves.contains(answer));
            sentences.extend(fault.map(|fault| sentence(fault, self.side())));
            sentences.push(format!("{} wins with {answer}.", capital(!self.side())));
        }
        sentences.join(" ")
    }
}

/// The judgement of a move, its weightiest reasons, the answer to it and a better move. `slip` is the other side's
/// last move, if that gave the win away.
pub fn text(mv: &JudgedMove, slip: Option<&JudgedMove>) -> String {
    let mut sentences = Vec::new();
    if let Some(slip) = slip {
        let (side, erring) = (mv.side(), capital(slip.side()));
        sentences.push(format!("{erring}'s {} was a mistake that gave {side} a way to win", slip.played));
    }
    sentences.push(judgement(mv));
    match mv.advice() {
        Some(better) => sentences.extend(criticism(mv, better)),
        None if mv.reached().winner().is_some() => {}
        None => sentences.extend(approval(mv)),
    }
    sentences.join(". ") + "."
}

pub fn sentence(reason: &Reason, side: Colour) -> String {
    capital(clause(reason, side)) + "."
}

fn judgement(mv: &JudgedMove) -> String {
    let (played, side, other) = (mv.played, mv.side(), !mv.side());
    let [best, own] = mv.chances.map(percent);
    let cost = mv.better().map_or(String::new(), |better| match mv.before.winner() {
        Some(_) => format!(": a search puts {side}'s chance at {own}"),
        None => format!(": a search puts {side}'s chance at {own}, against {best} after {better}"),
    });
    match (mv.judgement, mv.tries) {
        _ if mv.reached().winner().is_some() => format!("{played} wins the game: {other} has no move left"),
        (Judgement::Forced, _) => format!("{played} is the only move"),
        (Judgement::GoodTry, Some((own, _))) => match own.losing_answers {
            Some(1..) => format!("{played} is a good try: {}", answers(&own, other)),
            _ => format!("{other} is ahead, and {played} is a fair try", other = capital(other)),
        },
        (Judgement::PoorTry, Some((own, best)))
            if own.losing_answers == Some(0) && best.is_trickier_than(&own) =>
        {
            format!("{played} makes it easier for {other}: {}", answers(&own, other))
        }
        (Judgement::GoodTry | Judgement::PoorTry, _) => format!("{played} makes it easier for {other}"),
        (Judgement::Good, _) if mv.after.winner() == Some(side) => format!("{played} wins with best play"),
        (Judgement::Good, _) if mv.after.winner() == Some(other) => {
            format!("{played} loses with best play, but no other move is clearly better")
        }
        (Judgement::Good, _) => {
            format!("{played} is a sound move, and {side}'s chance is {}", percent(mv.after.chance(side)))
        }
        (Judgement::Mistake, _) if mv.is_proven() => format!("{played} lets the win slip"),
        (Judgement::Mistake, _) => format!("{played} is a mistake{cost}"),
        (Judgement::Inaccuracy, _) => format!("{played} is not the best{cost}"),
    }
}

fn approval(mv: &JudgedMove) -> Vec<String> {
    let merits =
        reasons::of(&mv.position, mv.played, None).into_iter().filter(|reason| reason.kind.is_good());
    let clauses = merits.map(|reason| clause(&reason, mv.side())).chain([mobility(&mv.position, mv.played)]);
    clauses.take(2).map(capital).collect()
}

/// Only what sets the two moves apart can explain why one is better.
fn criticism(mv: &JudgedMove, better: Move) -> Vec<String> {
    let (position, side, answer) = (&mv.position, mv.side(), mv.refutation.first());
    let (own, others) = (reasons::of(position, mv.played, Some(better)), reasons::of(position, better, None));
    let ends_game = position.after(better).winner().is_some();
    let leads_in_moves = ends_game || lead(position, better) > lead(position, mv.played);

    // A new or a lost move of the other side's explains most if the refutation goes on to play it.
    let soon = &mv.refutation[..mv.refutation.len().min(SOON)];
    let is_played = |reason: &Reason| soon.iter().step_by(2).any(|next| reason.moves.contains(next));
    let merits = others.iter().filter(|reason| reason.kind.is_good() && !own.contains(reason));
    let merit = merits.min_by_key(|reason| !is_played(reason)).filter(|_| !ends_game);
    let tells = |reason: &&Reason| match reason.kind {
        // An answer that the refutation passes over may well lose.
        Kind::Exposes | Kind::OpensLanding => is_played(reason),
        Kind::SpendsSafeMove => others.iter().all(|other| other.kind != reason.kind),
        // Of two moves to one landing, each gives up the other.
        Kind::GivesUp if reason.moves.contains(&better) => false,
        kind => !kind.is_good() && !others.contains(reason),
    };
    let fault = own.iter().find(tells).cloned().map(|mut fault| {
        if matches!(fault.kind, Kind::Exposes | Kind::OpensLanding) {
            fault.moves.retain(|answer| soon.contains(answer));
        }
        fault
    });

    let fault =
        fault.map(|reason| clause(&reason, side)).or(leads_in_moves.then(|| mobility(position, mv.played)));
    let merit =
        merit.map(|reason| clause(reason, side)).or(leads_in_moves.then(|| mobility(position, better)));
    let (praise, merit) = match mv.tries {
        Some((own, best)) if best.is_trickier_than(&own) => ("is a better try", Some(answers(&best, !side))),
        Some(_) => ("is a better try", merit),
        None if mv.before.winner() == Some(side) => ("wins", merit),
        None => ("is better", merit),
    };

    let answer = answer.map(|answer| match mv.after.winner() == Some(!side) {
        true => format!("{} answers {answer}, and wins with best play", capital(!side)),
        false => format!("{}'s best answer is {answer}", capital(!side)),
    });
    let advice = format!("{better} {praise}{}", merit.map_or(String::new(), |merit| format!(": {merit}")));
    fault.map(capital).into_iter().chain(answer).chain([advice]).collect()
}

fn clause(reason: &Reason, side: Colour) -> String {
    let (squares, moves, other) = (list(&reason.squares), list(&reason.moves), !side);
    let number =
        |one: &'static str, more| if reason.moves.len().max(reason.squares.len()) == 1 { one } else { more };
    let (noun, safe) = (number("move", "moves"), number("a safe move", "safe moves"));
    let stranded = |owner: Colour| {
        format!("it strands {owner}'s {} on {squares}, with nothing left to jump", number("stone", "stones"))
    };
    match reason.kind {
        Kind::ChainTooLong => format!("the chain goes too far, and should stop on {squares}"),
        Kind::ChainTooShort => format!("the chain stops too soon, and should go on to {squares}"),
        Kind::SpendsSafeMove => {
            format!("it spends a safe move: {other} cannot stop {moves}, so that could wait")
        }
        Kind::Exposes => format!("it lands on {squares}, where {other} can capture it with {moves}"),
        Kind::OpensLanding => format!("it opens a landing on {squares}, so {other} can play {moves}"),
        Kind::StrandsOwn => stranded(side),
        Kind::GivesUp => format!("it gives up {side}'s own {noun} {moves}"),
        Kind::MakesSafeMove => format!("it makes {safe}, {moves}, which {other} cannot stop"),
        Kind::StrandsEnemy => stranded(other),
        Kind::TakesAway => format!("it takes away {other}'s {noun} {moves}"),
        Kind::Gains => format!("it gains {side} the {noun} {moves}"),
        Kind::KeepsSafeMove => format!("it keeps {safe} for later, {moves}, which {other} cannot stop"),
    }
}

fn mobility(position: &Position, mv: Move) -> String {
    let (side, reached) = (position.turn(), position.after(mv));
    if reached.winner().is_some() {
        return format!("it leaves {} no move", !side);
    }
    let moves = |count| format!("{count} {}", if count == 1 { "move" } else { "moves" });
    let replies = format!("it leaves {} {}", !side, moves(reached.legal_moves().len()));
    if mv.is_removal() {
        replies
    } else {
        format!("{replies} and {side} {}", reasons::jumps(&reached, side).len())
    }
}

/// How many more moves the mover has than the other side, after `mv`.
fn lead(position: &Position, mv: Move) -> isize {
    let reached = position.after(mv);
    let own = if mv.is_removal() { 0 } else { reasons::jumps(&reached, position.turn()).len() };
    own as isize - reached.legal_moves().len() as isize
}

/// For a try whose answers are all proven.
fn answers(found: &Try, other: Colour) -> String {
    match (found.losing_answers.unwrap_or(0), found.answers) {
        (0, 1) => format!("{other}'s only answer wins"),
        (0, all) => format!("each of {other}'s {all} answers wins"),
        (count, all) => format!("{count} of {other}'s {all} answers would lose"),
    }
}

fn percent(chance: f64) -> String {
    match chance {
        0.0 => "none".into(),
        1.0 => "a sure win".into(),
        _ => format!("about {:.0}%", (100.0 * chance).clamp(1.0, 99.0)),
    }
}

fn list(items: &[impl Display]) -> String {
    match items {
        [] => String::new(),
        [one] => one.to_string(),
        [one, two] => format!("{one} and {two}"),
        [one, two, three] => format!("{one}, {two} and {three}"),
        [one, two, rest @ ..] => format!("{one}, {two} and {} more", rest.len()),
    }
}

pub fn capital(text: impl Display) -> String {
    let mut text = text.to_string();
    text[..1].make_ascii_uppercase();
    text
}
