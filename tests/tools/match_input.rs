//! What a match is given, and what it sends to its engines.

use proptest::prelude::*;

use crate::stand_in::{duel, stage};
use crate::support::{Run, config, windows_forms};

#[test]
fn each_engine_gets_its_own_options_and_limits_and_a_full_fen() {
    let folder = stage();
    let settings = r#"CLOCK=60+500ms nodes=9 hash=2 "play-style=very bold" Book=x"#;
    let run = folder.run(&duel(settings, "", "--games 2 --hash 8 --threads 1 --movetime 2s --depth 3"));
    assert!(
        run.text().contains("a against b") && run.err.contains(r"a says: no such book\u{202e}"),
        "{run:?}"
    );
    assert!(run.err.contains("warning: a gets several limits"), "{run:?}");
    let session = |log: &str| folder.read(log).rsplit("start\n").next().unwrap().replace('\n', "; ");
    assert_eq!(
        session("a.log"),
        "ugi; setoption name Hash value 8; setoption name Hash value 2; \
         setoption name Play Style value very bold; setoption name Book value x; isready; \
         uginewgame; isready; position fen xo. x; isready; go p1time 60000 p2time 60000 p1inc 500 p2inc 500 nodes 9; \
         uginewgame; isready; quit; "
    );
    assert_eq!(
        session("b.log"),
        "ugi; setoption name Hash value 8; isready; uginewgame; isready; \
         uginewgame; isready; position fen xo. x; isready; go movetime 2000 depth 3; quit; "
    );
    assert_eq!(folder.records("match.pgn")[0].tag("DarkLimit"), Some("clock 60+0.5 nodes 9"));
}

#[test]
fn weights_that_do_not_serve_the_board_are_mentioned() {
    let folder = stage();
    folder.write("w", include_bytes!("../data/format-1.weights"));
    let warning = "warning: the weights 'w' serve 5x5, so 4x4 gets the built-in ones";
    let run =
        |size| folder.run(&format!("match 'name=a Weights=w' '' --size {size} --games 2 --depth 1 --hash 1"));
    assert!(run(4).err.contains(&format!("a says: {warning}")) && !run(5).err.contains("the weights"));
    folder.write("game", "[Size \"4\"] a1 * [Size \"4\"] a1 *");
    assert_eq!(folder.run("review game --weights w").err, format!("{warning}\n"));
}

#[test]
fn a_mistake_in_the_arguments_names_its_cause() {
    let folder = stage();
    for (settings, flags, code, cause) in [
        ("Hsah=2", "", 1, "has no option 'Hsah': it declares Hash, Play Style, Book"),
        ("Hash=2000", "", 1, "takes a whole number from 1 to 1024 for Hash, not '2000'"),
        ("PlayStyle=bold", "", 1, "takes one of very bold, meek for Play Style"),
        ("\"Book=x\nquit\"", "", 2, "cannot hold a line break"),
        ("depth=0", "", 2, "depth: '0' is not a whole number from 1 up"),
        ("clock=1+x", "", 2, "clock: 'x' is not a time"),
        ("\"", "", 2, "a quote is never closed"),
        ("", "--clock 1e99", 2, "'1e99' is not a time"),
        ("", "--movetime 0.5", 2, "not a whole number of milliseconds"),
        ("", "--games 7", 2, "give an even number"),
        ("", "--sprt 5,0", 2, "two rising Elo values"),
        ("", "--sprt 0,5 --alpha 1", 2, "give a chance"),
        ("", "--out -", 2, "must be a file"),
        ("", "--out no/such/folder", 1, "cannot write"),
    ] {
        folder.run(&duel(settings, "", flags)).assert_fails(code, cause);
    }
    folder.run("match Weights=absent depth=1").assert_fails(1, "bad value for Weights: cannot use 'absent'");
    folder.run("match one").assert_fails(2, "2 values required");
    folder.run("match a b c --sprt 0,5").assert_fails(1, "exactly two engines");
}

#[test]
fn openings_are_read_as_people_type_and_save_them() {
    let text = "# two openings\n\n  XO1\tDark ; the first\nxo... x# the second";
    for bytes in windows_forms(text).into_iter().chain([text.into()]) {
        let folder = stage();
        folder.write("openings", bytes);
        let report = folder.run(&duel("", "", "--games 6 --depth 1 --json")).json();
        let starts: Vec<_> =
            folder.records("match.pgn").iter().map(|game| game.game().start().to_string()).collect();
        assert_eq!(starts, ["xo. x", "xo. x", "xo... x", "xo... x", "xo. x", "xo. x"]);
        assert_eq!(report["repeated_pairs"], 1);
    }
}

#[test]
fn a_bad_opening_names_its_line() {
    let folder = stage();
    for (text, cause) in [
        (&b"xo. x\n\nxo."[..], "openings: line 3: the side to move is missing"),
        (b"xo.. o", "openings: line 1: the game is over"),
        (b"xo. x\n\xff", "openings: line 2: the line is not valid UTF-8"),
        (b"# none", "openings has no position"),
    ] {
        folder.write("openings", text);
        folder.run(&duel("", "", "")).assert_fails(1, cause);
    }
}

#[test]
fn a_round_robin_has_every_pairing_and_a_gauntlet_only_the_first_engines() {
    let engine = "'sh stand_in.sh a'";
    for (flag, pairings) in [("", 3), ("--gauntlet", 2)] {
        let flags = format!("--openings openings --depth 1 --games 4 --concurrency 3 --json {flag}");
        let report = stage().run(&format!("match {engine} {engine} {engine} {flags}")).json();
        assert_eq!((&report["games"], &report["unpaired_games"]), (&(4 * pairings).into(), &0.into()));
        assert_eq!(report["pairings"][1]["first"], "sh stand_in.sh a");
        assert_eq!(report["pairings"][1]["second"], "sh stand_in.sh a #3");
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn any_setting_is_taken_or_refused_in_good_order(
        key in "name|clock|movetime|depth|nodes|Hash|Book|Play Style|[a-z]{1,3}",
        value in r"[-+.0-9e]{0,6}(s|ms)?(\+[.0-9]{0,3})?|inf|NaN|9{20,30}|\PC{0,10}",
        sprt in "(-?[0-9]{1,4}|NaN|1e-300),[0-9]{1,4}",
        declarations in "(option( name| type| spin| combo| min| max| var| Hash| -1| 9{40}){0,9}\n){0,4}",
    ) {
        let folder = stage();
        folder.write("declarations", declarations);
        let setting = shlex::try_quote(&format!("{key}={value}")).unwrap().into_owned();
        let mut command = folder.command("match --openings openings --games 2 --depth 1");
        command.args([format!("{setting} sh stand_in.sh a"), "sh stand_in.sh b".into()]);
        command.args((key.len() < 4).then(|| format!("--sprt={sprt}")));
        let run = Run::from(command.output().unwrap());
        prop_assert!(run.is_orderly(), "{:?}", run);
        prop_assert_eq!(run.code == Some(0), run.out.contains("Games: 2,"));
    }

    #[test]
    fn any_opening_file_is_played_or_gets_an_error_that_names_it(
        text in r"((xo\. x|[xo.0-9/]{1,8}[ \t][xo]|#.{0,4}|.{0,4})\r?\n){0,3}",
    ) {
        let folder = stage();
        folder.write("openings", text);
        let run = folder.run(&duel("", "", "--games 2 --depth 1"));
        prop_assert!(run.is_orderly() && (run.code == Some(0) || run.err.starts_with("error: openings")), "{:?}", run);
    }
}
