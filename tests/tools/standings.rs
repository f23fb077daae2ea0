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
fn a_rating_against_references_is_the_strength_that_explains_its_wins() {
    let met = |name, elo: u32, wins, losses| {
        let tag = format!("[LightReference \"{elo}\"]");
        game("a", name, true, &tag).repeat(wins) + &game("a", name, false, &tag).repeat(losses)
    };
    // With half a win and half a loss, 7.5 to 2.5 is 400 log10(3) Elo, and the variance in logits is 1 / 1.875.
    let rating =
        &report(&(met("r", 1000, 7, 2) + &results(&[("a", "b", 0, 50)])), "")["engines"][0]["rating"];
    assert_near(&rating["value"], 1190.8485);
    assert_near(&rating["low"], 942.1965);
    let between = report(&(met("r", 200, 9, 1) + &met("s", 1000, 1, 9)), "");
    assert_near(&between["engines"][0]["rating"]["value"], 600.0);
}

#[test]
fn pools_that_never_met_are_rated_and_ranked_apart() {
    let games = include_str!("../data/cases/two-pools.pgn");
    let both = report(&(games.to_owned() + &results(&[("D", "E", 9, 1)])), "");
    let engines = both["engines"].as_array().unwrap();
    assert_eq!(engines.iter().map(|engine| engine["pool"].clone()).collect::<Vec<_>>(), [1, 1, 2, 2, 2]);
    for pool in [&engines[..2], &engines[2..]] {
        assert_near(
            &pool.iter().map(|engine| engine["rating"]["value"].as_f64().unwrap()).sum::<f64>().into(),
            0.0,
        );
    }
    let folder = Folder::new();
    folder.write("games", games);
    let run = folder.run("match --report games --html page");
    let rows =
        run.text().lines().skip(1).take(4).map(|row| row.split_whitespace().take(3).collect::<String>());
    assert_eq!(rows.collect::<Vec<_>>(), ["11A", "12B", "21C", "22D"]);
    assert!([run.text(), &folder.read("page")].iter().all(|text| text.contains("Each pool is rated apart")));
}

#[test]
fn engines_that_tie_share_a_rank_everywhere() {
    let folder = Folder::new();
    folder.write("games", results(&[("a", "b", 3, 1), ("a", "c", 3, 1), ("b", "c", 2, 2)]));
    let run = folder.run("match --report games --html page --csv table");
    let (page, table) = (folder.read("page"), folder.read("table"));
    let shown: String =
        run.text().lines().filter_map(|row| row.chars().next().filter(char::is_ascii_digit)).collect();
    let on_page: String = page.split("<td class=\"rank\">").skip(1).map(|rest| &rest[..1]).collect();
    let in_table: String = table.lines().skip(1).map(|row| &row[4..5]).collect();
    assert_eq!([shown, on_page, in_table], ["122122", "122122", "122"]);
}

#[test]
fn the_report_for_twelve_fits_a_screen() {
    let names: Vec<_> = (1..=12).map(|number| format!("student{number}")).collect();
    let usage = "[DarkTimes \"1500\"] [DarkCpu \"1500\"] [DarkMemory \"200\"]";
    let graded = |name: &String| {
        [("random", 0), ("level5", 800), ("level10", 1600)]
            .map(|(other, elo)| game(name, other, elo < 1000, &format!("[LightReference \"{elo}\"] {usage}")))
            .concat()
    };
    let graded: String = names.iter().map(graded).collect();
    let all_met: String =
        names.iter().flat_map(|one| names.iter().map(|other| game(one, other, true, usage))).collect();
    for games in [graded.clone(), graded + &all_met, all_met] {
        let folder = Folder::new();
        folder.write("games", games);
        let run = folder.run("match --report games");
        let width = run.text().lines().map(|line| line.chars().count()).max().unwrap();
        assert!(run.out.lines().count() <= 24 && width <= 100, "{}", run.out);
    }
}

#[test]
fn a_table_of_an_earlier_release_or_with_references_is_replaced_unless_it_was_edited() {
    let (folder, report) = (Folder::new(), "match --report games --csv table");
    folder.write("games", game("a", "r", true, "[LightReference \"0\"]"));
    let heads = "engine,rank,games,wins,losses,score,rating,rating_low,rating_high,mean_ms,median_ms,longest_ms,overruns,forfeits";
    folder.write("table", format!("{heads}\r\na,1,1,1,0,1.0,,,,,,,0,0\r\nr,2,1,0,1,0.0,,,,,,,0,0\r\n"));
    for _ in 0..2 {
        folder.run(report).text();
    }
    let table = folder.read("table");
    for edited in [
        table.replace(",1\r\n", ",2\r\n"),
        table.replace("\r\n", ",a\r\n"),
        table.replace("reference", "ill"),
    ] {
        folder.write("table", edited);
        folder.run(report).assert_fails(1, "would be lost");
    }
    folder.write("table", format!("{table}{}\r\n", table.lines().nth(1).unwrap()));
    folder.run(report).assert_fails(1, "it has a second row for 'a'");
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
        ("NaN", "'NaN"),
        ("inf", "'inf"),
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
    assert_eq!(rows.iter().map(|row| &row[0]).collect::<Vec<_>>()[..8], names.map(|(_, cell)| cell));
    let cells = |row: usize, columns: [usize; 7]| columns.map(|column| &rows[row][column]).join(" ");
    assert_eq!(cells(5, [1, 2, 3, 4, 5, 9, 11]), "1 1 1 0 1.0 3.0 4.0");
    assert_eq!(cells(8, [0, 1, 2, 3, 4, 9, 12]), "say \"x\"\\n 9 8 0 8  0");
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
