//! The grammar of UGI. UCI's words for the same things work too.

use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, peek, recognize, rest, value, verify};
use nom::multi::many1_count;
use nom::sequence::preceded;

use crate::engine::{Clock, Engine, Limits};
use crate::notation::{excerpt, read_moves, read_setup};
use crate::protocol::inbox::Role;
use crate::protocol::limits::move_limits;
use crate::protocol::line::Line;
use crate::protocol::text::{self, joined};
use crate::protocol::words::{self, Parsed, Spec, Syntax, bad, keyword, number, phrase, word};
use crate::rules::{Colour, Move, Position};

#[derive(Clone, Debug)]
pub enum Command {
    Greet(Flavour),
    IsReady,
    SetOption(String, String),
    ClearHash,
    NewGame,
    /// The start, unless it is the full board, and the moves.
    Position(Option<Box<Position>>, String),
    Moves(String),
    Go(Go),
    PonderHit,
    Query(Query),
    Debug,
    Stop,
    Quit,
}

/// The protocol that the client asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    Ugi,
    Uci,
}

/// Gives the answer to a `query`.
pub type Query = fn(&Position) -> String;
type Grammar = fn(&str) -> Parsed<'_, Command>;

const COMMANDS: &[Spec<Grammar>] = &[
    Spec("ugi", |i| Ok((i, Command::Greet(Flavour::Ugi)))),
    Spec("uci", |i| Ok((i, Command::Greet(Flavour::Uci)))),
    Spec("isready", |i| Ok((i, Command::IsReady))),
    Spec("setoption name NAME value VALUE", set_option),
    Spec("uginewgame", |i| Ok((i, Command::NewGame))),
    Spec("ucinewgame", |i| Ok((i, Command::NewGame))),
    Spec("position startpos|fen FEN [moves MOVE...]", position),
    Spec("moves MOVE...", |i| opt(phrase).map(|moves| Command::Moves(moves.unwrap_or("").into())).parse(i)),
    Spec("go [LIMIT...]", |i| Go::parse.map(Command::Go).parse(i)),
    Spec("ponderhit", |i| Ok((i, Command::PonderHit))),
    Spec("query p1turn|gameover|result|legal|fen", query),
    Spec("debug on|off", |i| value(Command::Debug, alt((keyword("on"), keyword("off")))).parse(i)),
    Spec("stop", |i| Ok((i, Command::Stop))),
    Spec("quit", |i| Ok((i, Command::Quit))),
];

const GO_ARGUMENTS: &str =
    "depth nodes movetime movestogo infinite ponder searchmoves p1time p2time p1inc p2inc";

/// A line's command, or the reason why it is none.
pub fn parse(line: &Line) -> Result<Command, String> {
    if let Some(fault) = &line.fault {
        return Err(format!("syntax error: {fault}"));
    }
    let (arguments, name) = word(&line.text).unwrap_or_default();
    let unknown = || format!("unknown command: {}", text::unknown(name, COMMANDS.iter().map(Spec::name)));
    let &Spec(form, grammar) = words::find(COMMANDS, name).ok_or_else(unknown)?;
    words::parse(grammar, arguments, form).map_err(|reason| format!("syntax error: {reason}"))
}

pub fn role(line: &Line) -> Option<Role> {
    (!line.is_blank()).then(|| match parse(line) {
        Ok(Command::Stop | Command::Quit) => Role::Stop,
        Ok(Command::Go(go)) if go.infinite || go.ponder => Role::Endless,
        _ => Role::Plain,
    })
}

fn set_option(input: &str) -> Parsed<'_, Command> {
    let name = recognize(many1_count(preceded(not(keyword("value")), word))).map(str::trim_start);
    let (input, name) = preceded(keyword("name"), name).parse(input)?;
    let (input, value) = match words::takes_path(name) {
        // GUIs send a path as it is, with no quotes.
        true => opt(preceded(keyword("value"), alt((words::quoted, rest.map(str::trim))))).parse(input)?,
        false => opt(preceded(keyword("value"), alt((words::quoted, phrase)))).parse(input)?,
    };
    if name.replace([' ', '\t', '-', '_'], "").eq_ignore_ascii_case("ClearHash") {
        return Ok((input, Command::ClearHash));
    }
    Ok((input, Command::SetOption(name.into(), value.unwrap_or("").into())))
}

fn position(input: &str) -> Parsed<'_, Command> {
    // cutegames sends `position fen startpos`.
    let (input, setup) = preceded(alt((keyword("fen"), peek(keyword("startpos")))), phrase).parse(input)?;
    let (start, moves) = read_setup(setup).map_err(bad)?;
    Ok((input, Command::Position(start.map(Box::new), moves.into())))
}

fn query(input: &str) -> Parsed<'_, Command> {
    let (input, name) = word(input)?;
    let query: Query = match name.to_ascii_lowercase().as_str() {
        "p1turn" => |position| (position.turn() == Colour::Dark).to_string(),
        "gameover" => |position| position.winner().is_some().to_string(),
        "result" => {
            |position| position.winner().map_or("none", |side| ["p1win", "p2win"][side as usize]).into()
        }
        "legal" => {
            |position| position.winner().map_or(joined(position.legal_moves(), " "), |_| "none".into())
        }
        "fen" => Position::to_string,
        _ => return Err(nom::Err::Error(Syntax::Usage)),
    };
    Ok((input, Command::Query(query)))
}

/// The arguments of `go`.
#[derive(Clone, Debug, Default)]
pub struct Go {
    /// The limits that are the same whoever is to move.
    limits: Limits,
    /// Dark's, then light's.
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
    search_moves: String,
    pub infinite: bool,
    pub ponder: bool,
    /// The first thing that was wrong. The search runs all the same, as the client waits for a move.
    fault: Option<String>,
}

impl Go {
    pub fn parse(mut input: &str) -> Parsed<'_, Go> {
        let mut go = Go::default();
        while let Ok((rest, name)) = word(input) {
            input = match go.set(name, rest) {
                Ok((rest, ())) => rest,
                Err(error) => {
                    go.fault.get_or_insert_with(|| words::explain(error, &format!("go {name} N")));
                    rest
                }
            };
        }
        Ok((input, go))
    }

    pub fn limits(&self, engine: &Engine) -> Limits {
        let mover = engine.game().position().turn();
        let clock = self.times[mover as usize].map(|time| Clock::new(time, self.increments[mover as usize]));
        let mut limits = self.limits;
        limits.clock =
            clock.map(|clock| self.moves_to_go.map_or(clock, |moves| clock.with_moves_to_go(moves)));
        if self.infinite { limits } else { move_limits(limits, engine.options()) }
    }

    /// The legal ones among `searchmoves`, and the first thing that is wrong with the whole command.
    pub fn root_moves(&self, position: &Position) -> (Vec<Move>, Option<String>) {
        let mut fault = self.fault.as_ref().map(|fault| format!("syntax error: {fault}"));
        let checked = read_moves(&self.search_moves).map(|path| {
            let path = path.map_err(|error| format!("syntax error: searchmoves: {error}"))?;
            let illegal = |cause| format!("illegal move: {}: {cause}", excerpt(&path.to_string()));
            position.check(&path).map_err(illegal)
        });
        let moves = checked.filter_map(|legal| legal.map_err(|reason| _ = fault.get_or_insert(reason)).ok());
        (moves.collect(), fault)
    }

    /// Reads the value of the argument `name`.
    fn set<'a>(&mut self, name: &str, input: &'a str) -> Parsed<'a, ()> {
        let time = words::time_left(words::milliseconds);
        let raise = |flag: &mut bool| {
            *flag = true;
            Ok((input, ()))
        };
        match name.to_ascii_lowercase().as_str() {
            "depth" => number(0..=255).map(|depth| self.limits.depth = Some(depth)).parse(input),
            "nodes" => number(0..=u64::MAX.into()).map(|nodes| self.limits.nodes = Some(nodes)).parse(input),
            "movetime" => time.map(|time| self.limits.time = Some(time)).parse(input),
            "p1time" | "btime" => time.map(|time| self.times[0] = Some(time)).parse(input),
            "p2time" | "wtime" => time.map(|time| self.times[1] = Some(time)).parse(input),
            "p1inc" | "binc" => time.map(|time| self.increments[0] = time).parse(input),
            "p2inc" | "winc" => time.map(|time| self.increments[1] = time).parse(input),
            "movestogo" => {
                number(0..=u32::MAX.into()).map(|n: u32| self.moves_to_go = (n > 0).then_some(n)).parse(input)
            }
            "searchmoves" => moves.map(|moves| self.search_moves += moves).parse(input),
            "infinite" => raise(&mut self.infinite),
            "ponder" => raise(&mut self.ponder),
            _ => Err(bad(format!("go has no argument {}", text::unknown(name, GO_ARGUMENTS.split(' '))))),
        }
    }
}

/// The words up to the next argument. Its name ends in three letters, and no part of a move does.
fn moves(input: &str) -> Parsed<'_, &str> {
    let is_move = |text: &str| text.bytes().rev().take_while(u8::is_ascii_alphabetic).count() < 3;
    let (input, moves) = opt(recognize(many1_count(verify(word, is_move)))).parse(input)?;
    Ok((input, moves.ok_or_else(|| bad("no move follows searchmoves"))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_keeps_its_hash_signs() {
        for (arguments, wanted) in [
            ("name weights value my nets/# 2 value.bin", "my nets/# 2 value.bin"),
            ("name Weights value \"a # b\" # why", "a # b"),
            ("name Seed value 2#why", "2"),
        ] {
            let parsed = set_option(arguments);
            assert!(
                matches!(parsed, Ok((_, Command::SetOption(_, value))) if value == wanted),
                "{arguments}"
            );
        }
    }
}
