//! The arguments of `go`.

use std::time::Duration;

use nom::Parser;
use nom::combinator::{opt, recognize, verify};
use nom::multi::many1_count;

use crate::engine::{Clock, Engine, Limits};
use crate::notation::{excerpt, read_moves};
use crate::protocol::text;
use crate::protocol::words::{self, Parsed, bad, number, word};
use crate::rules::{Move, Position};

const NAMES: &str = "depth nodes movetime movestogo infinite ponder searchmoves p1time p2time p1inc p2inc";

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
        if self.infinite { limits } else { crate::protocol::move_limits(limits, engine.options()) }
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
            _ => Err(bad(format!("go has no argument {}", text::unknown(name, NAMES.split(' '))))),
        }
    }
}

/// The words up to the next argument. Its name ends in three letters, and no part of a move does.
fn moves(input: &str) -> Parsed<'_, &str> {
    let is_move = |text: &str| text.bytes().rev().take_while(u8::is_ascii_alphabetic).count() < 3;
    let (input, moves) = opt(recognize(many1_count(verify(word, is_move)))).parse(input)?;
    Ok((input, moves.ok_or_else(|| bad("no move follows searchmoves"))?))
}
