//! Fitted ratings, overruns, and the files in which standings are published.

use serde_json::{Value, json};

use crate::ratings::{assert_near, game, report};
use crate::support::Folder;

fn results(all: &[(&str, &str, usize, usize)]) -> String {
    let games = |&(one, other, wins, losses)| {
        game(one, other, true, "").repeat(wins) + &game(one, other, false, "").repeat(losses)
    };
    all.iter().map(games).collect()
}

/// The values come from a general-purpose minimiser and a numerical Hessian.
#[test]
fn ratings_allow_for_whom_each_engine_has_met() {
    let report =
        report(&results(&[("a", "b", 30, 10), ("b", "c", 12, 28), ("c", "d", 40, 0), ("a", "c", 9, 11)]), "");
    for (index, [value, low]) in
        [[231.9495, 90.364], [65.7033, -71.745], [236.4284, 105.796], [-534.0813, -900.8018]]
            .into_iter()
            .enumerate()
    {
        let rating = &report["engines"][index]["rating"];
        assert_near(&rating["value"], value);
        assert_near(&rating["low"], low);
        assert_near(&rating["high"], 2.0 * value - low);
    }
    assert_eq!(
        crate::ratings::report(&results(&[("a", "b", 3, 1)]), "")["engines"][0]["rating"],
        Value::Null
    );
}

#[test]
fn the_longest_move_and_the_overruns_come_from_the_tags() {
    let timed = |limit: &str, times: &str| {
        game("a", "b", true, &format!("[DarkLimit \"{limit}\"] [DarkTimes \"{times}\"]"))
    };
    for (games, longest, overruns) in [
        (timed("movetime 50", "50.4 64.9 65.1 500.25"), json!(500.25), 2),
        (timed("clock 1+0.1", "900 150 151 10"), json!(900.0), 1),
        (timed("depth 4", "70000"), json!(70000.0), 0),
        (timed("movetime fast", "1e99 NaN"), Value::Null, 0),
        (game("a", "b", false, "[Termination \"time\"]"), Value::Null, 1),
    ] {
        let engine = &report(&games, "")["engines"][0];
        assert_eq!((&engine["longest_ms"], &engine["overruns"]), (&longest, &json!(overruns)), "{games}");
    }
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let names = [
        ("=1+1", "'=1+1"),
        ("@x", "'@x"),
        (" -2", "' -2"),
        ("007", "'007"),
        ("May 5", "'May 5"),
        ("Kōa;,", "Kōa;,"),
    ];
    let folder = Folder::new();
    folder.write(
        "games",
        names.map(|(name, _)| game(name, "say \\\"x\\\"\\n", true, "[DarkTimes \"2 4\"]")).concat(),
    );
    folder.run("match --report games --csv table.csv").text();
    let text = folder.read("table.csv");
    let mut table = csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    assert_eq!(rows.iter().map(|row| &row[0]).collect::<Vec<_>>()[..6], names.map(|(_, cell)| cell));
    let cells = |row: usize, columns: [usize; 7]| columns.map(|column| &rows[row][column]).join(" ");
    assert_eq!(cells(5, [1, 2, 3, 4, 5, 9, 11]), "1 1 1 0 1.0 3.0 4.0");
    assert_eq!(cells(6, [0, 1, 2, 3, 4, 9, 12]), "say \"x\"\\n 7 6 0 6  0");
}

#[test]
fn only_a_file_of_its_own_kind_is_replaced() {
    let folder = Folder::new();
    folder.write("games", results(&[("</script><i>", "b", 1, 1)]));
    for _ in 0..2 {
        folder.run("match --report games --html page --csv table").text();
    }
    assert!(!folder.read("page").contains("<i>"));
    folder.write("marks", folder.read("table").replace("\r\n", ",mark\r\n"));
    let before = ["games", "page", "table", "marks"].map(|name| folder.read(name));
    for flags in ["--csv page", "--html table", "--csv marks"] {
        folder.run(&format!("match --report games {flags}")).assert_fails(1, "it holds something else");
    }
    for flags in ["--html games", "--csv ./games"] {
        folder.run(&format!("match --report games {flags}")).assert_fails(1, "the input \"games\"");
    }
    for flags in ["--out new --html ./new", "--html new --csv new"] {
        folder.run(&format!("match '' '' {flags}")).assert_fails(1, "it is named for something else too");
    }
    folder.run("match '' '' --html no/such/page").assert_fails(1, "cannot write no/such/page");
    assert_eq!(["games", "page", "table", "marks"].map(|name| folder.read(name)), before);
    assert!(!folder.path("match.pgn").exists());
}

#[test]
fn standings_that_were_edited_by_hand_are_not_replaced() {
    let (folder, report) = (Folder::new(), "match --report games --csv table --html page");
    folder.write("games", results(&[("a", "b", 1, 1)]));
    folder.run(report).text();
    let [table, page] = ["table", "page"].map(|name| folder.read(name));
    let last = table.lines().last().unwrap();
    for (name, edited) in [
        ("table", format!("{table}late,excused\n")),
        ("table", format!("{table}\"late\",3,0,0,0,0.0,,,,,,,0,0\r\n")),
        ("table", format!("{table}{}\r\n", last.replace('b', "c"))),
        ("table", format!("{table}{last}\r\n")),
        ("table", table.replacen(",2,1,1,", ",2,2,0,", 1)),
        ("page", page.replace("</h1>", "</h1><p>Well played!</p>")),
    ] {
        let unedited = folder.read(name);
        folder.write(name, &edited);
        folder.run(report).assert_fails(1, "would be lost");
        assert_eq!(folder.read(name), edited);
        folder.write(name, unedited);
    }
    folder.write("games", results(&[("a", "c", 2, 1)]));
    folder.run(report).text();
}
