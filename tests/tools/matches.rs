//! Matches in which this program plays itself.

use std::collections::HashSet;

use konane::engine::{Engine, Limits, Options, Score, Stop};
use konane::notation::Record;
use konane::rules::Position;

use crate::support::Folder;

const LIGHTWEIGHT: &str = "--style classic --threads 1 --hash 1";

fn opening(record: &Record) -> Position {
    *record.game().history().nth(record.tag("OpeningPlies").unwrap().parse().unwrap()).unwrap().0
}

fn openings(flags: &str) -> Vec<Position> {
    let folder = Folder::new();
    folder.run(&format!("match '' '' --depth 1 {LIGHTWEIGHT} {flags}")).text();
    folder.records("match.pgn").iter().map(opening).collect()
}

#[test]
fn the_deeper_search_wins_whole_games_however_many_run_at_once() {
    let play = |concurrency: u8| {
        let (folder, flags) = (Folder::new(), format!("--size 8 --games 20 --concurrency {concurrency}"));
        let report = folder.run(&format!("match depth=5 depth=1 {flags} {LIGHTWEIGHT} --json")).json();
        let games = folder.records("match.pgn");
        assert!(games.iter().all(|game| game.game().position().winner().is_some()));
        let played: usize = games.iter().map(|game| game.game().moves().len() - 10).sum();
        let timed: u64 = (0..2).map(|index| report["engines"][index]["moves"].as_u64().unwrap()).sum();
        assert_eq!((games.len(), timed), (20, played as u64));
        report["pairings"][0].clone()
    };
    let pairing = play(1);
    assert!(pairing["first"] == "depth=5" && pairing["elo"]["low"].as_f64().unwrap() > 0.0, "{pairing}");
    assert_eq!(play(3), pairing);
}

#[test]
fn random_openings_are_paired_different_balanced_and_seeded() {
    let dealt = openings("--games 40 --seed 1");
    assert!(dealt.chunks(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(dealt.iter().collect::<HashSet<_>>().len(), 20);
    let mut options = Options::default();
    (options.threads, options.hash) = (1, 1);
    let mut judge = Engine::new(options);
    for &position in &dealt {
        judge.set_position(position);
        let report = judge.analyse(&Limits::default().with_depth(8), 1, &Stop::new(), |_| {}).unwrap();
        // The dealer's table held other entries, so its own figure may differ a little.
        assert!(matches!(report.lines[0].score, Score::Estimate(-100..=100)), "{position}");
    }
    assert_eq!(openings("--games 10 --seed 1"), dealt[..10]);
    assert_ne!(openings("--games 10 --seed 2"), dealt[..10]);
}

#[test]
fn any_board_and_rule_can_be_played_from_any_stage() {
    for flags in ["--size 1", "--size 2x3 --plies 99", "--size 25", "--size 5x4 --plies 0 --opening centre"] {
        let folder = Folder::new();
        let engines = format!("'clock=600+1 depth=2' nodes=100 {LIGHTWEIGHT} --dark-corner top-left");
        folder.run(&format!("match {engines} --games 2 {flags}")).text();
        let games = folder.records("match.pgn");
        assert_eq!(
            games.iter().map(|game| game.tag("Termination").unwrap()).collect::<Vec<_>>(),
            ["normal"; 2]
        );
    }
}

#[test]
fn an_engine_ponders_only_if_it_is_told_to() {
    let folder = Folder::new();
    let flags = "--size 8 --games 4 --depth 3 --threads 1 --hash 1";
    let log = |engines: &str| {
        let mut command = folder.command(&format!("match {engines} {flags} --out '{engines}.pgn'"));
        String::from_utf8(command.env("RUST_LOG", "debug").output().unwrap().stderr).unwrap()
    };
    let pondered = log("name=a Ponder=true");
    assert!(["> go ponder depth 3", "> ponderhit", "> stop"].iter().all(|sent| pondered.contains(sent)));
    let games = folder.records("name=a Ponder=true.pgn");
    assert_eq!(games.iter().filter(|game| game.tag("Termination") == Some("normal")).count(), 4);
    assert!(!log("name=a name=b").contains("> go ponder"));
}
