//! The fact store, the book, and the proofs and searches that use them.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::solving::Task;
use crate::engine::{Engine, Limits, Options, Report, Score, SearchRequest, Stop};
use crate::eval::scope::Goal;
use crate::eval::weights::Weights;
use crate::eval::{Evaluator, Model};
use crate::parallel::table::{EntryKind, Table};
use crate::parallel::{Budget, SearchControl, SearchHandle};
use crate::platform::Threads;
use crate::rules::cpu::Portable;
use crate::rules::symmetry::Symmetry;
use crate::rules::testing::{config, play_randomly, positions, sizes};
use crate::rules::{Colour, DarkCorner, Opening, Position, Size, Square};
use crate::search::{Forecasts, Handover, SearchContext, StrongGuide};
use crate::solve::tests::{engine, settled};
use crate::solve::{
    Book, BookBuilder, Breadth, Canonicalizer, Estimator, Extent, FactStore, Facts, KnownResults, Observer,
    ProofTable, ResultLine, Solution, Source,
};

/// Keeps what a proof finds, and stops it at a number of nodes.
struct Witness {
    store: FactStore,
    lines: Mutex<Vec<ResultLine>>,
    /// The share that was done after each finished part.
    shares: Mutex<Vec<f64>>,
    most_nodes: u64,
    /// It also stops the proof at this many lines.
    most_lines: usize,
    stop: Stop,
}

impl Witness {
    fn new(size: Size, known: &[ResultLine], most_nodes: u64) -> Witness {
        let mut results = KnownResults::default();
        known.iter().for_each(|line| results.add(line).unwrap());
        let store = results.into_stores(false).unwrap().remove(&size).unwrap_or_else(|| FactStore::new(size));
        let (lines, shares) = Default::default();
        Witness { store, lines, shares, most_nodes, most_lines: usize::MAX, stop: Stop::new() }
    }

    fn task(&self) -> Task<'_> {
        Task { observer: Some(self), ..Task::new(Limits::default(), &self.stop) }
    }

    fn solve(&self, position: Position) -> Solution {
        let mut engine = engine(position, 1);
        engine.set_option("Hash", "32").unwrap();
        engine.prove(self.task()).unwrap()
    }
}

impl Observer for Witness {
    fn store(&self) -> &FactStore {
        &self.store
    }

    fn found(&self, line: &ResultLine) {
        if self.store.add(line, drop).unwrap() {
            self.lines.lock().unwrap().push(line.clone());
        }
    }

    fn poll(&self, nodes: u64, share_done: &dyn Fn() -> Option<f64>) {
        let mut shares = self.shares.lock().unwrap();
        if nodes > 100_000 * shares.len() as u64 {
            shares.extend(share_done());
        }
        if nodes >= self.most_nodes || self.lines.lock().unwrap().len() >= self.most_lines {
            self.stop.raise();
        }
    }
}

fn start(size: &str) -> Position {
    Position::start(size.parse().unwrap(), DarkCorner::BottomLeft, Opening::Standard)
}

fn after(position: Position, moves: &str) -> Position {
    let play =
        |position: Position, text: &str| position.after(position.check(&text.parse().unwrap()).unwrap());
    moves.split_whitespace().fold(position, play)
}

/// The images on the same board. Those of one with an even side include the other colouring.
fn images(position: Position) -> impl Iterator<Item = Position> {
    let (size, sides) = (position.size(), [position.size().width(), position.size().height()]);
    Symmetry::all().filter(move |symmetry| symmetry.apply([0, 0], sides).1 == sides).map(move |symmetry| {
        let moved = |square: Square| {
            let ([file, rank], _) = symmetry.apply([square.file(), square.rank()], sides);
            Some((Square::new(file, rank), position.stone(square)?))
        };
        let stones: Vec<_> = size.squares().filter_map(moved).collect();
        Position::new(size, &stones, position.turn()).unwrap().with_opening(position.opening())
    })
}

fn lost(position: Position) -> ResultLine {
    ResultLine::solved(position, !position.turn(), None, Source::TRUSTED)
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn mirror_images_are_one_fact_and_other_positions_are_not(position in positions(sizes())) {
        prop_assume!(position.stone_count() > 0);
        let store = FactStore::new(position.size());
        prop_assert!(store.add(&lost(position), drop).unwrap());
        for image in images(position) {
            prop_assert_eq!(store.winner(&image), Some(!position.turn()));
            prop_assert!(store.add(&ResultLine::solved(image, image.turn(), None, Source::OWN), drop).is_err());
            prop_assert!(image.legal_moves().iter().all(|&legal| store.winner(&image.after(legal)).is_none()));
        }
    }

    #[test]
    fn a_book_has_its_positions_in_every_image_and_no_others(
        position in positions((1..=8usize, 3..=8usize).prop_map(|(width, height)| Size::new(width, height).unwrap())),
    ) {
        prop_assume!((1..position.size().area() - 1).contains(&position.stone_count()));
        let mut builder = BookBuilder::new(position.size()).unwrap();
        prop_assert!(images(position).all(|image| builder.add_lost(&image)) && builder.positions() == 1);
        let (bytes, canonicalizer) = (builder.bytes(), Canonicalizer::new(position.size()));
        let has = |position: Position| Book::read(&bytes).unwrap().has_lost(&canonicalizer, position.unpack::<1>().1);
        prop_assert!(images(position).all(has));
        prop_assert!(!position.legal_moves().iter().any(|&legal| has(position.after(legal))));
        let odd_sides = position.size().area() % 2 == 1;
        prop_assert!(!odd_sides || !has(position.with_turn(!position.turn())));
    }

    #[test]
    fn the_answers_to_splits_give_the_true_winner_with_no_search((position, verdicts) in settled(), plies in 1..4u32) {
        let mut known = Vec::new();
        let witness = loop {
            let witness = Witness::new(position.size(), &known, u64::MAX);
            let jobs = engine(position, 1).split(&witness.store, plies, Breadth::Needed).unwrap();
            if jobs.is_empty() {
                break witness;
            }
            for job in jobs {
                let found = engine(job, 1).solve(None, &Stop::new()).unwrap();
                known.push(ResultLine::solved(job, found.winner.unwrap(), found.winning_move, Source::TRUSTED));
            }
        };
        let wins = witness.solve(position).winner == Some(position.turn());
        prop_assert_eq!(wins, verdicts.contains(&position.turn()));
    }
}

#[test]
fn the_opening_rule_matters_only_while_a_removal_is_due() {
    let mut position = start("6");
    let store = FactStore::new(position.size());
    for is_shared in [false, false, true] {
        store.add(&lost(position), drop).unwrap();
        assert_eq!(store.winner(&position.with_opening(Opening::Any)).is_some(), is_shared, "{position}");
        position = position.after(position.legal_moves()[0]);
    }
}

#[test]
fn a_resumed_proof_goes_back_to_the_moves_that_it_was_trying() {
    // Moves that no proof would choose stand for those that a lookahead chose with a table that is now gone.
    let (position, mut known) = (after(start("7"), "d4 d3"), Vec::new());
    let tried = |known: &[ResultLine]| {
        let witness = Witness { most_lines: 2, ..Witness::new(position.size(), known, u64::MAX) };
        witness.solve(position);
        witness
            .lines
            .into_inner()
            .unwrap()
            .into_iter()
            .filter(|line| line.trying.is_some())
            .collect::<Vec<_>>()
    };
    // First at the root, and then below it.
    for _ in 0..2 {
        let first = tried(&known).remove(0);
        let other =
            first.position.legal_moves().into_iter().rfind(|&legal| Some(legal) != first.trying).unwrap();
        known.push(ResultLine::trying(first.position, other));
        // Only news is reported, so a proof that tried another move there would say so.
        let again = tried(&known);
        assert!(
            !again.is_empty()
                && again.iter().all(|line| known.iter().all(|old| old.position != line.position))
        );
    }
}

#[test]
fn the_share_that_is_done_grows_and_a_resumed_proof_does_only_the_rest() {
    let whole = Witness::new(start("7").size(), &[], u64::MAX);
    let (nodes, shares) = (whole.solve(start("7")).nodes, whole.shares.into_inner().unwrap());
    assert!(shares[0] < 0.05 && (0.15..0.85).contains(&shares[shares.len() / 2]), "{shares:?}");
    assert!((0.75..=1.0).contains(shares.last().unwrap()), "{shares:?}");

    let most = Witness::new(start("7").size(), &[], nodes * 3 / 4);
    assert_eq!(most.solve(start("7")).winner, None);
    let rest = Witness::new(start("7").size(), &most.lines.into_inner().unwrap(), u64::MAX).solve(start("7"));
    assert!(rest.winner == Some(Colour::Dark) && rest.nodes < nodes * 2 / 3, "{rest:?} after {nodes}");
}

#[test]
fn the_share_that_is_done_stays_when_the_defender_tries_a_move() {
    let root = after(start("8"), "d4 e4 b4-d4");
    let trying = |moves: &str, tried: &str| {
        let position = after(root, moves);
        ResultLine::trying(position, position.check(&tried.parse().unwrap()).unwrap())
    };
    let won = ResultLine::solved(after(root, "e2-e4 g3-e3"), Colour::Light, None, Source::OWN);
    let mut known =
        vec![won, trying("", "e2-e4"), trying("e2-e4 e5-e3", "g2-e2"), trying("e2-e4 c3-e3", "d5-d3")];
    let shares = [None, Some(trying("e2-e4", "e5-e3"))].map(|defence| {
        known.extend(defence);
        let witness = Witness::new(root.size(), &known, 1000);
        witness.solve(root);
        witness.shares.into_inner().unwrap()[0]
    });
    assert!(shares[0] > 0.01 && shares[1] == shares[0], "{shares:?}");
}

#[test]
fn every_position_of_the_small_book_is_proved_again() {
    let mut prover = Engine::new(Options { own_book: false, ..Options::default() });
    let positions: Vec<_> = Book::built_in(start("6").size()).unwrap().lost_positions().collect();
    assert!(positions.len() > 300);
    for position in positions.into_iter().map(|state| start("6").with_state(state)) {
        prover.set_position(position);
        assert_eq!(prover.solve(None, &Stop::new()).unwrap().winner, Some(!position.turn()), "{position}");
    }
}

#[test]
fn the_books_settle_the_start_in_either_colouring_unless_they_are_turned_off() {
    for dark_corner in [DarkCorner::BottomLeft, DarkCorner::TopLeft] {
        for opening in [Opening::Standard, Opening::Centre] {
            let [small, large, without] = [("6", true), ("8", true), ("6", false)].map(|(size, own_book)| {
                let size = size.parse().unwrap();
                let options = Options { size, own_book, dark_corner, opening, ..Options::default() };
                Engine::new(options).solve(None, &Stop::new()).unwrap()
            });
            assert_eq!([small.winner, large.winner, without.winner], [Some(Colour::Light); 3]);
            assert!(
                small.nodes + large.nodes == 0 && without.nodes > 1000,
                "{small:?} {large:?} {without:?}"
            );
        }
    }
}

#[test]
fn the_book_has_the_move_for_a_win_that_is_slow_to_prove() {
    let mut engine = Engine::new(Options { threads: 1, ..Options::default() });
    engine.set_position("oxoxox/xox..o/..oxox/xoxoxo/ox.xox/xoxoxo o".parse().unwrap());
    for limits in [Limits::default().with_nodes(1), Limits::default().with_time(Duration::ZERO)] {
        let report = engine.choose(&limits, &Stop::new(), |_| {}).unwrap();
        assert_eq!((report.lines[0].score, report.nodes), (Score::Win(None), 0));
    }
}

#[test]
fn the_analysis_of_a_solved_start_ranks_the_losses_and_follows_the_book() {
    let [mut engine, mut prover] = [0; 2].map(|_| Engine::new(Options { threads: 1, ..Options::default() }));
    engine.set_position(start("8"));
    let limits = Limits::default().with_nodes(200_000);
    let request = SearchRequest { ranking_nodes: 1000, ..SearchRequest::of_lines(limits, 4) };
    let lines = engine.search(&request, &SearchHandle::default(), |_| {}).unwrap().lines;
    assert!(lines.is_sorted_by(|a, b| a.estimate >= b.estimate) && lines[0].estimate > lines[3].estimate);
    for line in lines {
        assert!(line.score == Score::Loss(None) && line.moves.len() > 8, "{line:?}");
        prover.set_position(line.moves.iter().fold(start("8"), |position, &mv| position.after(mv)));
        assert_eq!(prover.solve(None, &Stop::new()).unwrap().winner, Some(Colour::Light), "{line:?}");
    }
}

/// The book's moves take no search, and the solver, with no book, confirms the position where they end.
#[test]
fn the_8x8_book_keeps_the_win_against_random_defence() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(8);
    let [mut player, mut prover] =
        [true, false].map(|own_book| Engine::new(Options { own_book, threads: 1, ..Options::default() }));
    let mut book_move = |position| {
        player.set_position(position);
        let report = player.choose(&Limits::default().with_nodes(1), &Stop::new(), |_| {}).unwrap();
        ((report.lines[0].score, report.nodes) == (Score::Win(None), 0)).then(|| report.lines[0].moves[0])
    };
    let removals = start("8").legal_moves();
    for opened in removals.iter().cycle().take(32).map(|&removal| start("8").after(removal)) {
        let (mut position, mut book_moves) = (opened, 0);
        while let Some(mv) = book_move(position) {
            position = play_randomly(position.after(mv), 1, &mut rng);
            book_moves += 1;
        }
        assert!(book_moves >= 2, "{position}");
        prover.set_position(position);
        assert_eq!(prover.solve(None, &Stop::new()).unwrap().winner, Some(Colour::Light), "{position}");
    }
}

#[test]
fn only_a_whole_book_of_this_version_is_read() {
    let mut builder = BookBuilder::new(start("3x1").size()).unwrap();
    builder.add_lost(&"..x o".parse().unwrap());
    let bytes = builder.bytes();
    assert_eq!(bytes, b"konanebook\0\0\x01\x03\x01\x01\x01\0\0\0\0\0\0\x80");
    assert!(Book::read(&bytes).is_some() && Book::read(&bytes[..23]).is_none());
    assert!(Book::read(&[&bytes[..12], &[2], &bytes[13..]].concat()).is_none());
}

#[test]
fn a_book_of_release_2_opens_and_its_unproven_position_is_not_lost() {
    let bytes = b"konanebook\x01\0\x01\x03\x01\x01\x04\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\x80";
    let lost: Vec<_> = Book::read(bytes).unwrap().lost_positions().collect();
    assert_eq!(lost, ["x.. o".parse::<Position>().unwrap().unpack::<1>().1]);
}

fn search_with(book: Book, position: Position, nodes: u64) -> Report {
    analyse_with(book, position, nodes, 1)
}

/// What `strong` finds with a book that is not built in.
fn analyse_with(book: Book, position: Position, nodes: u64, lines: usize) -> Report {
    let (size, (grid, root)) = (position.size(), position.unpack::<1>());
    let models = [Goal::Play, Goal::Proof].map(|goal| Model::new(Weights::choose(None, size, goal), size));
    let [play, proof] =
        models.each_ref().map(|model| Evaluator::new(Portable, grid.clone(), &model.weights, &model.layout));
    let (words, handle) = (Vec::from_iter((0..1 << 16).map(|_| AtomicU64::new(0))), SearchHandle::default());
    let context = SearchContext {
        root,
        moves: &grid.sorted_moves(root),
        lines,
        min_depth: 1,
        max_depth: u8::MAX,
        table: Table::new(&words, 0, EntryKind::Search),
        forecasts: &Forecasts::small(),
        threads: &Threads::start(1).unwrap(),
        control: &SearchControl::new(&handle, Instant::now(), Budget::default(), Some(nodes)),
    };
    let canonicalizer = &Canonicalizer::new(size);
    let facts = Facts { book: Some(book), ..Facts::none(canonicalizer) };
    let proofs = ProofTable { table: Table::new(&words, 0, EntryKind::Proof), canonicalizer, facts };
    let guide = &StrongGuide { evaluator: &play, table: context.table, forecasts: context.forecasts };
    Handover {
        context,
        estimator: Estimator { evaluator: &proof, guide, proofs },
        play: &play,
        ranking_nodes: 0,
    }
    .run(&mut |_| {})
}

#[test]
fn a_book_of_one_opening_has_its_answer_in_every_corner_and_claims_no_more() {
    let (corner, mut builder) = (after(start("8"), "a1"), BookBuilder::new(start("8").size()).unwrap());
    builder.add_lost(&after(corner, "a2"));
    let bytes = builder.bytes();
    let score = |position| search_with(Book::read(&bytes).unwrap(), position, 1000).lines[0].score;
    assert!(images(corner).all(|image| score(image) == Score::Win(None)));
    for open in [start("8"), after(start("8"), "d4")] {
        assert!(!matches!(score(open), Score::Win(_) | Score::Loss(_)), "{open}");
    }
}

#[test]
fn an_open_position_avoids_the_moves_that_the_book_refutes() {
    for (refuted, open) in [("a1 a2", ["d4", "e5"]), ("d4 e4", ["a1", "h8"])] {
        let mut builder = BookBuilder::new(start("8").size()).unwrap();
        builder.add_lost(&after(start("8"), refuted));
        let best = search_with(Book::read(&builder.bytes()).unwrap(), start("8"), 1000).best_move().unwrap();
        assert!(open.contains(&best.to_string().as_str()), "{best} after {refuted}");
        let lines = analyse_with(Book::read(&builder.bytes()).unwrap(), start("8"), 1000, 4).lines;
        let is_lost = lines.iter().map(|line| matches!(line.score, Score::Loss(_)));
        assert_eq!(is_lost.collect::<Vec<_>>(), [false, false, true, true], "{refuted}");
    }
}

#[test]
fn a_strategy_spells_out_a_position_with_stored_parts_before_its_equals() {
    let root = after(start("6"), "c3 c4 c1-c3");
    let strategy = |known: &[ResultLine]| -> Vec<_> {
        let (witness, first) =
            (Witness::new(root.size(), known, u64::MAX), known[0].winning.first().copied());
        let found = engine(root, 1).strategy(first, Extent::Lines(2000), witness.task()).unwrap().unwrap();
        found.lines(Source::OWN).filter(|line| !line.is_open()).collect()
    };
    let first = engine(root, 1).solve(None, &Stop::new()).unwrap().winning_move;
    let all = strategy(&[ResultLine::solved(root, Colour::Light, first, Source::OWN)]);
    let lost = |line: &ResultLine| line.position.after(line.winning[0]);
    let next = |position: Position| position.legal_moves().into_iter().map(move |mv| position.after(mv));
    let follows = |line: &ResultLine, later: &ResultLine| {
        next(lost(line)).flat_map(next).any(|after| after == lost(later))
    };
    let answers: Vec<_> = all.iter().filter(|line| follows(&all[0], line)).cloned().collect();
    let parts: Vec<_> =
        all.iter().filter(|line| answers.iter().any(|answer| follows(answer, line))).collect();
    assert!(answers.len() > 2 && parts.len() > answers.len());
    for part in parts {
        let known = [&[all[0].clone(), part.clone()], &answers[..]].concat();
        assert!(follows(&strategy(&known)[1], part), "{part}");
    }
}

#[test]
fn on_a_larger_board_the_winner_plays_from_the_book_at_once_and_the_loser_still_searches() {
    let (root, mut builder) = (start("7"), BookBuilder::new(start("7").size()).unwrap());
    let witness = Witness::new(root.size(), &[], u64::MAX);
    let first = witness.solve(root).winning_move;
    let strategy = engine(root, 1).strategy(first, Extent::Lines(40), witness.task()).unwrap().unwrap();
    let lines: Vec<_> = strategy.lines(Source::OWN).filter(|line| !line.winning.is_empty()).collect();
    assert!(
        lines.len() > 5 && lines.iter().all(|line| builder.add_lost(&line.position.after(line.winning[0])))
    );
    // The position after the first removal is not in a book, and follows from those that are.
    let bytes = builder.bytes();
    for position in lines.iter().flat_map(|line| images(line.position)) {
        let report = search_with(Book::read(&bytes).unwrap(), position, 1);
        assert_eq!((report.lines[0].score, report.nodes), (Score::Win(None), 0), "{position}");
    }
    let defence = search_with(Book::read(&bytes).unwrap(), root.after(first.unwrap()), 100_000);
    assert!(defence.lines[0].score == Score::Loss(None) && defence.nodes >= 100_000, "{defence:?}");
}
