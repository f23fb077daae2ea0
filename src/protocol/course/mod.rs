//! The convention of course referees: a board in a file, and then moves in turn on stdout and stdin.

mod board;

use std::io::{self, Write};

use anyhow::Context;

use super::inbox::{Inbox, Role};
use super::input::{self, Line, Message};
use super::output::{self, send};
use super::text::path_excerpt;
use super::words;
use crate::engine::{Engine, Limits, Options, Stop};
use crate::rules::{Colour, Path};

/// What a player with no move says.
const CONCESSION: &str = "You won";

/// A line from the other player.
enum Heard {
    Move(usize, Result<Path, String>),
    Concession,
}

impl Message for Heard {
    fn parse(line: Line) -> Option<Heard> {
        if let Some(fault) = line.fault {
            return Some(Heard::Move(line.number, Err(fault)));
        }
        let (_, text) = words::phrase(&line.text).ok()?;
        Some(match text.trim_end_matches(['!', '.']).eq_ignore_ascii_case(CONCESSION) {
            true => Heard::Concession,
            false => Heard::Move(line.number, text.parse::<Path>().map_err(|error| error.to_string())),
        })
    }

    fn role(&self) -> Role {
        Role::Plain
    }
}

/// Plays `side`, which is to move on the board in `file`, until the game or the input ends.
pub fn play(options: Options, file: &std::path::Path, side: Colour, limits: Limits) -> anyhow::Result<()> {
    let position = board::read(file, options.size, side)
        .with_context(|| format!("cannot read '{}'", path_excerpt(&file.to_string_lossy())))?;
    let (mut engine, limits, stop) = (Engine::new(options), super::or_default_time(limits), Stop::new());
    engine.set_position(position);
    let (inbox, unread) = (input::spawn(input::stdin())?, stop.clone());
    output::when_unread(move || unread.raise())?;
    while let Some(best) = engine.choose(&limits, &stop, |_| {})?.best_move() {
        let ends = Path::new(best.from(), (!best.is_removal()).then_some(best.to()));
        send(ends.to_string().to_ascii_uppercase())?;
        engine.game_mut().play(&ends)?;
        if engine.game().position().winner().is_some() || !hear_move(&mut engine, &inbox)? {
            return Ok(());
        }
    }
    Ok(send(CONCESSION)?)
}

/// Plays the other side's next legal move. Returns whether one came.
fn hear_move(engine: &mut Engine, inbox: &Inbox<Heard>) -> anyhow::Result<bool> {
    while let Some((Heard::Move(line, path), _)) = inbox.next()? {
        let played = path
            .and_then(|path| engine.game_mut().play(&path).map_err(|cause| format!("illegal move: {cause}")));
        match played {
            Ok(_) => return Ok(true),
            // Stdout is for moves alone, and a closed stderr is no reason to leave the game.
            Err(reason) => drop(writeln!(io::stderr(), "error in line {line}: {reason}")),
        }
    }
    Ok(false)
}
