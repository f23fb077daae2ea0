//! Reports from game files, against worked values.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Folder, config};

pub fn game(dark: &str, light: &str, dark_wins: bool, tags: &str) -> String {
    let result = if dark_wins { "1-0" } else { "0-1" };
    format!("[Dark \"{dark}\"] [Light \"{light}\"] [Size \"6\"] {tags}\n{result}\n")
}

/// The games of the pairs that `a` lost, split and won against `b`.
fn pairs(counts: [usize; 3]) -> String {
    let pair = |points: usize| game("a", "b", points > 0, "") + &game("b", "a", points < 2, "");
    (0..3).map(|points| pair(points).repeat(counts[points])).collect()
}

pub fn report(games: &str, flags: &str) -> Value {
    let folder = Folder::new();
    folder.write("games", games);
    folder.run(&format!("match --report games --json {flags}")).json()
}

#[track_caller]
pub fn assert_near(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() < 1e-3, "{found} is not {wanted}");
}

/// The values come from a numerical search for the constrained maximum, with a Lagrange multiplier. For
/// comparison, the normal approximation gives the second row 19.69 to 50.16, and an LLR of 5.03.
#[test]
fn elo_and_the_likelihood_ratio_match_worked_values() {
    for (counts, bounds, [value, low, high], llr, verdict) in [
        ([20, 50, 30], "0,10", [34.860, -13.375, 83.538], 0.4940, None),
        ([200, 500, 300], "0,10", [34.860, 19.647, 50.119], 4.9404, Some("H1")),
        ([120, 260, 100], "0,20", [-14.485, -35.578, 6.566], -4.2238, Some("H0")),
        ([3, 4, 13], "-5,5", [190.849, 45.896, 353.115], 0.3598, None),
        ([0, 10, 0], "0,10", [0.0, -61.345, 61.345], -0.2920, None),
        ([0, 7, 3], "0,50", [107.538, 5.559, 244.396], 1.3359, None),
    ] {
        let report = report(&pairs(counts), &format!("--sprt {bounds}"));
        assert_eq!(report["pairings"][0]["pairs"], json!(counts));
        for (key, wanted) in [("value", value), ("low", low), ("high", high)] {
            assert_near(&report["pairings"][0]["elo"][key], wanted);
        }
        assert_near(&report["engines"][1]["elo"]["low"], -high);
        assert_near(&report["sprt"]["llr"], llr);
        assert_eq!(report["sprt"]["verdict"], json!(verdict));
    }
}

#[test]
fn a_clean_sweep_has_a_lower_bound_and_the_risks_set_the_tests_bounds() {
    let report = report(&pairs([0, 0, 10]), "--sprt 0,10 --alpha 0.01 --beta 0.2");
    let elo = &report["pairings"][0]["elo"];
    // Ten won pairs have the likelihood s^10 at score s, so the bound is at s = exp(-1.9207 / 10) = 0.82525.
    assert_near(&elo["low"], 269.663);
    assert!(elo["value"].is_null() && elo["high"].is_null());
    assert_near(&report["sprt"]["lower"], (0.2f64 / 0.99).ln());
    assert_near(&report["sprt"]["upper"], 80f64.ln());
}

#[test]
fn games_are_paired_by_match_and_round_in_any_order() {
    let tags = |id, round, leg| format!("[Match \"{id}\"] [Round \"{round}\"] [Leg \"{leg}\"]");
    let games = [
        game("b", "a", false, &tags("x", 1, 2)),
        game("a", "b", false, &tags("y", 1, 1)),
        game("a", "b", false, &tags("x", 2, 1)),
        game("a", "b", true, &tags("x", 1, 1)),
        game("b", "a", true, &tags("y", 1, 2)),
        game("a", "a", true, ""),
        "[Size \"6\"] c3 *".into(),
    ];
    let report = report(&games.concat(), "");
    let pairing = &report["pairings"][0];
    assert_eq!((&pairing["first"], &pairing["pairs"]), (&json!("a"), &json!([1, 0, 1])));
    assert_eq!(["games", "unpaired_games", "skipped_games"].map(|key| &report[key]), [5, 1, 2]);
}

#[test]
fn the_moves_in_a_runners_fen_tag_are_the_opening() {
    let [corner, centre] = ["a1 a2", "d4 d5"].map(|moves| format!("[FEN \"startpos moves {moves}\"]"));
    let games = [
        game("a", "b", true, &corner),
        game("b", "a", true, &centre),
        game("a", "b", false, &centre),
        game("b", "a", false, &corner),
    ];
    for (count, pairs) in [(2, [0, 0, 0]), (4, [1, 0, 1])] {
        let report = report(&games[..count].concat(), "");
        assert_eq!((&report["pairings"][0]["pairs"], &report["repeated_pairs"]), (&json!(pairs), &json!(0)));
    }
}

#[test]
fn files_add_up_to_one_table() {
    let folder = Folder::new();
    let timed = "[DarkTimes \"1 2 9\"] [LightTimes \"0.25 0.75\"] [Termination \"time\"]";
    folder.write("one", pairs([1, 2, 1]));
    folder.write("two", pairs([0, 0, 2]) + &game("b", "c\\n\\u{1b}", false, timed));
    let expected = "\
#  Engine     Won  Lost   Score                  Elo (95%)  Mean ms  Median ms  Forfeits
1  c\\n\\u{1b}    1     0  100.0%                          -     0.50       0.50  0
2  a            8     4   66.7%  +120.4 (-113.9 to +383.0)        -          -  0
3  b            4     9   30.8%  -120.4 (-383.0 to +113.9)     4.00       2.00  1 time

#  Engine       1    2    3
1  c\\n\\u{1b}    .    .  1-0
2  a            .    .  8-4
3  b          0-1  4-8    .

Engine                  Rating (95%)  Longest ms  Overruns
c\\n\\u{1b}  +133.0 (-284.3 to +550.3)        0.75         0
a            -6.0 (-245.0 to +233.0)           -         0
b           -127.0 (-352.0 to +98.0)        9.00         1

a against b: Elo +120.4 (-113.9 to +383.0), pairs 3 won, 2 split, 1 lost
b against c\\n\\u{1b}: Elo -, pairs 0 won, 0 split, 0 lost
Games: 13, of which dark won 8
Games left out of Elo for want of their return game: 1
Pairs that repeat an opening, which makes the intervals too narrow: 5
";
    assert_eq!(folder.run("match --report one two").text(), expected);
    folder.run("match --report one two --sprt 0,5").assert_fails(1, "these games have 3");
    folder.run("match --report one three").assert_fails(1, "cannot read three");
    folder.run("match --report -").assert_fails(1, "no finished game");
}

#[test]
fn the_game_files_of_earlier_releases_report_as_they_did() {
    let folder = Folder::new();
    let second = include_str!("../data/release-2.pgn");
    // The first release wrote neither versions nor the set of openings.
    let is_older = |line: &&str| !line.contains("Version \"") && !line.starts_with("[OpeningSet");
    for games in [second.into(), second.lines().filter(is_older).collect::<Vec<_>>().join("\n")] {
        folder.write("games", games);
        assert_eq!(folder.run("match --report games").text(), include_str!("../data/release-2.report"));
    }
    folder.write("more", second.replace("\"shallow", "\"low").replace("\"stubborn", "\"stiff"));
    let five = folder.run("match --report games more");
    for figures in ["Median ms", "Longest ms", "low against stiff: Elo +inf (-306.1 to +inf)"] {
        assert!(five.text().contains(figures), "{five:?}");
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn the_interval_holds_the_estimate_whatever_the_tags_say(
        counts in [1..30usize, 0..30usize, 1..30usize],
        tag in "DarkTimes|OpeningPlies|Termination|Round",
        value in "([-.0-9e ]{0,5}|NaN|inf|9{25}| ){0,5}",
    ) {
        let games = pairs(counts).replace("[Size", &format!("[{tag} \"{value}\"] [Size"));
        let report = report(&games, "");
        let [low, value, high] = ["low", "value", "high"].map(|key| report["pairings"][0]["elo"][key].as_f64().unwrap());
        prop_assert!(low < value && value < high);
        prop_assert_eq!(value.partial_cmp(&0.0), counts[2].partial_cmp(&counts[0]));
    }
}
