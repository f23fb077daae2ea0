//! The grammar of UGI. UCI's words for the same things work too.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, peek, recognize, rest, value};
use nom::multi::many1_count;
use nom::sequence::preceded;

use super::go::Go;
use crate::notation::read_setup;
use crate::protocol::inbox::Role;
use crate::protocol::input::{Line, Message};
use crate::protocol::text;
use crate::protocol::words::{self, Parsed, Spec, bad, keyword, phrase, word};
use crate::rules::Position;

#[derive(Clone, Debug)]
pub enum Command {
    Greet(Flavour),
    IsReady,
    SetOption(String, String),
    ClearHash,
    NewGame,
    /// The start, unless it is the full board, and the moves. Those stay text, which takes the least memory.
    Position(Option<Box<Position>>, String),
    Moves(String),
    Go(Box<Go>),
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

#[derive(Clone, Copy, Debug)]
pub enum Query {
    P1Turn,
    GameOver,
    Result,
    Legal,
    Fen,
}

const COMMANDS: &[Spec<Command>] = &[
    Spec("ugi", |i| Ok((i, Command::Greet(Flavour::Ugi)))),
    Spec("uci", |i| Ok((i, Command::Greet(Flavour::Uci)))),
    Spec("isready", |i| Ok((i, Command::IsReady))),
    Spec("setoption name NAME value VALUE", set_option),
    Spec("uginewgame", |i| Ok((i, Command::NewGame))),
    Spec("ucinewgame", |i| Ok((i, Command::NewGame))),
    Spec("position startpos|fen FEN [moves MOVE...]", position),
    Spec("moves MOVE...", |i| opt(phrase).map(|moves| Command::Moves(moves.unwrap_or("").into())).parse(i)),
    Spec("go [LIMIT...]", |i| Go::parse.map(Box::new).map(Command::Go).parse(i)),
    Spec("ponderhit", |i| Ok((i, Command::PonderHit))),
    Spec("query p1turn|gameover|result|legal|fen", query),
    Spec("debug on|off", |i| value(Command::Debug, alt((keyword("on"), keyword("off")))).parse(i)),
    Spec("stop", |i| Ok((i, Command::Stop))),
    Spec("quit", |i| Ok((i, Command::Quit))),
];

/// A command, or the reason why a line is none.
pub struct Request {
    pub line: usize,
    pub command: Result<Command, String>,
}

impl Message for Request {
    fn parse(line: Line) -> Option<Request> {
        let command = match (line.fault, word(&line.text)) {
            (Some(fault), _) => Err(format!("syntax error: {fault}")),
            (None, Ok((arguments, name))) => match words::find(COMMANDS, name) {
                Some(spec) => spec.parse(arguments).map_err(|reason| format!("syntax error: {reason}")),
                None => {
                    Err(format!("unknown command: {}", text::unknown(name, COMMANDS.iter().map(Spec::name))))
                }
            },
            (None, Err(_)) => return None,
        };
        Some(Request { line: line.number, command })
    }

    fn role(&self) -> Role {
        match &self.command {
            Ok(Command::Stop | Command::Quit) => Role::Stop,
            Ok(Command::Go(go)) if go.infinite || go.ponder => Role::Endless,
            _ => Role::Plain,
        }
    }
}

pub fn is_greeting(line: &Line) -> bool {
    alt((keyword("ugi"), keyword("uci"))).parse(&line.text).is_ok()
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
    alt((
        value(Query::P1Turn, keyword("p1turn")),
        value(Query::GameOver, keyword("gameover")),
        value(Query::Result, keyword("result")),
        value(Query::Legal, keyword("legal")),
        value(Query::Fen, keyword("fen")),
    ))
    .map(Command::Query)
    .parse(input)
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
