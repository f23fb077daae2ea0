//! Grading a class against references, and the limits that keep it fair.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::class::{MINIMAX, PYTHON, QUICK, classroom, pupil, sent, standing};
use crate::stand_in::{assert_no_process_is_left, duel, stage, wait_until};
use crate::support::{Folder, Run};

/// The code blocks of a section of the manual.
fn blocks(page: &'static str, heading: &str) -> Vec<&'static str> {
    let section = page.split_once(heading).unwrap().1.split("\n## ").next().unwrap();
    section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1).collect()
}

fn shell(folder: &Folder, commands: &str) -> Run {
    let script = format!("konane() {{ \"$0\" \"$@\"; }}\n{commands}");
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script, env!("CARGO_BIN_EXE_konane")]).current_dir(folder.path(""));
    let python_folder = Path::new(PYTHON.split('"').nth(1).unwrap()).parent().unwrap();
    shell.env("PATH", format!("{}:{}", python_folder.display(), std::env::var("PATH").unwrap()));
    shell.output().unwrap().into()
}

/// The cells of `marks.csv` by name and head.
fn marks(folder: &Folder) -> BTreeMap<String, BTreeMap<String, String>> {
    let rows = csv::Reader::from_path(folder.path("marks.csv")).unwrap().into_deserialize();
    rows.map(Result::unwrap).map(|row: BTreeMap<String, String>| (row["engine"].clone(), row)).collect()
}

#[test]
fn the_manuals_class_is_graded_and_a_late_entrant_moves_no_other_mark() {
    let [student_check, class, class_check, event, _report] =
        blocks(include_str!("../../docs/matches.md"), "## Grading a class")[..]
    else {
        panic!("the manual has other steps")
    };
    let event = &event.replace("--games 10", "--games 2");
    let ratings = blocks(include_str!("../../docs/levels.md"), "## Ratings")[0];
    let words = |line: &'static str| line.split_whitespace().collect::<Vec<_>>();
    let references: Vec<_> = class.lines().filter(|line| line.contains("reference=")).map(words).collect();
    assert!(
        references.len() == 3
            && references.iter().all(|line| ratings.lines().any(|known| words(known) == *line))
    );

    let folder = classroom();
    let agent = |protocol| format!("#!/bin/sh\nexec {} ../pupil.py {protocol} none \"$@\"", *PYTHON);
    let starter = folder.read("starter_engine.py");
    for (path, source) in [
        ("lava/engine.py", starter.clone()),
        ("reef/minimax.py", MINIMAX.into()),
        ("coral/agent", agent("course")),
        ("team2/engine", agent("ugi")),
        ("greedy/minimax.py", MINIMAX.replace("return [", "self.table = b'x' * 300 * 2**20; return [")),
        ("broken/minimax.py", MINIMAX.replace("def ", "df ")),
        ("late/engine.py", starter.replace("own - other", "other - own")),
    ] {
        std::fs::create_dir(folder.path(path).parent().unwrap()).unwrap();
        folder.write(path, source);
        std::fs::set_permissions(folder.path(path), PermissionsExt::from_mode(0o755)).unwrap();
    }
    folder.write("class.txt", class);
    shell(&folder, student_check).text();
    assert_eq!(shell(&folder, class_check).text().matches("is fit to play").count(), 7);

    let unfit =
        ["greedy", "broken"].map(|name| format!("name={name} dir={name} protocol=getmove minimax.py\n"));
    folder.write("class.txt", unfit.concat());
    let checked = shell(&folder, class_check);
    checked.assert_fails(1, "2 of 2 entrants cannot play: greedy, broken");
    assert!(checked.out.contains("'greedy' used more than 256 MiB"), "{checked:?}");

    folder.write("class.txt", format!("{class}{}", unfit.concat()));
    let run = shell(&folder, event);
    run.assert_fails(0, "greedy forfeits against random in round 1: it used more than 256 MiB of memory");
    let before = marks(&folder);
    assert_eq!((before.len(), folder.records("games.pgn").len()), (9, 5 * 6));
    let heads = references.iter().map(|line| line[0].strip_prefix("name=").unwrap());
    for name in ["lava", "reef", "coral", "team 2", "greedy", "broken"] {
        let row = &before[name];
        let wins: u32 = heads.clone().map(|head| row[head].parse::<u32>().unwrap()).sum();
        let expected = match name {
            "greedy" => ["6", "6", ""],
            "broken" => ["0", "0", "broken"],
            _ => ["6", "0", ""],
        };
        assert_eq!(["games", "forfeits", "status"].map(|head| &row[head]), expected, "{run:?}");
        assert_eq!(
            (wins.to_string(), wins > 0),
            (row["wins"].clone(), expected == ["6", "0", ""]),
            "{row:?}"
        );
    }
    let number = |name: &str, head: &str| before[name][head].parse::<f64>().unwrap();
    assert!(number("greedy", "peak_mib") > 256.0 && number("lava", "peak_mib") < 100.0);
    assert!(number("lava", "rating") > number("greedy", "rating") && number("lava", "cpu_ms") > 0.0);

    let late = "name=late dir=late protocol=native python3 engine.py\n";
    folder.write("class.txt", format!("{late}{}", folder.read("class.txt")));
    let run = shell(&folder, event);
    let after = marks(&folder);
    assert_eq!((&*after["late"]["games"], folder.records("games.pgn").len()), ("6", 6 * 6));
    for (name, row) in before.iter().filter(|(_, row)| row["status"] != "reference") {
        assert_eq!(*row, after[name]);
    }
    // The game file alone gives the same report, but for the entrant that has no game.
    let reported = folder.run("match --report games.pgn --csv marks.csv");
    let missing = run.text().lines().filter(|line| !reported.text().contains(line));
    assert_eq!(missing.collect::<Vec<_>>(), ["Engines that could not play: broken"]);
}

#[test]
fn references_meet_all_others_and_a_round_robin_moves_no_rating() {
    let entrants = "'name=r reference=-50.5 Style=random' 'name=a depth=1' 'name=b depth=3' 'name=s reference=900 Level=5'";
    let play = |flags: &str| {
        let report = Folder::new()
            .run(&format!("match {entrants} --games 6 --hash 1 --threads 1 --json {flags}"))
            .json();
        let pairings = report["pairings"].as_array().unwrap().iter();
        let met: Vec<_> =
            pairings.map(|pair| format!("{}{}", pair["first"], pair["second"]).replace('"', "")).collect();
        (met.join(" "), ["r", "a", "b", "s"].map(|name| standing(&report, name)["rating"].clone()))
    };
    let ((graded, ratings), (all, same_ratings)) = (play(""), play("--round-robin"));
    assert_eq!((&*graded, &*all, &ratings), ("ra rb as bs", "ra rb ab as bs", &same_ratings));
    assert_eq!(ratings[0], json!({ "value": -50.5, "low": -50.5, "high": -50.5 }));
    let folder = Folder::new();
    folder.run("match reference=1 reference=2").assert_fails(1, "references do not meet");
    folder.run("match reference=NaN ''").assert_fails(2, "is not a rating in Elo");
    folder.run("match memory=1G ''").assert_fails(2, "is not a whole number of MiB");
}

#[test]
fn a_level_plays_at_its_level_unless_its_own_entry_limits_it() {
    let games = |level: &str, flags: &str| {
        let folder = Folder::new();
        let engines = format!("'name=a {level}' 'Level=13 movetime=60s'");
        folder.run(&format!("match {engines} --size 8 --games 2 --hash 1 --threads 1 {flags}")).text();
        folder.records("match.pgn").iter().map(|record| record.game().clone()).collect::<Vec<_>>()
    };
    let (free, program) = (games("Level=16 movetime=60s", ""), env!("CARGO_BIN_EXE_konane"));
    for (level, flags) in [
        ("Level=16", "--depth 2 --movetime 2s"),
        ("Level=16 protocol=native", "--depth 1 --memory 1000"),
        (&format!("Level=16 \"{program}\""), "--nodes 10"),
        (&format!("\"{program}\" --level=16"), "--clock 0.001"),
        ("", "--level 16 --movetime 1 --memory 1"),
    ] {
        assert_eq!(games(level, flags), free, "{level} {flags}");
    }
    assert_ne!(games("Level=16 depth=1", ""), free);
}

#[test]
fn the_limits_for_all_hold_for_a_reference_and_for_another_programs_level() {
    let folder = Folder::new();
    folder.write("rival", format!("exec {:?}", env!("CARGO_BIN_EXE_konane")));
    for entrant in ["reference=0", "'Level=3 sh rival'"] {
        folder.run(&format!("match {entrant} Level=1 {QUICK} --memory 1 --out games")).text();
        let game = &folder.records("games")[0];
        assert_eq!(["Termination", "DarkLimit"].map(|tag| game.tag(tag).unwrap()), ["memory", "depth 1"]);
        folder.write("games", "");
    }
}

#[test]
fn the_default_margin_is_for_jitter_and_an_agents_start() {
    for protocol in ["native", "course"] {
        let folder = classroom();
        folder.write("pupil.py", folder.read("pupil.py").replace("0.04", "0.5"));
        let slow = pupil("movetime=200", protocol, "slow");
        let report = folder.run(&format!("match {slow} '' {QUICK} --json")).json();
        assert_eq!(report["engines"][0]["forfeits"], json!({ "time": 2 }));
    }
    let folder = classroom();
    folder.run(&format!("match {} '' {QUICK} --timeout 20", pupil("movetime=200", "course", "tardy"))).text();
    assert_eq!(folder.records("match.pgn")[0].tag("Waited"), Some("1350.000"));
}

/// A match of two games between the starter engine, with `code` run at its start, and this program.
fn with_code(folder: &Folder, settings: &str, code: &str, flags: &str) -> Run {
    let prelude = "import mmap, os, subprocess, sys, threading, time, starter_engine";
    folder.write("a.py", format!("{prelude}\n{code}\nstarter_engine.main()"));
    folder
        .run(&format!("match 'name=a protocol=native {settings} {} a.py' '' {QUICK} --json {flags}", *PYTHON))
}

#[test]
fn memory_counts_if_it_is_resident_in_the_entrant_or_any_child() {
    let child = "import time; held = b'x' * 150 * 2**20; print(flush=True); time.sleep(60)";
    let orphan = format!("import os; os.fork() and os._exit(0); os.setsid(); {child}");
    let start =
        |code| format!("subprocess.Popen([sys.executable, '-c', {code:?}], stdout=-1).stdout.readline()");
    for (code, settings, flags, forfeits) in [
        ("reserved = mmap.mmap(-1, 2**32)".into(), "memory=100", "", json!({})),
        ("held = b'x' * 150 * 2**20".into(), "memory=1000", "--memory 100", json!({})),
        ("held = b'x' * 150 * 2**20".into(), "", "--memory 100", json!({ "memory": 2 })),
        (start(child), "memory=100", "", json!({ "memory": 2 })),
        (start(&orphan), "memory=100", "", json!({ "memory": 2 })),
    ] {
        let report = with_code(&classroom(), settings, &code, flags).json();
        let (engine, is_small) = (&report["engines"][0], code.starts_with("reserved"));
        assert_eq!(
            (&engine["forfeits"], engine["peak_mib"].as_f64().unwrap() < 100.0),
            (&forfeits, is_small),
            "{code}"
        );
    }
}

#[test]
fn work_outside_an_entrants_own_turn_shows_in_its_processor_time() {
    let code = "
def answer(self, command, argument, answer=starter_engine.Engine.answer):
    until = time.process_time() + 0.03 * (command == 'play')
    while time.process_time() < until: pass
    return answer(self, command, argument)
starter_engine.Engine.answer = answer";
    let cpu_ms =
        |code| with_code(&classroom(), "", code, "").json()["engines"][0]["cpu_ms"].as_f64().unwrap();
    let (honest, busy) = (cpu_ms(""), cpu_ms(code));
    assert!(busy > honest + 15.0, "{honest} {busy}");
}

#[test]
fn a_noisy_entrants_log_stays_small_and_keeps_its_games_and_forfeits() {
    let code = "sys.stderr.write(('noise' * 200 + '\\n') * 1500); starter_engine.search = None";
    for (flags, sizes) in [("", 1..=1), ("--log-limit 9", 4..=4)] {
        let folder = classroom();
        let run = with_code(&folder, "", code, &format!("--logs . {flags}"));
        let log = folder.read("a.log");
        assert!(
            sizes.contains(&(log.len() >> 20)) && log.matches("# it ended").count() == 2,
            "{}",
            log.len()
        );
        assert_eq!(sent(&folder, "a.log").iter().filter(|line| *line == "genmove").count(), 2);
        assert_eq!(run.err.contains("lacks lines: they pass --log-limit"), flags.is_empty());
    }
}

fn case(name: &str) -> String {
    format!("{} {:?}", *PYTHON, Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cases").join(name))
}

#[test]
fn a_child_in_a_session_of_its_own_ends_with_its_entrant() {
    let folder = stage();
    let entrant = format!("'protocol=native movetime=1s {}'", case("detaches.py"));
    folder.run(&format!("match {entrant} '' {QUICK}")).text();
    // The children would end by themselves in the time that `assert_no_process_is_left` allows.
    let pids = folder.read("pids").split_whitespace().collect::<Vec<_>>().join(",");
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        let states = Command::new("ps").args(["-o", "stat=", "-p", &pids]).output().unwrap().stdout;
        !states.contains(&b'S')
    };
    assert!((0..20).any(is_gone));

    // This one is an orphan from the start, and its entrant quits in good order.
    let code =
        "open('pids', 'a').write(subprocess.getoutput('setsid sleep 600 >/dev/null 2>&1 & echo $!') + '\\n')";
    let folder = classroom();
    with_code(&folder, "", code, "").text();
    assert_no_process_is_left(&folder);
}

#[test]
fn a_closed_terminal_or_ctrl_backslash_ends_a_thinking_entrant() {
    for signal in [Signal::HUP, Signal::QUIT] {
        let folder = stage();
        let terminal = rustix_openpty::openpty(None, None).unwrap();
        let mut runner = folder.command(&duel("", "hang", "--depth 1 --timeout 1000"));
        let mut runner = runner.stdout(terminal.user).spawn().unwrap();
        wait_until(|| folder.path("hanging").exists());
        drop(terminal.controller);
        // Under `nohup` the tests inherit a deafness to hangups, which the runner rightly keeps.
        let is_deaf = Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success();
        kill_process(Pid::from_child(&runner), if is_deaf { Signal::QUIT } else { signal }).unwrap();
        assert_eq!(runner.wait().unwrap().code(), Some(130));
        assert_no_process_is_left(&folder);
    }
}

#[test]
fn an_interruption_before_the_first_game_is_no_error() {
    let folder = Folder::new();
    let run = folder.run("match 'sh -c \"kill $PPID; sleep 600\"' '' --timeout 1000");
    run.assert_fails(130, "interrupted: the match has not begun");
}

#[test]
fn a_match_under_nohup_outlives_a_hangup() {
    let folder = stage();
    let script = "kill -HUP $PPID; exec sh stand_in.sh a";
    folder.write("hangs-up.sh", script);
    let event = "match 'sh hangs-up.sh' 'sh stand_in.sh b' --openings openings --games 2 --depth 1";
    assert!(shell(&folder, &format!("trap '' HUP; konane {event}")).text().contains("Games: 2,"));
}

#[test]
fn the_page_says_only_that_an_entrant_crashed_and_its_log_has_the_rest() {
    let folder = stage();
    let entrant = format!("'name=a protocol=native {}'", case("crashes.py"));
    folder.run(&format!("match {entrant} '' {QUICK} --html page --logs .")).text();
    let [page, log] = ["page", "a.log"].map(|name| folder.read(name));
    assert!(page.contains("forfeited by a crash"));
    for secret in ["private_heuristic", "undefined_name", "crashes.py"] {
        assert!(log.contains(secret) && !page.contains(secret), "{secret}");
    }
}
