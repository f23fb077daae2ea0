//! Seeded random command sequences in every dialect.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::course;
use crate::process::Konane;
use crate::seeded::config;

const FLAGS: [&str; 6] = ["--size", "5x4", "--hash", "1", "--threads", "2"];

/// Commands that are right in some position. Numbers are small or far too large, so that no search is long and
/// no table is huge, and paths stay in the engine's folder.
const NATIVE: &str = "newgame|newgame 4|newgame 10x2|newgame 1|boardsize 5|clear_board|remove a1|play b c3|\
    play w pass|play a3-a1|play B J1|genmove|genmove|genmove b|genmove w|undo|undo|setboard xo.o./5/xo..x x|\
    setboard . o|getboard|showboard|legal|legal w|legal b2|winner|perft 3|hint|analyze|analyze all|solve 1|\
    lastsearch|stop|setdepth 2|setoption Opening any|setoption Opening centre|setoption Style classic|\
    setoption Size 3x6|setoption MultiPV 3|setoption DarkCorner top-left|save game|load game|load game 2|help|\
    known_command x|komi 1|final_score|time_settings 0 1 1|time_settings 1 0 0|time_left b 0 2|time_left w -1 0|\
    state|goto 0|goto 1|goto 3|analyze-live|analyze-live all|resign|resign w time|getrecord|settag Dark x|options|\
    setrecord \"1. a1 b1 *\"|setrecord xo.o. x|getoption Size|setoption Ponder true|time_increment 0.001|\
    time_left b 0.002 0";
const GOGUI: &str = "gogui-interrupt|gogui-analyze_commands|gogui-rules_board|gogui-rules_board_size|\
    gogui-rules_final_result|gogui-rules_side_to_move|gogui-rules_game_id";
const UGI: &str = "ugi|uci|isready|uginewgame|position startpos|position startpos moves a1 a2|moves a1|moves b1|\
    position fen xo.o./5/xo..x x moves a3-c3|position fen startpos moves a1 b1 moves a3 - a1|position fen . o|\
    go depth 2|go nodes 7|go movetime 1|go infinite|go p1time 3 p2time -1 p1inc 1 movestogo 2|go|stop|debug on|\
    query p1turn|query result|query gameover|setoption name MultiPV value 3|setoption name Size value 3x6|\
    setoption name Style value classic|setoption name Opening value centre|setoption name Threads value 1|\
    go ponder movetime 1|ponderhit|go searchmoves a1 c3 depth 1|query legal|query fen";
const COURSE: &str =
    "D4|E5|D5|E4|B5-D5|F5-D5|D7-D5|D3-D5|C4-E4|G4-E4|E2-E4|E6-E4|B4-D4|D2-D4|G5-E5|E7-E5|You won";
const STRAYS: &str = "0|2|-1|99999999999999999999|1e3|b|w|x|a1|z25|a0|a256|a1-|-|pass|all|#|\"|“|name|value|\
    moves|fen|startpos|infinite|depth|xo|26x1|=|?";

fn one_of(list: &'static str) -> impl Strategy<Value = Vec<u8>> {
    select(list.split('|').collect::<Vec<_>>()).prop_map(Vec::from)
}

/// A line from `list`, often with a word replaced or with stray text put in.
fn line(list: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let harmless = |byte: &u8| !b"\n/\\:0123456789".contains(byte);
    let noise = prop_oneof![
        one_of(STRAYS).prop_map(|word| [b" ", &word[..], b" "].concat()),
        any::<char>().prop_map(move |c| c.to_string().bytes().filter(harmless).collect()),
        vec(any::<u8>(), 1..4).prop_map(move |bytes| bytes.into_iter().filter(harmless).collect()),
    ];
    let spliced =
        (one_of(list), any::<Index>(), noise).prop_map(|(line, at, noise): (Vec<u8>, _, Vec<u8>)| {
            let (start, end) = line.split_at(at.index(line.len() + 1));
            [start, &noise, end].concat()
        });
    let reworded = (one_of(list), any::<Index>(), one_of(STRAYS)).prop_map(|(line, at, stray)| {
        let mut words: Vec<_> = line.split(|&byte| byte == b' ').collect();
        let last = words.len() - 1;
        words[at.index(last + 1).max(1).min(last)] = &stray;
        words.join(&b' ')
    });
    prop_oneof![3 => one_of(list), 1 => spliced, 1 => reworded]
}

#[derive(Clone, Debug)]
enum Step {
    Line(Vec<u8>),
    /// One of the moves or clicks that the engine lists.
    Legal(Index),
}

fn steps(lines: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<Step>> {
    vec(prop_oneof![3 => lines.prop_map(Step::Line), 1 => any::<Index>().prop_map(Step::Legal)], 0..80)
}

/// Every command gets exactly one reply under its id, an error changes nothing, and what is listed as legal is.
fn hunt_native(steps: &[Step], list_legal: &str) {
    let mut engine = Konane::start(&FLAGS);
    engine.ok("settime 1");
    let state = |engine: &mut Konane| ["getrecord", list_legal, "getboard"].map(|query| engine.ok(query));
    let mut before = state(&mut engine);
    for (id, step) in steps.iter().enumerate() {
        let line = match (step, before[1].split_terminator(' ').collect::<Vec<_>>()) {
            (Step::Line(line), _) => line.clone(),
            (Step::Legal(_), legal) if legal.is_empty() => b"undo".into(),
            (Step::Legal(index), legal) => format!("play {}", index.get(&legal)).into(),
        };
        // A damaged `solve` may have lost its limit.
        let interrupt = if line.starts_with(b"genmove") { "" } else { "\n# interrupt" };
        engine.send([format!("{id} ").as_bytes(), &line, interrupt.as_bytes()].concat());
        let (reply, after) = (engine.reply(), state(&mut engine));
        assert_eq!(reply[1..].split([' ', '\n']).next().unwrap(), id.to_string(), "{reply}");
        if reply.starts_with('?') {
            assert!(!reply.contains('\n') && reply.contains(": "), "{reply}");
            assert!(matches!(step, Step::Line(_)) || before[1].is_empty(), "{reply}");
            assert_eq!(before, after, "{reply}");
        }
        before = after;
    }
    assert!(engine.finish().is_empty());
}

/// Sends a line, and returns all that it caused.
fn exchange(engine: &mut Konane, line: &[u8]) -> Vec<String> {
    // The error for an unknown command marks the end.
    engine.send([line, b"\nstop\nend-of-exchange"].concat());
    let mut lines = Vec::new();
    while !lines.last().is_some_and(|line: &String| line.ends_with("'end-of-exchange'")) {
        lines.extend(engine.until(""));
    }
    lines.pop();
    lines
}

/// The legal moves, which a search of one ply must agree on.
fn ugi_state(engine: &mut Konane) -> Vec<String> {
    let lines = exchange(engine, b"setoption name MultiPV value 999\ngo depth 1");
    let mut moves: Vec<_> =
        lines.iter().filter_map(|line| line.split(" pv ").nth(1)?.split(' ').next()).collect();
    moves.sort_unstable();
    moves.dedup();
    let listed = exchange(engine, b"query legal").concat();
    let mut listed: Vec<_> = listed.split(' ').skip(1).filter(|&word| word != "none").collect();
    listed.sort_unstable();
    assert_eq!(moves, listed);
    moves.into_iter().map(String::from).collect()
}

fn hunt_ugi(steps: &[Step]) {
    let mut engine = Konane::ugi(&FLAGS);
    let mut before = ugi_state(&mut engine);
    for step in steps {
        let line = match step {
            Step::Line(line) => line.clone(),
            Step::Legal(_) if before.is_empty() => b"position startpos".into(),
            Step::Legal(index) => format!("moves {}", index.get(&before)).into(),
        };
        let (lines, after) = (exchange(&mut engine, &line), ugi_state(&mut engine));
        let errors = lines.iter().filter(|line| line.starts_with("info string error")).count();
        let best: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("bestmove ")).collect();
        assert!(errors <= usize::from(matches!(step, Step::Line(_))) && best.len() <= 1, "{lines:?}");
        if line.starts_with(b"go ") && line.is_ascii() {
            assert_eq!(best.len(), 1, "{lines:?}");
        }
        assert!(
            best.iter()
                .all(|best| before.contains(&best.to_string()) || before.is_empty() && *best == "none")
        );
        if errors + best.len() > 0 {
            assert_eq!(before, after, "{lines:?}");
        }
        before = after;
    }
    assert!(engine.finish().is_empty());
}

proptest! {
    #![proptest_config(config(30))]

    #[test]
    fn native(steps in steps(line(NATIVE))) {
        hunt_native(&steps, "legal");
    }

    #[test]
    fn clicks(steps in steps(prop_oneof![6 => line(NATIVE), 1 => line(GOGUI)])) {
        hunt_native(&steps, "gogui-rules_legal_moves");
    }

    #[test]
    fn ugi(steps in steps(line(UGI))) {
        hunt_ugi(&steps);
    }

    /// Each line gets a move or a complaint at most, and stdout has only moves.
    #[test]
    fn course_moves(lines in vec(line(COURSE), 0..60)) {
        let output = course::run(course::full_board(), "B", lines.join(&b'\n'));
        let (moves, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        prop_assert!(output.status.success(), "{errors}");
        prop_assert!(moves.lines().all(|line| line.parse::<konane::rules::Path>().is_ok()), "{moves}");
        prop_assert!(errors.lines().all(|line| line.starts_with("error in line ")), "{errors}");
        prop_assert!((1..=lines.len() + 1).contains(&(moves.lines().count() + errors.lines().count())));
    }

    /// A board gets one move or one complaint.
    #[test]
    fn course_boards(rows in vec((line("BWBW|BWOW|OOBO"), line("WBWB|WOWB|OOOO")), 1..3)) {
        let board: Vec<_> = rows.into_iter().flat_map(|(even, odd)| [even, odd]).collect();
        let output = course::run(board.join(&b'\n'), "B --size 4x2", "");
        let (code, said) = if output.stdout.is_empty() { (1, &output.stderr) } else { (0, &output.stdout) };
        prop_assert_eq!((output.status.code(), str::from_utf8(said)?.lines().count()), (Some(code), 1));
    }
}
