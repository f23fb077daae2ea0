//! Every native command: its form, and what it does. One that fails changes nothing.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{map_opt, not, opt, value, verify};
use nom::multi::many1;
use nom::sequence::preceded;

use super::arguments::{
    content, file, lines, mover, moves, opponent, setting, text, time_limit, wanted, with_position,
};
use super::call::Call;
use super::clocks::Period;
use super::failure::Failure;
use super::session::Native;
use super::{files, gogui, info, json};
use crate::coach::json::{explanation, line};
use crate::coach::{Coach, Concession, Effort, Opponent, Puzzle, plain};
use crate::engine::{Limits, Options, SearchRequest};
use crate::notation::{Diagram, excerpt};
use crate::protocol::limits::{BRIEF_RANKING, UPDATE_INTERVAL, endless, or_default_time};
use crate::protocol::text::{self as reply, joined};
use crate::protocol::words::{self, Spec, keyword, number, phrase, phrase_as, seconds, word, word_as};
use crate::rules::{Colour, IllegalMove, Path, Square};

type Done = Result<(), Failure>;
type Action = fn(&mut Native, &mut Call) -> Done;

static COMMANDS: &[Spec<Action>] = &[
    Spec("newgame [SIZE]", |native, call| native.new_game(call.read(opt(phrase_as))?)),
    Spec("remove [COLOUR] SQUARE", |native, call| {
        let (side, square) = call.read((mover, phrase_as))?;
        native.play(side, &Path::new(square, []))
    }),
    Spec("play [COLOUR] MOVE", |native, call| {
        let (side, path) = call.read((mover, alt((value(None, keyword("pass")), phrase_as.map(Some)))))?;
        native.enter(side, path)
    }),
    Spec("genmove [COLOUR]", |native, call| {
        call.reply(native.generate(call.read(opt(word_as))?, call.stop)?)
    }),
    Spec("undo", |native, _| native.undo()),
    Spec("setboard FEN", |native, call| call.read(phrase_as).map(|position| native.set_board(position))),
    Spec("getboard", |native, call| call.reply(native.position())),
    Spec("showboard", |native, call| call.reply(format!("\n{}", Diagram(native.position())))),
    Spec("legal [SQUARE|COLOUR]", legal),
    Spec("winner", |native, call| {
        call.reply(native.position().winner().map_or("none".into(), |w| w.to_string()))
    }),
    Spec("perft N", |native, call| {
        let count = native.position().perft_until(call.read(number(0..=1000))?, &|| call.stop.is_raised());
        call.reply(count.ok_or(Failure::Stopped)?)
    }),
    Spec("state", |native, call| {
        call.reply(json::state(native.engine.game(), &native.record()?, &native.clocks))
    }),
    Spec("goto PLY", |native, call| native.go_to(call.read(moves)? as usize)),
    Spec("resign [COLOUR] [time]", |native, call| {
        let (side, time) = call.read((opt(preceded(not(keyword("time")), word_as)), opt(keyword("time"))))?;
        let (side, reason) =
            (side.unwrap_or(native.position().turn()), time.map_or("resignation", |_| "time"));
        native.sheet.concede(native.engine.game(), side, reason)
    }),
    Spec("hint [depth N|level N] [fen FEN]", |native, call| {
        let (opponent, position) = call.read(with_position(opt(opponent)))?;
        native.at(position, |native| hint(native, call, opponent))
    }),
    Spec("analyze [N|all] [fen FEN]", |native, call| {
        let (lines, position) = call.read(with_position(lines))?;
        let lines = lines.unwrap_or(native.engine.options().multi_pv);
        native.at(position, |native| {
            let request = SearchRequest::of_lines(or_default_time(native.all_limits()), lines);
            let request = SearchRequest { ranking_nodes: BRIEF_RANKING, ..request };
            call.reply(info::analysis(&native.search(&request, call.stop, |_| {})?))
        })
    }),
    Spec("analyze-live [N|all]", analyse_live),
    Spec("solve [MS] [fen FEN]", |native, call| {
        let (time, position) = call.read(with_position(opt(time_limit)))?;
        native.at(position, |native| {
            let solution = native.engine.solve(time.flatten(), call.stop)?;
            native.last_search = Some(info::proof_summary(&solution, native.position().turn()));
            call.reply(info::solution(&solution))
        })
    }),
    Spec("explain [MOVE]", explain),
    Spec("review [COLOUR] [MS]", |native, call| call.reply(review(native, call, || {})?)),
    Spec("review-live [COLOUR] [MS]", |native, call| {
        let (mut judged, plies) = (0, native.sheet.plies());
        let progress = || {
            judged += 1;
            call.stream(format!("info judged {judged} of {plies}"));
        };
        review(native, call, progress).map(|review| call.stream(review))
    }),
    Spec("puzzle [GRADE]", |native, call| {
        let puzzle = Puzzle::from_seed(native.engine.options(), call.read(opt(word_as))?, call.stop)?;
        native.set_board(puzzle.position);
        call.reply(puzzle.to_json())
    }),
    Spec("attempt MOVE", |native, call| {
        let played = native.position().check(&call.read(phrase_as)?)?;
        let judged = coach(native, call, None).attempt(native.position(), played)?;
        call.reply(line(&explanation(native.ply() + 1, &judged, judged.puzzle_text())))
    }),
    Spec("lastsearch", |native, call| call.reply(native.last_search.as_ref().ok_or(Failure::NoSearch)?)),
    // The inbox has stopped the searches.
    Spec("stop", |_, _| Ok(())),
    Spec("setdepth N", |native, call| {
        call.read(number(0..=255)).map(|depth| native.limits.depth = (depth > 0).then_some(depth))
    }),
    Spec("settime MS", |native, call| call.read(time_limit).map(|time| native.limits.time = time)),
    Spec("setoption NAME VALUE", |native, call| native.set_option(call.read(setting)?)),
    Spec("getoption NAME", |native, call| {
        let option = reply::option(native.engine.options(), call.read(phrase)?).map_err(Failure::Option)?;
        call.reply(words::as_argument(&option.value))
    }),
    Spec("options", |native, call| call.reply(json::options(native.engine.options()))),
    Spec("save FILE", |native, call| {
        files::save(call.read(file)?, &native.record()?, native.engine.options())
    }),
    Spec("load FILE [N] [size WxH] [turn COLOUR]", |native, call| {
        let (path, wanted) = call.read((file, wanted))?;
        call.reply(native.load(files::load(path, wanted, native.engine.options())?))
    }),
    Spec("getrecord", |native, call| call.reply(line(&native.record()?.to_string()))),
    Spec("setrecord TEXT [N] [size WxH] [turn COLOUR]", |native, call| {
        let (content, wanted) = call.read((content, wanted))?;
        call.reply(native.load(files::parse(&content, wanted, native.engine.options())?))
    }),
    Spec("variation MOVE...", |native, call| {
        native.sheet.add_variation(native.engine.game(), &call.read(many1(word_as))?)
    }),
    Spec("variations", |native, call| call.reply(json::variations(&native.record()?))),
    Spec("settag NAME TEXT", |native, call| {
        let (name, value) = call.read((word, text))?;
        native.sheet.set_tag(native.engine.game(), name.into(), value)
    }),
    Spec("help", |_, call| call.reply(joined(COMMANDS.iter().map(|spec| spec.0), "\n"))),
    Spec("quit", |_, _| Ok(())),
    Spec("protocol_version", |_, call| call.reply(2)),
    Spec("name", |_, call| call.reply(env!("CARGO_PKG_NAME"))),
    Spec("version", |_, call| call.reply(env!("CARGO_PKG_VERSION"))),
    Spec("known_command NAME", |_, call| call.reply(words::find(COMMANDS, call.read(word)?).is_some())),
    Spec("list_commands", |_, call| call.reply(joined(COMMANDS.iter().map(Spec::name), "\n"))),
    Spec("boardsize SIZE", |native, call| {
        let size = call.read(phrase_as)?;
        let is_one_number = call.read(phrase)?.bytes().all(|byte| byte.is_ascii_digit());
        native.new_game(Some(if is_one_number { native.meant_by(size) } else { size }))
    }),
    Spec("clear_board", |native, _| native.new_game(None)),
    Spec("komi NUMBER", |_, call| {
        call.read(verify(word, |text: &str| text.parse::<f64>().is_ok())).map(drop)
    }),
    Spec("final_score", |native, call| {
        let (winner, margin) = match concession(native)? {
            Some(Concession { winner, letter, .. }) => (winner, letter),
            None => (native.position().winner().ok_or(Failure::NotOver)?, "1"),
        };
        call.reply(format!("{}+{margin}", if winner == Colour::Dark { 'B' } else { 'W' }))
    }),
    Spec("time_settings MAIN PERIOD MOVES", |native, call| {
        let settings = call.read((seconds, seconds, moves));
        settings.map(|(main, time, moves)| native.clocks.set(main, Period { time, moves }))
    }),
    Spec("time_left COLOUR SECONDS MOVES", |native, call| {
        let reading = call.read((word_as, words::time_left(seconds), moves));
        reading.map(|(side, time, moves)| native.clocks.set_left(side, Period { time, moves }))
    }),
    Spec("time_increment SECONDS", |native, call| {
        call.read(seconds).map(|time| native.clocks.increment = time)
    }),
    Spec("reg_genmove [COLOUR]", |native, call| {
        call.reply(native.next_step(call.read(opt(word_as))?, call.stop)?)
    }),
    Spec("loadsgf FILE [MOVE]", |native, call| {
        let (path, before) = call.read((file, opt(number(1..=u32::MAX.into()))))?;
        call.reply(native.load_up_to(path, before.unwrap_or(usize::MAX) - 1)?)
    }),
    Spec("gogui-setup COLOUR POINT...", set_up),
    Spec("gogui-setup_player COLOUR", |native, call| {
        call.read(word_as).map(|side| native.set_board(native.position().with_turn(side)))
    }),
    Spec("gogui-rules_setup COLOUR POINT...", set_up),
    Spec("gogui-interrupt", |_, _| Ok(())),
    Spec("gogui-analyze_commands", |_, call| call.reply(gogui::ANALYZE_COMMANDS)),
    Spec("gogui-rules_game_id", |_, call| call.reply("Konane")),
    Spec("gogui-rules_board_size", |native, call| call.reply(gogui::longer_side(native.position().size()))),
    Spec("gogui-rules_board", |native, call| call.reply(gogui::board(native.position()))),
    Spec("gogui-rules_board_gfx", |native, call| {
        call.reply(gogui::marks(native.position(), native.selected()))
    }),
    Spec("gogui-rules_side_to_move", |native, call| {
        call.reply(gogui::name(native.position().turn()).to_lowercase())
    }),
    Spec("gogui-rules_legal_moves", |native, call| {
        call.reply(gogui::clickable(native.position(), native.selected()))
    }),
    Spec("gogui-rules_final_result", |native, call| {
        call.reply(gogui::result(native.position(), concession(native)?))
    }),
];

/// Carries out the command in `text`.
pub fn run<'a>(native: &mut Native, text: &'a str, call: &mut Call<'a>) -> Done {
    let (arguments, name) = word(text).map_err(|_| Failure::Syntax("no command follows the id".into()))?;
    let &Spec(form, action) = words::find(COMMANDS, name).ok_or_else(|| unknown(name, text))?;
    (call.form, call.arguments) = (form, arguments);
    if !form.contains(' ') {
        call.read(words::end)?;
    }
    action(native, call)?;
    if form.starts_with("gogui-") {
        native.clicks.get_or_insert_default();
    }
    Ok(())
}

fn unknown(name: &str, line: &str) -> Failure {
    if phrase_as::<Path>(line).is_ok() {
        return Failure::Unknown(format!("'{}' (put play before a move)", excerpt(name)));
    }
    Failure::Unknown(match name.to_ascii_lowercase().as_str() {
        greeting @ ("ugi" | "uci") => format!("{greeting} works only as the first command"),
        _ => reply::unknown(name, COMMANDS.iter().map(Spec::name)),
    })
}

/// The resignation or forfeit that ended the game at the current ply.
fn concession(native: &Native) -> Result<Option<Concession>, Failure> {
    Ok(Concession::of(&native.record()?).filter(|_| native.ply() == native.sheet.plies()))
}

fn legal(native: &mut Native, call: &mut Call) -> Done {
    let position = *native.position();
    // Every square has a digit, and no colour has.
    let moves = if word(call.arguments).is_ok_and(|(_, text)| text.contains(|c: char| c.is_ascii_digit())) {
        let square: Square = call.read(word_as)?;
        position.size().contains(square).then_some(()).ok_or(Failure::OffBoard(square, position.size()))?;
        native.moves_of(square)
    } else {
        call.read(opt(word_as))?.map_or(position, |side| position.with_turn(side)).legal_moves()
    };
    call.reply(joined(moves, " "))
}

fn hint(native: &mut Native, call: &mut Call, opponent: Option<Opponent>) -> Done {
    let (best, reached) = match opponent {
        None => (native.choose(call.stop)?, String::new()),
        Some(opponent) => {
            let (report, fell_short) = opponent.search(&mut native.engine, call.stop)?;
            native.note(&report);
            (report.best_move(), if fell_short { format!(" depth {}", report.depth) } else { String::new() })
        }
    };
    call.reply(best.map_or("resign".into(), |best| format!("{best}{reached}")))
}

/// Streams updates until the next command, and repeats the last if there is no more to find. It heeds none of
/// the limits, which are for the engine's own moves.
fn analyse_live(native: &mut Native, call: &mut Call) -> Done {
    let (position, ply) = (*native.position(), native.ply());
    let request = endless(Limits::default(), call.read(lines)?.unwrap_or(native.engine.options().multi_pv));
    let show = |report: &_| call.stream(info::update(report, &position, ply));
    let report = native.search(&request, call.stop, show)?;
    show(&report);
    while !call.client.inbox.wait_for(|| call.stop.is_raised(), UPDATE_INTERVAL) {
        show(&report);
    }
    Ok(())
}

fn explain(native: &mut Native, call: &mut Call) -> Done {
    let (position, mut coach) = (native.position(), coach(native, call, None));
    let judged = match call.read(opt(phrase_as))? {
        Some(path) => coach.explain(position, position.check(&path)?)?,
        None => coach.hint(position)?.ok_or(IllegalMove::GameOver(!position.turn()))?,
    };
    call.reply(line(&explanation(native.ply() + 1, &judged, judged.text())))
}

fn review(native: &Native, call: &Call, progress: impl FnMut()) -> Result<String, Failure> {
    let (player, time) =
        call.read((opt(map_opt(word, |text| text.parse().ok())), opt(words::milliseconds)))?;
    let record = native.record()?;
    let review = coach(native, call, time.map(Effort::of_time)).review(&record, progress)?;
    Ok(review.to_json(1, &record, player))
}

/// It thinks on an engine of its own, so neither the session's level and limits nor its tables change what it says.
fn coach<'a>(native: &Native, call: &Call<'a>, effort: Option<Effort>) -> Coach<'a> {
    let options = native.engine.options();
    let options = Options { threads: options.threads, ..plain(options.clone()) };
    Coach::new(options, effort.unwrap_or(Effort::usual(native.position().size())), call.stop)
}

fn set_up(native: &mut Native, call: &mut Call) -> Done {
    let stones = call.read(many1((word_as, word_as)))?;
    gogui::position(native.position().size(), &stones).map(|position| native.set_board(position))
}
