//! `konane review`, against a solver too plain to be wrong.

use std::collections::HashMap;
use std::fs::File;

use konane::coach::{Coach, Effort, JudgedMove, Review};
use konane::engine::{Engine, Limits, Options, Stop};
use konane::notation::Record;
use konane::rules::{Colour, Game, Move, Opening, Position};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Folder, Run, config, full_board, random_game, scale};

const LIGHTWEIGHT: &str = "--threads 1 --hash 4";

#[derive(Default)]
struct Oracle(HashMap<Position, Colour>);

impl Oracle {
    fn winner(&mut self, position: Position) -> Colour {
        if let Some(&known) = self.0.get(&position) {
            return known;
        }
        let side = position.turn();
        let wins = position.legal_moves().into_iter().any(|first| self.winner(position.after(first)) == side);
        *self.0.entry(position).or_insert(if wins { side } else { !side })
    }
}

fn review(text: &str, flags: &str) -> Run {
    let folder = Folder::new();
    folder.write("games", text);
    folder.run(&format!("review games {LIGHTWEIGHT} {flags}"))
}

fn reviews(records: &[Record], flags: &str) -> Vec<Value> {
    let run = review(&records.iter().map(Record::to_string).collect::<String>(), &format!("--json {flags}"));
    run.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn proven(winner: Colour) -> Value {
    json!({ "winner": winner.to_string(), "dark_win_probability": f64::from(winner == Colour::Dark) })
}

fn assert_is_exact(game: &Game, review: &Value, oracle: &mut Oracle) {
    let (winner, mut losing_ply) = (game.position().winner().unwrap(), None);
    assert_eq!(review["moves"].as_array().unwrap().len(), game.moves().len());
    for (index, (position, played)) in game.history().enumerate() {
        let (side, reached, found) = (position.turn(), position.after(played), &review["moves"][index]);
        let (before, after) = (oracle.winner(*position), oracle.winner(reached));
        let better = found["better"].as_str().map(|text| position.check(&text.parse().unwrap()).unwrap());
        assert_eq!(
            better.map(|better| oracle.winner(position.after(better))),
            (before != after).then_some(side)
        );
        let expected = json!({
            "ply": index + 1, "side": side.to_string(), "move": played.to_string(), "position": reached.to_string(),
            "before": proven(before), "after": proven(after), "better": found["better"], "mistake": before != after,
        });
        expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(found[key], *value, "{key}"));
        losing_ply = (before != after && side != winner).then_some(index + 1).or(losing_ply);
    }
    assert_eq!((&review["winner"], &review["losing_ply"]), (&json!(winner.to_string()), &json!(losing_ply)));
}

#[test]
fn every_verdict_on_a_small_board_is_exact() {
    let game = |seed: u64| {
        let start = match seed % 5 {
            0 => full_board("4"),
            1 => full_board("4").with_opening(Opening::Any),
            2 => full_board("5x4"),
            3 => full_board("3x7").with_opening(Opening::Centre),
            _ => *random_game(full_board("6"), 11, seed).position(),
        };
        Record::new(random_game(start, usize::MAX, seed))
    };
    let records: Vec<_> = (0..30 * u64::from(scale())).map(game).collect();
    let (found, mut oracle) = (reviews(&records, "--time 0"), Oracle::default());
    assert!(found.len() == records.len() && found.iter().any(|review| review["losing_ply"].is_u64()));
    for ((record, review), number) in records.iter().zip(&found).zip(1..) {
        assert_eq!((&review["version"], &review["game"]), (&json!(1), &json!(number)));
        assert_eq!(review["start"], record.game().start().to_string());
        assert_is_exact(record.game(), review, &mut oracle);
    }
}

#[test]
fn a_large_board_gets_chances_early_and_proofs_late() {
    let record = Record::new(random_game(full_board("12"), usize::MAX, 1));
    let review = &reviews(std::slice::from_ref(&record), "--time 2")[0];
    let moves = review["moves"].as_array().unwrap();
    assert!(moves[4]["before"]["winner"].is_null());
    assert_eq!(moves[moves.len() - 1]["before"], proven(record.winner().unwrap()));
    assert!(moves.windows(2).all(|pair| pair[0]["after"] == pair[1]["before"]));
    for ((position, played), found) in record.game().history().zip(moves) {
        let chance = found["before"]["dark_win_probability"].as_f64().unwrap();
        assert_eq!(found["before"]["winner"].is_null(), 0.0 < chance && chance < 1.0);
        let better = found["better"].as_str().map(|text| position.check(&text.parse().unwrap()).unwrap());
        assert!(better != Some(played) && (better.is_some() || found["mistake"] == false));
    }
    let text = self::review(&record.to_string(), "--time 1");
    assert!(text.text().contains('%') && text.text().lines().all(|line| line.len() <= 100), "{}", text.out);
}

#[test]
fn the_book_of_8x8_ranks_tries_and_faults_no_move_for_leaving_it() {
    let game = "a1 a2 c1-a1 b3-b1 c3-c1 a4-a2 c5-c3 a6-a4 e5-c5 e2-c2";
    // With no time the searches end at their first look at the clock, so they are the same on any machine.
    let review = review(game, "--size 8 --time 0 --json").json();
    let moves = review["moves"].as_array().unwrap();
    for found in moves.iter().step_by(2).filter(|found| found["move"] != "c1-a1") {
        assert_eq!(found["before"], proven(Colour::Light));
        let is_try = found["judgement"] == "good-try" || found["judgement"] == "poor-try";
        assert!(is_try && found["practical_chance"].is_f64(), "{found}");
    }
    // Against the book's sure win, this estimate would be a loss of over 5 points.
    let last = &moves[9];
    assert_eq!(last["before"], proven(Colour::Light));
    assert!(last["after"]["winner"].is_null() && last["after"]["dark_win_probability"].as_f64() > Some(0.05));
    assert_eq!(last["judgement"], "good");
}

#[test]
fn a_move_that_seems_to_lose_is_a_mistake_beside_a_win_that_only_the_book_knows() {
    let found = &review("d4 e4 b4-d4 e6-e4", "--size 8 --json").json()["moves"][3];
    assert_eq!([&found["judgement"], &found["better"]], ["mistake", "e2-e4"]);
    assert_eq!(found["text"].as_str().unwrap().matches('%').count(), 1, "{found}");
}

#[test]
fn a_side_that_is_proven_lost_is_still_lost_after_its_move() {
    // Light follows the book to its end, and the solver is given too little to go on.
    let mut light = Engine::new(Options::default());
    light.set_option("Threads", "1").unwrap();
    light.set_position(full_board("8"));
    for ply in 0..24 {
        let best = light.choose(&Limits::default().with_nodes(1000), &Stop::new(), |_| {}).unwrap();
        let first = light.game().position().legal_moves()[0];
        light.game_mut().play(&best.best_move().filter(|_| ply % 2 == 1).unwrap_or(first).into()).unwrap();
    }
    let (record, stop) = (Record::new(light.game().clone()), Stop::new());
    let moves =
        Coach::new(Options::default(), Effort::of_nodes(50), &stop).review(&record, || {}).unwrap().moves;
    let last = moves.iter().step_by(2).take_while(|mv| mv.before.winner().is_some()).count() * 2 - 2;
    assert_eq!([moves[last].after.winner(), moves[last + 1].before.winner()], [Some(Colour::Light); 2]);
    assert!(!moves[last].refutation.is_empty());
    assert_eq!(moves[last + 1].after.winner(), None);
}

#[test]
fn no_opening_move_is_faulted_for_its_mirror_image_or_within_the_noise() {
    for game in ["e5 f5", "e5 d5"] {
        for found in review(game, "--size 8 --json").json()["moves"].as_array().unwrap() {
            assert!(found["better"].is_null() && found["better_try"].is_null(), "{game}: {found}");
        }
    }
}

#[test]
fn the_book_is_asked_after_the_solver_has_given_up() {
    let record = Record::new(random_game(full_board("8"), 24, 1));
    let review =
        Coach::new(Options::default(), Effort::of_nodes(50), &Stop::new()).review(&record, || {}).unwrap();
    assert!(review.moves.iter().filter(|mv| mv.before.winner().is_none()).count() > 2);
    assert_eq!(review.moves[0].before.winner(), Some(Colour::Light));
}

#[test]
#[should_panic = "the caller's fault"]
fn a_panic_during_a_review_leaves_no_thread_waiting() {
    let (record, mut options) = (Record::new(random_game(full_board("8"), 24, 1)), Options::default());
    options.threads = 3;
    _ = Coach::new(options, Effort::of_nodes(50), &Stop::new())
        .review(&record, || panic!("the caller's fault"));
}

#[test]
fn a_review_depends_on_neither_the_machine_nor_the_games_before_it() {
    // The second game is finished, so that its ending is judged while proofs still run.
    for (board, plies) in [("9", 40), ("8", 64)] {
        let [first, game] = [(3, 2), (plies, 3)]
            .map(|(plies, seed)| Record::new(random_game(full_board(board), plies, seed)));
        assert_eq!(game.winner().is_some(), board == "8");
        let folder = Folder::new();
        folder.write("one", game.to_string().as_str());
        folder.write("two", format!("{first}{game}").as_str());
        let alone = folder.run("review one --json --threads 1 --hash 1").json();
        let run = folder.run("review two --json --threads 3 --seed 7");
        let second: Value = serde_json::from_str(run.text().lines().nth(1).unwrap()).unwrap();
        assert_eq!(second["moves"], alone["moves"]);
    }
}

/// The game as [`Position::images`] shows it at `index`.
fn image(game: &Game, index: usize) -> Game {
    let seen = |position: &Position| position.images().nth(index).unwrap();
    let mut image = Game::new(seen(game.start()));
    for (position, played) in game.history() {
        let (from, to) = (seen(position), seen(&position.after(played)));
        image.play(&from.legal_moves().into_iter().find(|&mv| from.after(mv) == to).unwrap().into()).unwrap();
    }
    image
}

#[test]
fn a_game_and_its_mirror_images_get_the_same_judgements() {
    let stop = Stop::new();
    let mut coach = Coach::new(Options::default(), Effort::of_nodes(500), &stop);
    for (seed, size) in (0..u64::from(scale())).flat_map(|seed| [(seed, "8"), (seed, "10")]) {
        let game = random_game(full_board(size), usize::MAX, seed);
        let findings = |review: Review| -> Vec<_> {
            let finding = |mv: &JudgedMove| {
                let images = |mv_there: Move| {
                    assert!(mv.position.legal_moves().contains(&mv_there), "{size} {seed}");
                    mv.position.after(mv_there).images().map(|image| image.to_string()).min()
                };
                let advice = mv.advice().map(images);
                assert_ne!(advice, Some(images(mv.played)), "{size} {seed}");
                (mv.judgement, mv.before.to_string(), mv.after.to_string(), advice, mv.refutation.len())
            };
            review.moves.iter().map(finding).collect()
        };
        let mut all =
            (0..8).map(|index| findings(coach.review(&Record::new(image(&game, index)), || {}).unwrap()));
        let own = all.next().unwrap();
        all.for_each(|found| assert_eq!(found, own, "{size} {seed}"));
    }
}

#[test]
fn a_resignation_or_a_forfeit_says_who_won_and_why() {
    for (termination, deed) in
        [("resignation", "resigned"), ("time", "ran out of time"), ("crash", "forfeited by a crash")]
    {
        let game = format!("[Termination \"{termination}\"] [FEN \"xo.o. x\"] a1-c1 1-0");
        let heading = format!("Game 1: dark against light on 5x1, dark won, as light {deed}\n");
        assert!(review(&game, "").text().starts_with(&heading), "{termination}");
        assert_eq!(review(&game, "--json").json()["summary"], format!("Dark won, as light {deed}."));
    }
}

/// Dark wins by taking both stones, and loses by stopping after one.
const SLIP: &str = "[Dark \"A\\nB\"] [FEN \"xo.o. x\"] a1-c1 d1-b1 0-1";

#[test]
fn the_text_names_the_move_that_lost_and_draws_the_game() {
    let expected = "\
Game 1: A\\nB (dark) against light on 5x1, light won

Ply  Side   Move   Before      After       Better
  1  dark   a1-c1  dark wins   light wins  a1-c1-e1  lost the game
  2  light  d1-b1  light wins  light wins

 dark |
      |
      |
 even |--
      |
      |
light |##
       ^ ply 1
       # proven, * estimated, after every ply

Ply 1, dark:
  a1-c1 lets the win slip. The chain stops too soon, and should go on to e1.
  Light answers d1-b1, and wins with best play. a1-c1-e1 wins: it leaves light
  no move.

The move that lost: dark's a1-c1 at ply 1, where a1-c1-e1 would have won.
";
    assert_eq!(review(SLIP, "").text(), expected);
    assert_eq!(review(SLIP, "--json").json()["dark"], "A\nB");
}

#[test]
fn a_game_that_no_move_lost_says_why() {
    for (moves, conclusion) in [
        ("a1-e1 1-0", "No move lost the game: light never had a win against best play.\n"),
        (
            "0-1",
            "No move lost the game: light won, as dark resigned or forfeited, although dark had a win.\n",
        ),
        ("a1-c1 *", "With best play from here: light wins.\n"),
    ] {
        let game = format!("[FEN \"xo.o. x\"] {moves}");
        assert!(review(&game, "").text().ends_with(conclusion), "{moves}");
        assert!(review(&game, "--json").json()["losing_ply"].is_null());
    }
}

#[test]
fn a_bare_list_comes_through_standard_input() {
    let folder = Folder::new();
    folder.write("moves", "A1 b1\r\n");
    let mut command = folder.command("review - --size 4x3 --json");
    let review = Run::from(command.stdin(File::open(folder.path("moves")).unwrap()).output().unwrap()).json();
    assert_eq!(
        (&review["size"], &review["dark"], &review["moves"][1]["move"]),
        (&json!("4x3"), &json!(null), &json!("b1"))
    );
}

#[test]
fn one_game_can_be_picked_and_a_fault_keeps_the_games_before_it() {
    let games = format!("{SLIP}\n{SLIP}\n[FEN \"xo. x\"] a1-b1");
    assert_eq!(review(&games, "--json --game 2").json()["game"], 2);
    let run = review(&games, "--json");
    run.assert_fails(1, "games: line 3: move 1, a1-b1, is illegal on 3x1");
    assert_eq!(run.out.lines().count(), 2);
    review(SLIP, "--game 2").assert_fails(1, "games ends with game 1");
    review("# nothing", "").assert_fails(1, "games has no game in it");
}

#[test]
fn puzzles_come_from_seeds_and_from_missed_wins() {
    let folder = Folder::new();
    folder.write("games", SLIP);
    assert_eq!(folder.run("puzzle games").text(), "xo.o. x solution a1-c1-e1 grade 1\n");
    assert_eq!(folder.run("puzzle games --grade 2").text(), "");
    let (run, mut oracle) = (folder.run("puzzle --count 20 --seed 5 --grade 2 --json"), Oracle::default());
    for line in run.text().lines() {
        let puzzle: Value = serde_json::from_str(line).unwrap();
        let position: Position = puzzle["fen"].as_str().unwrap().parse().unwrap();
        let mut wins = position.legal_moves();
        wins.retain(|&first| oracle.winner(position.after(first)) == position.turn());
        assert!(wins.len() == 1 && puzzle["solution"] == wins[0].to_string(), "{line}");
    }
    assert_eq!(
        run.text().lines().nth(19),
        folder.run("puzzle --seed 24 --grade 2 --json").text().lines().next()
    );
    folder.run("puzzle --grade 6").assert_fails(2, "'6' is not a grade from 1 to 5");
}

proptest! {
    #![proptest_config(config(30))]

    #[test]
    fn any_game_and_any_name_are_printed_in_good_order(
        (width, height) in (1..=5u8, 1..=4u8),
        (plies, seed) in (0..20usize, any::<u64>()),
        name in "(?s).{0,8}",
    ) {
        let mut record = Record::new(random_game(full_board(&format!("{width}x{height}")), plies, seed));
        record.set_tag("Light", &name).unwrap();
        if seed % 2 == 0 {
            record.concede(Colour::Light);
        }
        let run = review(&record.to_string(), "");
        prop_assert!(run.is_orderly() && run.text().ends_with(".\n"), "{:?}", run);
    }
}
