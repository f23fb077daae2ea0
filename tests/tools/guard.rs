//! No command writes over its own input, another of its outputs, or a file that another run is using.

use std::fs::{self, File};

use konane::files::Journal;

use crate::support::{Folder, Run};

const DUEL: &str = "match name=a name=b --depth 1 --games 2 --hash 1 --threads 1";
const TWICE: &str = "it is named for something else too";

#[test]
fn the_games_of_a_running_match_are_not_replaced() {
    let folder = Folder::new();
    folder.write("other", "[Dark \"a\"] [Light \"b\"] [Size \"6\"] c3 d3 1-0");
    folder.write("commands", "save games\n");
    for games in [String::new(), folder.read("other")] {
        folder.write("games", &games);
        let running = Journal::open(&folder.path("games")).unwrap();
        folder.run("match --report other --html games").assert_fails(1, "in use by another run");
        let saved = folder.command("").stdin(File::open(folder.path("commands")).unwrap()).output().unwrap();
        assert!(Run::from(saved).out.starts_with("? cannot save file: 'games': it is in use"));
        drop(running);
        assert_eq!(folder.read("games"), games);
    }
}

#[test]
fn a_log_is_never_added_to_games() {
    let folder = Folder::new();
    folder.run(&format!("{DUEL} --out lg/a.log --logs lg")).assert_fails(1, TWICE);
    fs::create_dir(folder.path("lg")).unwrap();
    folder.run(&format!("{DUEL} --out lg/a.log")).text();
    let games = folder.read("lg/a.log");
    folder.run(&format!("{DUEL} --out lg/a.log --logs ./lg")).assert_fails(1, TWICE);
    folder.run(&format!("{DUEL} --logs lg")).assert_fails(1, "neither empty nor a log");
    assert_eq!((folder.read("lg/a.log"), folder.path("lg/b.log").exists()), (games, false));
    for _ in 0..2 {
        folder.run(&format!("{DUEL} --logs logs")).text();
    }
}

#[test]
fn an_input_is_not_an_output() {
    let folder = Folder::new();
    folder.run("solve 5 --proof p").text();
    fs::hard_link(folder.path("p"), folder.path("link")).unwrap();
    folder.write("w", include_bytes!("../data/format-1.weights"));
    let proof = folder.read("p");
    for command in [
        "solve 5 --known p --proof p --proof-lines 3",
        "solve 5 --known link --proof ./p",
        "solve p --checkpoint link",
        "book p link",
        "train w --from ./w --size 5 --windows 2x3 --million 1",
    ] {
        folder.run(command).assert_fails(1, TWICE);
    }
    let file = || File::options().read(true).append(true).open(folder.path("p")).unwrap();
    let piped = folder.command("solve 5 --known - --proof p").stdin(file()).output();
    let printed = folder.command("solve 5 --checkpoint p").stdout(file()).output();
    [piped, printed].into_iter().for_each(|run| Run::from(run.unwrap()).assert_fails(1, TWICE));
    assert_eq!(folder.read("p"), proof);
}
