//! The convention of course referees: a board in a file, and then moves in turn on stdout and stdin.

use std::fs::File;
use std::io::{self, Read, Write};

use anyhow::{Context, bail, ensure};
use konane::engine::{Engine, Limits, Options, Stop};
use konane::notation::Lines;
use konane::rules::{Colour, Path, Position, Size, Square};

use super::inbox::{Inbox, Role};
use super::input::{self, Line, Message};
use super::output::{self, send};
use super::text::path_excerpt;
use super::words;

const MOST_BYTES: u64 = 1 << 20;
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
    let position = read_board(file, options.size, side)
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

/// Reads rows of `B`, `W` and `O`, the top rank first.
fn read_board(file: &std::path::Path, size: Size, turn: Colour) -> anyhow::Result<Position> {
    let mut bytes = Vec::new();
    File::open(file)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "it is larger than the limit of 1 MiB");
    let (mut ranks, mut stones) = ((0..size.height()).rev(), Vec::new());
    for line in Lines::new(&bytes[..]) {
        let Line { number, text, fault } = input::line(line)?;
        if let Some(fault) = fault {
            bail!(fault);
        }
        let Ok((_, row)) = words::phrase(&text) else { continue };
        let row: Vec<_> = row
            .chars()
            .filter(|c| !c.is_whitespace())
            .map(stone)
            .collect::<Result<_, _>>()
            .with_context(|| format!("line {number}"))?;
        ensure!(
            row.len() == usize::from(size.width()),
            "line {number} has {} squares, but the board is {size} (see --size)",
            row.len()
        );
        let rank =
            ranks.next().with_context(|| format!("line {number} is a row too many for the {size} board"))?;
        stones.extend((0..).zip(row).filter_map(|(file, stone)| Some((Square::new(file, rank), stone?))));
    }
    ensure!(
        ranks.len() == 0,
        "it has {} rows, but the board is {size}",
        usize::from(size.height()) - ranks.len()
    );
    Ok(Position::new(size, &stones, turn)?)
}

fn stone(letter: char) -> anyhow::Result<Option<Colour>> {
    match letter.to_ascii_uppercase() {
        'B' => Ok(Some(Colour::Dark)),
        'W' => Ok(Some(Colour::Light)),
        'O' | '0' | '.' => Ok(None),
        _ => bail!("'{}' is not B, W or O", letter.escape_debug()),
    }
}
