use std::time::{Duration, Instant};

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::{Engine, Limits, Options, Report, Score, SearchHandle, SearchRequest, Stop, Style};
use crate::rules::testing::{config, play_randomly, positions, sizes, tiers};
use crate::rules::{Game, Move, Position, Size};

const WIN: i32 = 1_000_000;

/// The definition of `classic`, with a win worth less for each ply that it takes.
fn minimax(position: &Position, depth: u8, ply: i32) -> i32 {
    let moves = position.legal_moves();
    if depth == 0 && !moves.is_empty() {
        return 100 * (moves.len() as i32 - position.with_turn(!position.turn()).legal_moves().len() as i32);
    }
    moves.iter().map(|&m| -minimax(&position.after(m), depth - 1, ply + 1)).max().unwrap_or(ply - WIN)
}

/// Every move with its minimax score, best first, and in the order of `legal_moves` among equals.
fn ranked(position: &Position, depth: u8) -> Vec<(Move, Score)> {
    let value = |m| (m, -minimax(&position.after(m), depth - 1, 1));
    let mut values: Vec<_> = position.legal_moves().into_iter().map(value).collect();
    values.sort_by_key(|&(_, value)| -value);
    let score = |value: i32| match (WIN - value.abs()) as u32 {
        plies @ ..1000 if value > 0 => Score::Win(Some(plies)),
        plies @ ..1000 => Score::Loss(Some(plies)),
        _ => Score::Estimate(value),
    };
    values.into_iter().map(|(m, value)| (m, score(value))).collect()
}

fn classic(position: Position, threads: usize, seed: u64) -> Engine {
    let mut engine =
        Engine::new(Options { style: Style::Classic, threads, seed, hash: 1, ..Options::default() });
    *engine.game_mut() = Game::new(position);
    engine
}

fn search(engine: &mut Engine, depth: u8, lines: usize) -> Vec<(Move, Score)> {
    let report = engine.analyse(&Limits::default().with_depth(depth), lines, &Stop::new(), |_| {}).unwrap();
    assert_lines_are_legal(engine.game().position(), &report);
    report.lines.iter().map(|line| (line.moves[0], line.score)).collect()
}

fn assert_lines_are_legal(position: &Position, report: &Report) {
    for line in &report.lines {
        let mut game = Game::new(*position);
        line.moves.iter().for_each(|&m| assert_eq!(game.play(&m.into()), Ok(m)));
    }
}

/// The deepest search that plain minimax can check quickly.
fn checkable_depth(position: &Position) -> u8 {
    let affordable = 400_000 / position.size().area() as u64;
    (2..12).take_while(|&depth| position.perft(depth.into()) < affordable).last().unwrap_or(1)
}

fn middlegame() -> Position {
    "oxoxox../xoxox.xo/oxoxox.x/xox..o../o..x..../xoxoxoxo/oxox..o./xoxoxoxo x".parse().unwrap()
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn classic_is_plain_minimax_on_any_threads_and_tier(
        position in positions(prop_oneof![sizes(), (4..7usize, 4..7usize).prop_map(|(w, h)| Size::new(w, h).unwrap())]),
        lines in prop_oneof![Just(1usize), Just(3), Just(usize::MAX)],
    ) {
        let depth = checkable_depth(&position);
        let mut expected = ranked(&position, depth);
        expected.truncate(lines);
        for (threads, tier) in [1, 2, 8].into_iter().flat_map(|threads| tiers().map(|tier| (threads, tier))) {
            let mut engine = classic(position, threads, 0).with_tier(tier);
            prop_assert_eq!(&search(&mut engine, depth, lines), &expected, "{} at depth {}", position, depth);
            // What a deeper search leaves in the table must not show.
            search(&mut engine, depth + 2, 1);
            prop_assert_eq!(&search(&mut engine, depth, lines), &expected);
        }
    }
}

#[test]
fn a_deep_classic_search_is_the_same_on_any_threads() {
    let mut position = middlegame();
    for seed in 0..12 {
        let alone = search(&mut classic(position, 1, seed), 10, 1);
        for threads in [2, 8] {
            assert_eq!(search(&mut classic(position, threads, seed), 10, 1), alone);
        }
        position = position.after(alone[0].0);
    }
}

#[test]
fn seeds_choose_among_the_best_moves_only() {
    let position: Position = "oxoxox/xoxoxo/oxoxox/xoxoxo/oxoxox/xoxoxo x".parse().unwrap();
    let all = ranked(&position, 3);
    let best: Vec<_> = all.iter().copied().filter(|(_, score)| *score == all[0].1).collect();
    let chosen: Vec<_> = (1..30).map(|seed| search(&mut classic(position, 1, seed), 3, 1)[0]).collect();
    assert!(best.len() > 1 && best.len() < all.len());
    assert!(
        chosen.iter().all(|found| best.contains(found)) && best.iter().all(|wanted| chosen.contains(wanted))
    );
}

#[test]
fn a_search_that_is_stopped_at_once_still_has_a_move() {
    let stop = Stop::new();
    stop.raise();
    let report = classic(middlegame(), 2, 0).choose(&Limits::default(), &stop, |_| {}).unwrap();
    assert_eq!((report.depth, report.best_move()), (1, Some(ranked(&middlegame(), 1)[0].0)));
}

#[test]
fn a_node_limit_holds() {
    let limits = Limits::default().with_nodes(50_000);
    let report = classic(middlegame(), 1, 0).choose(&limits, &Stop::new(), |_| {}).unwrap();
    assert!((50_000..51_000).contains(&report.nodes), "{}", report.nodes);
}

fn strong(position: Position) -> Engine {
    let mut engine = Engine::new(Options { threads: 1, own_book: false, ..Options::default() });
    engine.set_position(position);
    engine
}

#[cfg(feature = "train")]
#[test]
fn forecasts_by_a_network_that_knows_nothing_never_make_a_false_proof() {
    use rand::SeedableRng;

    let (file, mut rng) =
        (tempfile::NamedTempFile::new().unwrap(), rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1));
    std::fs::write(&file, crate::eval::testing::random_network().to_bytes().unwrap()).unwrap();
    let mut options = Options { threads: 1, hash: 1, own_book: false, ..Options::default() };
    options.set("Weights", file.path().to_str().unwrap()).unwrap();
    let (start, mut engine, mut ends_seen) = (options.start_position(), Engine::new(options), 0);
    for _ in 0..200 {
        let position = crate::rules::testing::play_randomly(start, 14, &mut rng);
        *engine.game_mut() = Game::new(position);
        for (mv, score) in search(&mut engine, 30, 3) {
            // Only the search tells how soon the game ends.
            if let Score::Win(Some(plies @ ..8)) | Score::Loss(Some(plies @ ..8)) = score {
                let value = -minimax(&position.after(mv), plies as u8, 1);
                assert_eq!(
                    (value.abs() > WIN / 2, value > 0),
                    (true, matches!(score, Score::Win(_))),
                    "{position}"
                );
                ends_seen += 1;
            }
        }
    }
    assert!(ends_seen > 20, "{ends_seen}");
}

#[test]
fn strong_sees_an_end_that_is_just_within_its_depth() {
    for (fen, depth, score) in [
        ("oxoxo./..x.x./.....x/....../....o./x..o.o x", 2, Score::Loss(Some(2))),
        ("oxoxo./..x.x./.....x/.....o/....ox/x..o.. o", 3, Score::Win(Some(3))),
    ] {
        assert_eq!(search(&mut strong(fen.parse().unwrap()), depth, 1)[0].1, score, "{fen}");
    }
}

#[test]
fn a_moved_deadline_replaces_the_time_limit() {
    let (handle, limits) = (SearchHandle::default(), Limits::default().with_time(Duration::ZERO));
    let move_deadline = |report: &Report| {
        if report.depth == 6 {
            handle.set_deadline(Some(Instant::now()))
        }
    };
    for mut engine in [classic(middlegame(), 1, 0), strong(middlegame())] {
        handle.set_deadline(None);
        let request = SearchRequest { use_solver: false, ..SearchRequest::new(limits) };
        assert_eq!(engine.search(&request, &handle, move_deadline).unwrap().depth, 6);
    }
}

#[test]
fn reports_go_on_during_the_solvers_turns() {
    let start = Options::default().start_position();
    let request =
        SearchRequest { report_interval: Some(Duration::ZERO), ..SearchRequest::new(Limits::default()) };
    let mut nodes = vec![0];
    let last =
        strong(start).search(&request, &SearchHandle::default(), |report| nodes.push(report.nodes)).unwrap();
    assert!(matches!(last.lines[0].score, Score::Loss(_)) && last.nodes > 100_000);
    let longest_silence = nodes.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).max().unwrap();
    assert!(longest_silence < 2000, "{longest_silence}");
}

/// Its proof is expected to take over 3 million nodes, and takes a tenth of that.
#[test]
fn a_sure_win_is_proven_though_its_estimate_is_out_of_reach() {
    let fen = "oxoxoxox/..x.xoxo/ox..oxox/x.xo.oxo/o..x.xox/x....oxo/o.o..xox/xoxoxoxo o";
    let limits = Limits::default().with_nodes(1_000_000);
    let report = strong(fen.parse().unwrap()).choose(&limits, &Stop::new(), |_| {}).unwrap();
    assert!(report.lines[0].score == Score::Win(None) && report.nodes < 900_000, "{report:?}");
}

#[test]
fn only_the_chosen_root_moves_are_searched_or_proven() {
    let position: Position = "oxoxox/xox..o/..oxox/xoxoxo/ox.xox/xoxoxo o".parse().unwrap();
    let root_moves = position.legal_moves()[1..3].to_vec();
    for (mut engine, use_solver) in
        [(classic(position, 2, 0), false), (strong(position), false), (strong(position), true)]
    {
        let limits = Limits::default().with_depth(4);
        let request = SearchRequest {
            lines: 9,
            root_moves: root_moves.clone(),
            use_solver,
            ..SearchRequest::new(limits)
        };
        let report = engine.search(&request, &SearchHandle::default(), |_| {}).unwrap();
        let mut searched: Vec<_> = report.lines.iter().map(|line| line.moves[0]).collect();
        searched.sort();
        assert_eq!(searched, root_moves);
        assert!(report.lines.iter().all(|line| matches!(line.score, Score::Estimate(_)) != use_solver));
    }
}

#[test]
fn a_search_among_a_thousand_moves_ends_soon_after_its_limit_or_a_stop() {
    let position: Position = include_str!("../../tests/data/cases/many-moves.fen").parse().unwrap();
    let moves = position.legal_moves().len() as u64;
    for (style, lines) in
        [Style::Classic, Style::Strong].into_iter().flat_map(|style| [(style, 1), (style, usize::MAX)])
    {
        let mut engine = Engine::new(Options { style, threads: 1, hash: 4, ..Options::default() });
        engine.set_position(position);
        // A node's children are scored in one go, and there are a few more of them in some nodes.
        for limit in [5_000, 50_000, 500_000] {
            let report =
                engine.analyse(&Limits::default().with_nodes(limit), lines, &Stop::new(), |_| {}).unwrap();
            assert!(report.nodes < limit + 3 * moves, "{style} {lines}: {} of {limit}", report.nodes);
        }
        let stop = Stop::new();
        stop.raise();
        let report = engine.analyse(&Limits::default(), lines, &stop, |_| {}).unwrap();
        assert!(report.nodes < 3 * moves, "{style} {lines}: {}", report.nodes);
        assert_eq!(report.lines.len(), lines.min(moves as usize));
    }
}

/// Node limits stand for a clock, so the search ends at every point between its turns and the solver's.
#[test]
fn a_search_gives_up_a_deep_result_only_for_a_proof_and_stops_early_only_with_one() {
    let [mut player, mut judge] =
        [1, 16].map(|hash| Engine::new(Options { threads: 1, hash, own_book: false, ..Options::default() }));
    let (mut rng, mut refuted) = (Xoshiro256PlusPlus::seed_from_u64(34), 0);
    let late: Position = include_str!("../../tests/data/cases/shallow-move.fen").parse().unwrap();
    for game in 0..400 {
        let start = Position::start(Size::new(8, 8).unwrap(), Default::default(), Default::default());
        let position = if game % 4 == 0 { late } else { start };
        let position = play_randomly(position, if game % 4 == 0 { 4 } else { 22 } + game % 5, &mut rng);
        let (nodes, mut reports) = (rng.random_range(2000..60_000), Vec::new());
        player.new_game();
        player.set_position(position);
        let limits = Limits::default().with_nodes(nodes);
        let last = player.choose(&limits, &Stop::new(), |report| reports.push(report.clone())).unwrap();
        let Some(line) = last.lines.first().filter(|_| !last.is_certain()) else { continue };
        let is_estimate = matches!(line.score, Score::Estimate(_));
        assert!(!is_estimate || last.nodes >= nodes, "{position} stops after {} of {nodes}", last.nodes);
        for deeper in reports.iter().filter(|report| report.depth > last.depth) {
            judge.set_position(position.after(deeper.lines[0].moves[0]));
            let loses = judge.solve(None, &Stop::new()).unwrap().winner != Some(position.turn());
            assert!(
                is_estimate && loses && last.depth > 1,
                "{position} in {nodes}: {last:?} after {deeper:?}"
            );
        }
        let is_other = |report: &&Report| report.lines[0].moves[0] != line.moves[0];
        refuted +=
            usize::from(reports.windows(2).any(|pair| pair[1].depth < pair[0].depth && is_other(&&pair[0])));
    }
    assert!(refuted > 0);
}
