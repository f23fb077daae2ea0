//! `konane::engine`.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::time::Duration;

use konane::engine::{
    Clock, Engine, Limits, Line, OptionError, OptionInfo, OptionKind, Options, Report, ResourceError, Score,
    Solution, Stop, Style,
};
use konane::rules::{Colour, DarkCorner, Game, Move, Opening, Position, Size};

use crate::{Outcome, implements};

#[test]
fn traits() {
    implements!(Engine: Sized);
    implements!(Clock, Limits, Score, Style: Copy + Debug + Eq);
    implements!(OptionInfo, OptionKind, Solution: Clone + Debug + Eq);
    implements!(Line, Options, Report: Clone + Debug + PartialEq);
    implements!(Limits, Options, Report, Stop, Style: Clone + Debug + Default);
    implements!(Style: Display);
    implements!(OptionError: Clone + Eq + Error);
    implements!(ResourceError: Error);
}

#[test]
fn signatures() {
    let _: fn(Options) -> Engine = Engine::new;
    let _: fn(&Engine) -> &Options = Engine::options;
    let _: fn(&mut Engine, &str, &str) -> Result<(), OptionError> = Engine::set_option;
    let _: fn(&Engine) -> &Game = Engine::game;
    let _: fn(&mut Engine) -> &mut Game = Engine::game_mut;
    let _: fn(&mut Engine) = Engine::new_game;
    let _: fn(&mut Engine, Position) = Engine::set_position;
    let _: fn(&mut Engine) -> Result<(), ResourceError> = Engine::prepare;
    let _: fn(&mut Engine, &Limits, &Stop, fn(&Report)) -> Result<Report, ResourceError> = Engine::choose;
    let _: fn(&mut Engine, &Limits, usize, &Stop, fn(&Report)) -> Result<Report, ResourceError> =
        Engine::analyse;
    let _: fn(&mut Engine, Option<Duration>, &Stop) -> Result<Solution, ResourceError> = Engine::solve;

    let _: fn(&Options) -> Position = Options::start_position;
    let _: fn(&Options) -> Vec<OptionInfo> = Options::list;
    let _: fn(&mut Options, &str, &str) -> Result<(), OptionError> = Options::set;

    let _: fn(Limits, u8) -> Limits = Limits::with_depth;
    let _: fn(Limits, Duration) -> Limits = Limits::with_time;
    let _: fn(Limits, u64) -> Limits = Limits::with_nodes;
    let _: fn(Limits, Clock) -> Limits = Limits::with_clock;
    let _: fn(Duration, Duration) -> Clock = Clock::new;
    let _: fn(Clock, u32) -> Clock = Clock::with_moves_to_go;

    let _: fn(&Report) -> Option<Move> = Report::best_move;
    let _: fn(&Report) -> u64 = Report::nodes_per_second;

    let _: fn() -> Stop = Stop::new;
    let _: fn(&Stop) = Stop::raise;
    let _: fn(&Stop) -> bool = Stop::is_raised;
}

#[test]
fn fields() {
    let _: fn(Options) -> (Size, Opening, DarkCorner, Style) =
        |o| (o.size, o.opening, o.dark_corner, o.style);
    let _: fn(Options) -> [usize; 3] = |o| [o.threads, o.hash, o.multi_pv];
    let _: fn(Options) -> (bool, u64, Duration) = |o| (o.own_book, o.seed, o.move_overhead);
    let _: fn(OptionInfo) -> (&'static str, String, OptionKind) = |o| (o.name, o.value, o.kind);
    let _: fn(Limits) -> (Option<u8>, Option<Duration>) = |l| (l.depth, l.time);
    let _: fn(Limits) -> (Option<u64>, Option<Clock>) = |l| (l.nodes, l.clock);
    let _: fn(Clock) -> (Duration, Duration, Option<u32>) = |c| (c.remaining, c.increment, c.moves_to_go);
    let _: fn(Line) -> (Score, Option<f64>, Vec<Move>) = |l| (l.score, l.win_probability, l.moves);
    let _: fn(Report) -> (u8, u64, Duration, Vec<Line>) = |r| (r.depth, r.nodes, r.time, r.lines);
    let _: fn(Solution) -> (Option<Colour>, Option<Move>) = |s| (s.winner, s.winning_move);
    let _: fn(Solution) -> (u64, Duration) = |s| (s.nodes, s.time);
}

#[test]
fn variants() {
    let _: [Style; 2] = [Style::Strong, Style::Classic];
    let _: [OptionKind; 2] = [OptionKind::Switch, OptionKind::Text];
    let _: fn(RangeInclusive<u64>) -> OptionKind = OptionKind::Number;
    let _: fn(&'static [&'static str]) -> OptionKind = OptionKind::Choice;
    let _: fn(String) -> OptionError = OptionError::Unknown;
    let _: fn(&'static str, String) -> OptionError = OptionError::BadValue;
    let _: [fn(usize) -> ResourceError; 2] = [ResourceError::Memory, ResourceError::Threads];

    let _: fn(i32) -> Score = Score::Estimate;
    let _: [fn(Option<u32>) -> Score; 2] = [Score::Win, Score::Loss];
    // A user may match it with no wildcard.
    let (Score::Estimate(_) | Score::Win(_) | Score::Loss(_)) = Score::Estimate(0);
}

#[test]
fn progress_may_borrow_and_change_what_the_caller_holds() -> Outcome {
    let (mut engine, mut depths) = (Engine::new(Options::default()), Vec::new());
    engine.set_position("xo.o... x".parse()?);
    let (limits, stop) = (Limits::default().with_depth(3), Stop::new());
    let chosen = engine.choose(&limits, &stop, |report| depths.push(report.depth))?;
    let analysed = engine.analyse(&limits, 2, &stop, |report| depths.push(report.depth))?;
    assert!(depths.len() >= 2 && chosen.best_move() == analysed.best_move());
    assert_eq!(engine.solve(None, &stop)?.winner, Some(Colour::Dark));
    Ok(())
}
