//! The grammar of the native protocol.

use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, recognize, success, value, verify};
use nom::multi::{many1, many1_count};
use nom::sequence::{preceded, terminated};

use super::clocks::Period;
use super::failure::Failure;
use super::gogui::Query;
use super::scoresheet::Concession;
use crate::coach::Grade;
use crate::notation::{ParseError, excerpt};
use crate::protocol::inbox::Role;
use crate::protocol::input::{Line, Message};
use crate::protocol::text;
use crate::protocol::words::{self, Parsed, Spec, bad, keyword, number, phrase, phrase_as, word, word_as};
use crate::rules::{Colour, Path, Position, Size, Square};

#[derive(Clone, Debug)]
pub enum Command {
    NewGame(Option<Size>),
    /// One number, which GoGui also sends for a rectangle.
    BoardSide(Size),
    Remove(Option<Colour>, Square),
    Play(Option<Colour>, Path),
    Pass(Option<Colour>),
    GenMove(Option<Colour>),
    Undo,
    GoTo(usize),
    Resign(Option<Colour>, Concession),
    SetTag(String, String),
    /// The text of a file, and the number of a game in it.
    SetRecord(String, usize),
    /// How many moves to score.
    AnalyzeLive(Option<usize>),
    SetBoard(Box<Position>),
    Stop,
    SetDepth(Option<u8>),
    SetTime(Option<Duration>),
    TimeSettings(Duration, Period),
    TimeLeft(Colour, Period),
    TimeIncrement(Duration),
    SetOption(String, String),
    Save(String),
    /// A file, and the number of a game in it.
    Load(String, usize),
    /// A file, and how many of its moves to play.
    LoadSgf(String, usize),
    /// Stones by GoGui's names for their squares.
    Setup(Vec<(Colour, Square)>),
    SetupPlayer(Colour),
    Puzzle(Option<Grade>),
    Komi,
    Quit,
    Ask(Question),
}

/// A command that leaves the game alone and replies with text.
#[derive(Clone, Debug)]
pub enum Question {
    Hint,
    /// What `genmove` would reply.
    NextMove(Option<Colour>),
    /// How many moves to score.
    Analyze(Option<usize>),
    Solve(Option<Duration>),
    /// A move, or else the best one.
    Explain(Option<Path>),
    /// The time for each position.
    Review(Option<Duration>),
    LastSearch,
    Perft(u32),
    State,
    GetRecord,
    GetOption(String),
    Options,
    GetBoard,
    ShowBoard,
    Legal(Whose),
    Winner,
    FinalScore,
    /// The reply is always this.
    Constant(&'static str),
    Known(String),
    ListCommands,
    Help,
    GoGui(Query),
}

/// The moves that `legal` lists.
#[derive(Clone, Copy, Debug)]
pub enum Whose {
    Mover,
    Side(Colour),
    Stone(Square),
}

pub const COMMANDS: &[Spec<Command>] = &[
    Spec("newgame [SIZE]", |i| opt(size).map(Command::NewGame).parse(i)),
    Spec("remove [COLOUR] SQUARE", |i| {
        (mover, phrase_as).map(|(side, at)| Command::Remove(side, at)).parse(i)
    }),
    Spec("play [COLOUR] MOVE", play),
    Spec("genmove [COLOUR]", |i| opt(word_as).map(Command::GenMove).parse(i)),
    Spec("undo", |i| Ok((i, Command::Undo))),
    Spec("setboard FEN", |i| phrase_as.map(Box::new).map(Command::SetBoard).parse(i)),
    Spec("getboard", |i| ask(i, Question::GetBoard)),
    Spec("showboard", |i| ask(i, Question::ShowBoard)),
    Spec("legal [SQUARE|COLOUR]", |i| whose.map(Question::Legal).map(Command::Ask).parse(i)),
    Spec("winner", |i| ask(i, Question::Winner)),
    Spec("perft N", |i| number(0..=1000).map(Question::Perft).map(Command::Ask).parse(i)),
    Spec("state", |i| ask(i, Question::State)),
    Spec("goto PLY", |i| number(0..=u32::MAX.into()).map(Command::GoTo).parse(i)),
    Spec("resign [COLOUR] [time]", resign),
    Spec("hint", |i| ask(i, Question::Hint)),
    Spec("analyze [N|all]", |i| lines.map(Question::Analyze).map(Command::Ask).parse(i)),
    Spec("analyze-live [N|all]", |i| lines.map(Command::AnalyzeLive).parse(i)),
    Spec("solve [MS]", |i| {
        opt(time_limit).map(|time| Question::Solve(time.flatten())).map(Command::Ask).parse(i)
    }),
    Spec("explain [MOVE]", |i| opt(phrase_as).map(Question::Explain).map(Command::Ask).parse(i)),
    Spec("review [MS]", |i| opt(words::milliseconds).map(Question::Review).map(Command::Ask).parse(i)),
    Spec("puzzle [GRADE]", |i| opt(word_as).map(Command::Puzzle).parse(i)),
    Spec("lastsearch", |i| ask(i, Question::LastSearch)),
    Spec("stop", |i| Ok((i, Command::Stop))),
    Spec("setdepth N", |i| number(0..=255).map(|n: u8| Command::SetDepth((n > 0).then_some(n))).parse(i)),
    Spec("settime MS", |i| time_limit.map(Command::SetTime).parse(i)),
    Spec("setoption NAME VALUE", set_option),
    Spec("getoption NAME", |i| {
        phrase.map(|name| Question::GetOption(name.into())).map(Command::Ask).parse(i)
    }),
    Spec("options", |i| ask(i, Question::Options)),
    Spec("save FILE", |i| file.map(Command::Save).parse(i)),
    Spec("load FILE [N]", load),
    Spec("getrecord", |i| ask(i, Question::GetRecord)),
    Spec("setrecord TEXT [N]", |i| {
        (text, game_number).map(|(text, game)| Command::SetRecord(text, game)).parse(i)
    }),
    Spec("settag NAME TEXT", |i| {
        (word, text).map(|(name, value)| Command::SetTag(name.into(), value)).parse(i)
    }),
    Spec("help", |i| ask(i, Question::Help)),
    Spec("quit", |i| Ok((i, Command::Quit))),
    Spec("protocol_version", |i| ask(i, Question::Constant("2"))),
    Spec("name", |i| ask(i, Question::Constant(env!("CARGO_PKG_NAME")))),
    Spec("version", |i| ask(i, Question::Constant(env!("CARGO_PKG_VERSION")))),
    Spec("known_command NAME", |i| word.map(|name| Question::Known(name.into())).map(Command::Ask).parse(i)),
    Spec("list_commands", |i| ask(i, Question::ListCommands)),
    Spec("boardsize SIZE", board_size),
    Spec("clear_board", |i| Ok((i, Command::NewGame(None)))),
    Spec("komi NUMBER", komi),
    Spec("final_score", |i| ask(i, Question::FinalScore)),
    Spec("time_settings MAIN PERIOD MOVES", time_settings),
    Spec("time_left COLOUR SECONDS MOVES", time_left),
    Spec("time_increment SECONDS", |i| words::seconds.map(Command::TimeIncrement).parse(i)),
    Spec("reg_genmove [COLOUR]", |i| opt(word_as).map(Question::NextMove).map(Command::Ask).parse(i)),
    Spec("loadsgf FILE [MOVE]", load_sgf),
    Spec("gogui-setup COLOUR POINT...", setup),
    Spec("gogui-setup_player COLOUR", |i| word_as.map(Command::SetupPlayer).parse(i)),
    Spec("gogui-rules_setup COLOUR POINT...", setup),
    Spec("gogui-interrupt", |i| ask(i, Question::GoGui(Query::Interrupt))),
    Spec("gogui-analyze_commands", |i| ask(i, Question::GoGui(Query::AnalyzeCommands))),
    Spec("gogui-rules_game_id", |i| ask(i, Question::GoGui(Query::GameId))),
    Spec("gogui-rules_board_size", |i| ask(i, Question::GoGui(Query::BoardSize))),
    Spec("gogui-rules_board", |i| ask(i, Question::GoGui(Query::Board))),
    Spec("gogui-rules_board_gfx", |i| ask(i, Question::GoGui(Query::Marks))),
    Spec("gogui-rules_side_to_move", |i| ask(i, Question::GoGui(Query::SideToMove))),
    Spec("gogui-rules_legal_moves", |i| ask(i, Question::GoGui(Query::Clickable))),
    Spec("gogui-rules_final_result", |i| ask(i, Question::GoGui(Query::FinalResult))),
];

/// A line that has an effect.
pub enum Request {
    /// GoGui's `# interrupt`, which is a comment and so gets no reply.
    Interrupt,
    Command {
        id: Option<u64>,
        command: Result<Command, Failure>,
    },
}

impl Message for Request {
    fn parse(line: Line) -> Option<Request> {
        if line.is_blank() {
            let comment = line.text.trim().trim_start_matches('#').trim_start();
            return comment.eq_ignore_ascii_case("interrupt").then_some(Request::Interrupt);
        }
        let (text, id) = match number(0..=u64::MAX.into())(&line.text) {
            Ok((text, id)) => (text, Some(id)),
            Err(_) => (line.text.as_str(), None),
        };
        let command = line.fault.map_or_else(|| command(text), |fault| Err(Failure::Syntax(fault)));
        Some(Request::Command { id, command })
    }

    fn role(&self) -> Role {
        match self {
            Request::Interrupt | Request::Command { command: Ok(Command::Stop), .. } => Role::Stop,
            Request::Command { command: Ok(Command::AnalyzeLive(_)), .. } => Role::Live,
            Request::Command { .. } => Role::Plain,
        }
    }
}

fn command(text: &str) -> Result<Command, Failure> {
    let (arguments, name) = word(text).map_err(|_| Failure::Syntax("no command follows the id".into()))?;
    let spec = words::find(COMMANDS, name).ok_or_else(|| unknown(name, text))?;
    let names_size = spec.0.contains("SIZE") && phrase(arguments).is_ok();
    spec.parse(arguments).map_err(if names_size { Failure::Size } else { Failure::Syntax })
}

fn unknown(name: &str, line: &str) -> Failure {
    if phrase_as::<Path>(line).is_ok() {
        return Failure::Unknown(format!("'{}' (put play before a move)", excerpt(name)));
    }
    Failure::Unknown(match name.to_ascii_lowercase().as_str() {
        greeting @ ("ugi" | "uci") => format!("{greeting} works only as the first command"),
        _ => text::unknown(name, COMMANDS.iter().map(Spec::name)),
    })
}

fn ask(input: &str, question: Question) -> Parsed<'_, Command> {
    Ok((input, Command::Ask(question)))
}

fn size(input: &str) -> Parsed<'_, Size> {
    phrase_as(input)
}

fn board_size(input: &str) -> Parsed<'_, Command> {
    let one_number = phrase(input)?.1.bytes().all(|byte| byte.is_ascii_digit());
    size.map(|size| if one_number { Command::BoardSide(size) } else { Command::NewGame(Some(size)) })
        .parse(input)
}

/// The colour before a move, if there is one. Every square has a digit, and no colour has.
fn mover(input: &str) -> Parsed<'_, Option<Colour>> {
    match word(input)? {
        (_, first) if first.contains(|c: char| c.is_ascii_digit()) => Ok((input, None)),
        (rest, first) if word(rest).is_err() && first.parse::<Colour>().is_err() => Ok((input, None)),
        _ => word_as.map(Some).parse(input),
    }
}

fn play(input: &str) -> Parsed<'_, Command> {
    let (input, side) = mover(input)?;
    alt((value(Command::Pass(side), keyword("pass")), phrase_as.map(|path| Command::Play(side, path))))
        .parse(input)
}

fn whose(input: &str) -> Parsed<'_, Whose> {
    let Ok((input, text)) = word(input) else { return Ok((input, Whose::Mover)) };
    let whose: Result<_, ParseError> = match text.contains(|c: char| c.is_ascii_digit()) {
        true => text.parse().map(Whose::Stone),
        false => text.parse().map(Whose::Side),
    };
    Ok((input, whose.map_err(bad)?))
}

fn resign(input: &str) -> Parsed<'_, Command> {
    let side = opt(preceded(not(keyword("time")), word_as));
    let reason = alt((value(Concession::Time, keyword("time")), success(Concession::Resignation)));
    (side, reason).map(|(side, reason)| Command::Resign(side, reason)).parse(input)
}

/// How many moves an analysis scores.
fn lines(input: &str) -> Parsed<'_, Option<usize>> {
    opt(alt((value(usize::MAX, keyword("all")), number(1..=2000)))).parse(input)
}

/// A JSON string, which can carry line breaks, or else the rest of the line.
fn text(input: &str) -> Parsed<'_, String> {
    if !input.trim_start().starts_with('"') {
        return phrase.map(str::to_owned).parse(input);
    }
    let mut values = serde_json::Deserializer::from_str(input.trim_start()).into_iter::<String>();
    let text =
        values.next().transpose().map_err(|error| bad(format!("the text is no JSON string: {error}")))?;
    Ok((&input.trim_start()[values.byte_offset()..], text.unwrap_or_default()))
}

fn game_number(input: &str) -> Parsed<'_, usize> {
    opt(number(1..=u32::MAX.into())).map(|number| number.unwrap_or(1)).parse(input)
}

/// Zero is no limit.
fn time_limit(input: &str) -> Parsed<'_, Option<Duration>> {
    words::milliseconds.map(|time| (!time.is_zero()).then_some(time)).parse(input)
}

fn set_option(input: &str) -> Parsed<'_, Command> {
    // People who know UGI bring its keywords along.
    let (input, name) =
        alt((preceded(keyword("name"), terminated(word, keyword("value"))), word)).parse(input)?;
    let (input, value) = match words::takes_path(name) {
        true => alt((words::quoted, spaced_path)).parse(input)?,
        false => alt((words::quoted, phrase)).parse(input)?,
    };
    Ok((input, Command::SetOption(name.to_owned(), value.to_owned())))
}

/// A path that is the last argument needs no quotes. It runs up to a `#` that stands alone.
fn spaced_path(input: &str) -> Parsed<'_, &str> {
    recognize(many1_count(words::path)).map(str::trim_start).parse(input)
}

fn file(input: &str) -> Parsed<'_, String> {
    let (input, path) = verify(words::path, |path: &str| !path.is_empty()).parse(input)?;
    match word(input) {
        Ok((_, next)) if !next.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err(bad("a path with spaces goes in double quotes"))
        }
        _ => Ok((input, path.to_owned())),
    }
}

fn load(input: &str) -> Parsed<'_, Command> {
    (file, game_number).map(|(path, game)| Command::Load(path, game)).parse(input)
}

fn load_sgf(input: &str) -> Parsed<'_, Command> {
    (file, opt(number(1..=u32::MAX.into())))
        .map(|(path, before)| Command::LoadSgf(path, before.unwrap_or(usize::MAX) - 1))
        .parse(input)
}

fn setup(input: &str) -> Parsed<'_, Command> {
    many1((word_as, word_as)).map(Command::Setup).parse(input)
}

fn komi(input: &str) -> Parsed<'_, Command> {
    value(Command::Komi, verify(word, |text: &str| text.parse::<f64>().is_ok())).parse(input)
}

fn moves(input: &str) -> Parsed<'_, u32> {
    number(0..=u32::MAX.into())(input)
}

fn time_settings(input: &str) -> Parsed<'_, Command> {
    let (input, (main, time, moves)) = (words::seconds, words::seconds, moves).parse(input)?;
    Ok((input, Command::TimeSettings(main, Period { time, moves })))
}

fn time_left(input: &str) -> Parsed<'_, Command> {
    let (input, (side, time, moves)) = (word_as, words::time_left(words::seconds), moves).parse(input)?;
    Ok((input, Command::TimeLeft(side, Period { time, moves })))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_keeps_its_hash_signs() {
        for (line, wanted) in [
            (r"setoption weights C:\my nets\#2.bin # why", r"C:\my nets\#2.bin"),
            ("setoption Weights \"a # b\"# why", "a # b"),
            ("setoption Seed 2#why", "2"),
        ] {
            assert!(matches!(command(line), Ok(Command::SetOption(_, value)) if value == wanted), "{line}");
        }
    }
}
