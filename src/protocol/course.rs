//! The convention of course referees: a board in a file, and then moves in turn, one a line.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path as FilePath;

use anyhow::{Context, Result, ensure};

use super::inbox::{Role, Signals};
use super::limits::move_limits;
use super::line::Line;
use super::session::{Answered, Connection, Dialect, Session};
use super::text::path_excerpt;
use super::words;
use crate::engine::{Engine, Limits, Options};
use crate::files::{SizeLimit, expand_home};
use crate::notation::Records;
use crate::rules::{Colour, Path, Position, Size};

const BOARD_FILE: SizeLimit = SizeLimit { bytes: 1 << 20, name: "1 MiB" };
/// What a player with no move says.
const CONCESSION: &str = "You won";

struct Player {
    engine: Engine,
    limits: Limits,
    /// Hears warnings, and why a line was refused, as the output is for moves alone.
    warn: fn(&str),
}

impl Session {
    /// A course referee's agent for `side`, which is to move on the board in `file`. That must have the `size`,
    /// if one is given. The first answer needs no line, and `warn` hears why a line was refused.
    pub fn course(
        options: Options,
        file: &FilePath,
        size: Option<Size>,
        side: Colour,
        limits: Limits,
        output: impl Fn(String) -> io::Result<()> + Send + Sync + 'static,
        warn: fn(&str),
    ) -> Result<Session> {
        let position = read_board(file, &options, size, side)
            .with_context(|| format!("cannot read '{}'", path_excerpt(&file.to_string_lossy())))?;
        options.weights_warning(position.size()).inspect(|warning| warn(warning));
        let mut player = Player { limits: move_limits(limits, &options), engine: Engine::new(options), warn };
        player.engine.set_position(position);
        let session = Session::new(player, |line| (!line.is_blank()).then_some(Role::Plain), output);
        session.inbox().enqueue(Line::default(), Role::Plain);
        Ok(session)
    }
}

/// Reads one position with `turn` to move. It gives its own size, which must be `size` if that is known.
fn read_board(file: &FilePath, options: &Options, size: Option<Size>, turn: Colour) -> Result<Position> {
    let mut bytes = Vec::new();
    // A referee may give a pipe, whose size is known only once it is read.
    File::open(expand_home(file))?.take(BOARD_FILE.bytes + 1).read_to_end(&mut bytes)?;
    BOARD_FILE.check(bytes.len() as u64)?;
    let mut records = Records::new(&bytes[..])
        .with_likely_size(options.size)
        .with_rules(options.dark_corner, options.opening)
        .holding_one_position(turn);
    let position = *records.next().context("it has no board in it")??.game().position();
    ensure!(records.next().transpose()?.is_none(), "it has more than one board in it");
    let (found, named) = (position.size(), position.turn());
    ensure!(size.is_none_or(|size| size == found), "its board is {found}, but --size is {}", options.size);
    ensure!(named == turn, "it has {named} to move, and not {turn}");
    Ok(position)
}

impl Dialect for Player {
    /// Responds to the other player's line. A blank one stands for the start of the game.
    fn answer(&mut self, line: Line, signals: &Signals, client: &Connection) -> Answered {
        let played = match (line.fault, words::phrase(&line.text)) {
            (Some(fault), _) => Err(fault),
            (None, Ok((_, text))) if text.trim_end_matches(['!', '.']).eq_ignore_ascii_case(CONCESSION) => {
                return Ok(Break(()));
            }
            (None, Ok((_, text))) => {
                text.parse::<Path>().map_err(|error| error.to_string()).and_then(|path| {
                    self.engine
                        .game_mut()
                        .play(&path)
                        .map(drop)
                        .map_err(|cause| format!("illegal move: {cause}"))
                })
            }
            (None, Err(_)) => Ok(()),
        };
        if let Err(reason) = played {
            (self.warn)(&format!("error in line {}: {reason}", line.number));
            return Ok(Continue(()));
        }
        let report = self.engine.choose(&self.limits, &signals.stop, |_| {}).map_err(io::Error::other)?;
        let Some(best) = report.best_move() else {
            (client.send)(CONCESSION.into())?;
            return Ok(Break(()));
        };
        let ends = Path::new(best.from(), (!best.is_removal()).then_some(best.to()));
        (client.send)(ends.to_string().to_ascii_uppercase())?;
        self.engine.game_mut().play(&ends).map_err(io::Error::other)?;
        Ok(if self.engine.game().position().winner().is_some() { Break(()) } else { Continue(()) })
    }
}
