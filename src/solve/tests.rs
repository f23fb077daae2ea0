use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Advice, Canonicalizer, Estimator, Facts, Guide, ProofTable, Prover, Question};
use crate::engine::{Engine, Limits, Options, Score, Stop};
use crate::eval::scope::Goal;
use crate::eval::weights::Weights;
use crate::eval::{Evaluator, Model};
use crate::parallel::table::{EntryKind, Table, zeroed_words};
use crate::parallel::{Budget, SearchControl, SearchHandle};
use crate::platform::Threads;
use crate::rules::cpu::{Tier, with_cpu};
use crate::rules::grid::{Grid, State};
use crate::rules::testing::{config, play_randomly, positions, sizes, tiers};
use crate::rules::{Colour, Game, Position, Size};

/// Whether the mover loses, by a plain search with a memory.
pub fn loses<const N: usize>(grid: &Grid<N>, state: State<N>, known: &mut HashMap<State<N>, bool>) -> bool {
    if let Some(&result) = known.get(&state) {
        return result;
    }
    let mut children: Vec<_> = grid.moves(state).iter().map(|&mv| grid.play(state, mv)).collect();
    children.sort_by_cached_key(|&child| grid.count_jumps(child));
    let result = children.into_iter().all(|child| !loses(grid, child, known));
    known.insert(state, result);
    result
}

fn threads_and_tiers() -> impl Iterator<Item = (usize, Tier)> {
    [1, 4].into_iter().flat_map(|threads| tiers().map(|tier| (threads, tier)))
}

/// Every position's winner, by trying every move. It knows no shortcut but its memory.
#[derive(Default)]
struct BruteForce(HashMap<String, Colour>);

impl BruteForce {
    /// `None` if the tree is too large for a quick test.
    fn winner(&mut self, position: &Position) -> Option<Colour> {
        let (key, mover) = (position.to_string(), position.turn());
        if let Some(&winner) = self.0.get(&key) {
            return Some(winner);
        }
        (self.0.len() * position.size().area() < 300_000).then_some(())?;
        let mut winner = !mover;
        for legal in position.legal_moves() {
            if winner != mover {
                winner = self.winner(&position.after(legal))?;
            }
        }
        self.0.insert(key, winner);
        Some(winner)
    }

    /// The winner after each legal move.
    fn verdicts(&mut self, position: &Position) -> Option<Vec<Colour>> {
        position.legal_moves().into_iter().map(|legal| self.winner(&position.after(legal))).collect()
    }
}

/// Positions on any board that brute force can settle, with the winner after each legal move.
pub fn settled() -> impl Strategy<Value = (Position, Vec<Colour>)> {
    let small = (3..7usize, 3..6usize).prop_map(|(width, height)| Size::new(width, height).unwrap());
    positions(prop_oneof![small, sizes()]).prop_map(|mut position| {
        loop {
            let moves = position.legal_moves();
            let quick = position.size().area() <= 30 || moves.len() < 7;
            match quick.then(|| BruteForce::default().verdicts(&position)).flatten() {
                Some(verdicts) => return (position, verdicts),
                None => {
                    for _ in 0..1 + position.size().area() / 40 {
                        position =
                            position.legal_moves().last().map_or(position, |&last| position.after(last));
                    }
                }
            }
        }
    })
}

pub fn engine(position: Position, threads: usize) -> Engine {
    let opening = position.opening();
    let mut engine =
        Engine::new(Options { threads, hash: 1, own_book: false, opening, ..Options::default() });
    *engine.game_mut() = Game::new(position);
    engine
}

fn winner_after(position: &Position, verdicts: &[Colour], played: crate::rules::Move) -> Colour {
    verdicts[position.legal_moves().iter().position(|&legal| legal == played).unwrap()]
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn the_solver_agrees_with_brute_force((position, verdicts) in settled()) {
        let mover = position.turn();
        let winner = if verdicts.contains(&mover) { mover } else { !mover };
        for (threads, tier) in threads_and_tiers() {
            let found = engine(position, threads).with_tier(tier).solve(None, &Stop::new()).unwrap();
            prop_assert_eq!(found.winner, Some(winner), "{}", position);
            let after = found.winning_move.map(|winning| winner_after(&position, &verdicts, winning));
            prop_assert_eq!(after, (winner == mover).then_some(mover));
        }
    }

    #[test]
    fn strong_never_forges_a_proof(
        (position, verdicts) in settled(),
        depth in 1..16u8,
        nodes in 1..3000u64,
        lines in 1..4usize,
    ) {
        let deep = Limits::default().with_depth(depth);
        for (threads, limits) in [(1, deep), (3, deep), (1, Limits::default().with_nodes(nodes))] {
            let report = engine(position, threads).analyse(&limits, lines, &Stop::new(), |_| {}).unwrap();
            prop_assert_eq!(report.lines.len(), lines.min(verdicts.len()));
            for line in &report.lines {
                let wins = winner_after(&position, &verdicts, line.moves[0]) == position.turn();
                let forged = matches!((line.score, wins), (Score::Win(_), false) | (Score::Loss(_), true));
                prop_assert!(!forged, "{} {:?}", position, line);
            }
            let gives_up = report.lines.first().is_some_and(|best| matches!(best.score, Score::Loss(_)));
            prop_assert!(!gives_up || !verdicts.contains(&position.turn()), "{}", position);
        }
    }

    #[test]
    fn with_no_limit_strong_proves_every_move((position, verdicts) in settled(), threads in 1..3usize) {
        let report = engine(position, threads).analyse(&Limits::default(), usize::MAX, &Stop::new(), |_| {}).unwrap();
        prop_assert_eq!(report.lines.len(), verdicts.len());
        for line in &report.lines {
            let wins = winner_after(&position, &verdicts, line.moves[0]) == position.turn();
            let proven = matches!((line.score, wins), (Score::Win(_), true) | (Score::Loss(_), false));
            prop_assert!(proven, "{} {:?}", position, line);
        }
        prop_assert!(report.lines.is_sorted_by_key(|line| matches!(line.score, Score::Loss(_))));
    }
}

/// Advises the costliest move, or none, whoever wins.
#[derive(Default)]
struct Misguide(AtomicU64);

impl Guide<1> for Misguide {
    fn least_cost(&self) -> i32 {
        700
    }

    fn advise(&self, question: Question<1>) -> Option<Advice> {
        let is_even = self.0.fetch_add(1, Relaxed).is_multiple_of(2);
        Some(if is_even { Advice::Try(question.moves.len() - 1) } else { Advice::ExpectLoss })
    }
}

#[test]
fn proofs_that_are_shared_look_ahead_and_get_bad_advice_agree_with_brute_force() {
    let (start, mut rng) = (Options::default().start_position(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (grid, mut known) = (start.unpack::<1>().0, HashMap::new());
    let states: Vec<_> =
        (0..12).map(|game| play_randomly(start, 4 + game % 3, &mut rng).unpack::<1>().1).collect();
    let expected: Vec<_> = states.iter().map(|&state| Some(!loses(&grid, state, &mut known))).collect();
    let model = Model::new(Weights::choose(None, start.size(), Goal::Proof), start.size());
    let (canonicalizer, handle) = (&Canonicalizer::new(start.size()), SearchHandle::default());
    for (threads, tier) in threads_and_tiers() {
        let words = zeroed_words(1 << 16);
        let proofs = ProofTable {
            table: Table::new(&words, 0, EntryKind::Proof),
            canonicalizer,
            facts: Facts::none(canonicalizer),
        };
        let control = SearchControl::new(&handle, Instant::now(), Budget::default(), None);
        let guide = &Misguide::default();
        let (found, reached): (Vec<_>, _) = with_cpu!(tier, cpu => {
            let evaluator = &Evaluator::new(cpu, grid.clone(), &model.weights, &model.layout);
            let prover = Prover::new(Estimator { evaluator, guide, proofs }, &control, threads);
            let prove = || states.iter().map(|&state| prover.wins(state)).collect();
            (Threads::start(threads).unwrap().install(prove), prover.reached)
        });
        assert_eq!(found, expected);
        assert_eq!(reached.map(|part| part.into_inner()), [true, threads > 1]);
        assert!(guide.0.load(Relaxed) > 1);
    }
}

#[test]
fn a_search_that_is_cut_anywhere_never_calls_a_won_position_lost() {
    for fen in
        ["....../.....x/x.xo.o/.x.x../x....o/...... x", "........x/.xo.o..../....xo.ox/o....x.x./.o....... x"]
    {
        for (nodes, depth) in (1..400).flat_map(|nodes| [(nodes, None), (nodes, Some(30))]) {
            let limits = Limits { depth, ..Limits::default().with_nodes(nodes) };
            let report = engine(fen.parse().unwrap(), 1).choose(&limits, &Stop::new(), |_| {}).unwrap();
            assert!(!matches!(report.lines[0].score, Score::Loss(_)), "{fen} in {nodes} nodes");
        }
    }
}

#[test]
fn proofs_outlive_the_preparing_of_the_tables() {
    let mut engine = Engine::new(Options { own_book: false, threads: 1, ..Options::default() });
    assert!(engine.solve(None, &Stop::new()).unwrap().nodes > 10_000);
    engine.prepare().unwrap();
    assert!(engine.solve(None, &Stop::new()).unwrap().nodes < 100);
}

#[test]
fn a_proof_that_is_cut_short_claims_nothing() {
    let mut engine = Engine::new(Options { size: "10".parse().unwrap(), ..Options::default() });
    let found = engine.solve(Some(Duration::from_millis(20)), &Stop::new()).unwrap();
    assert_eq!((found.winner, found.winning_move), (None, None));
}
