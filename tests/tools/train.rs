//! `konane train` and the `Weights` option.

use crate::support::Folder;

#[test]
fn trained_weights_load_and_damaged_ones_are_refused() {
    let (folder, bench) = (Folder::new(), "bench --depth 4");
    assert!(folder.run("train my.weights --million 1 --windows 3x3").text().contains("held-out loss 0."));
    let [built_in, mine] = [bench, &format!("{bench} --weights my.weights")]
        .map(|command| folder.run(command).text().to_owned());
    let on = |text: &str, size| text.lines().filter(|line| line.starts_with(size)).collect::<String>();
    assert_ne!(on(&built_in, "6x6"), on(&mine, "6x6"));
    assert_eq!(on(&built_in, "8x8"), on(&mine, "8x8"));

    folder.run("train my.weights --size 5").assert_fails(1, "it has weights for other boards");
    folder.run("train my.weights --million 1").assert_fails(1, "it has weights with --windows 3x3");
    folder.write("notes.txt", "mine");
    folder.run("train notes.txt").assert_fails(1, "cannot write notes.txt: it is not a weights file");

    let mut bytes = std::fs::read(folder.path("my.weights")).unwrap();
    bytes[1000] ^= 1;
    folder.write("my.weights", &bytes);
    folder
        .run("train my.weights --million 1 --windows 3x3")
        .assert_fails(1, "cannot write my.weights: it is damaged");
    assert!(std::fs::read(folder.path("my.weights")).unwrap() == bytes);
    folder.run("--weights my.weights").assert_fails(2, "its checksum does not match");
    folder.run("--weights my.weights.checkpoint").assert_fails(2, "it is not a weights file");
}

#[test]
fn a_network_is_trained_tuned_and_played_with() {
    let folder = Folder::new();
    assert!(
        folder.run("train net --network --spare-moves 1 --million 1").text().contains("held-out loss 0.")
    );
    folder.run("train net --million 1").assert_fails(1, "it has weights with --network");
    folder.run("train next --from net").assert_fails(1, "the same goal and model");

    let before = std::fs::read(folder.path("net")).unwrap();
    folder.run("tune net --size 8").assert_fails(1, "it does not serve 8x8");
    assert!(folder.run("tune net --pairs 40 --movetime 1").text().contains("futility: "));
    let after = std::fs::read(folder.path("net")).unwrap();
    assert!(before[64..] == after[64..], "only the margins may change");
    folder.run("train net --network --spare-moves 1 --million 1").text();
    assert!(std::fs::read(folder.path("net")).unwrap() == after, "training again keeps the tuned margins");
    assert!(folder.run("solve 6 --weights net --own-book false").text().contains("winner light"));

    folder.write("old", include_bytes!("../data/format-1.weights"));
    folder.run("tune old --size 5").assert_fails(1, "only a network for play has margins of its own");
}

#[test]
fn weights_and_a_checkpoint_of_format_1_open_whole() {
    let (folder, weights) = (Folder::new(), include_bytes!("../data/format-1.weights"));
    folder.write("old.weights", weights);
    folder.write("new.weights.checkpoint", include_bytes!("../data/format-1.weights.checkpoint"));
    assert!(folder.run("solve 5 --weights old.weights").text().contains("winner dark"));
    // The run was finished, so nothing more is learned.
    assert_eq!(folder.run("train new.weights --size 5 --windows 2x3 --million 1").text(), "");
    assert!(std::fs::read(folder.path("new.weights")).unwrap() == weights);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("w", "");
    let mut permissions = folder.path("w").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("w"), permissions).unwrap();
    folder.run("train w --million 1000000").assert_fails(1, "cannot write w: the file is read-only");
    folder.run("train no/w --million 1000000").assert_fails(1, "cannot write no/w");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_its_work() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let (folder, train) = (Folder::new(), "train w --size 5 --windows 2x3 --threads 1 --million");
    folder.write("w.checkpoint", "");
    let mut running = folder.command(&format!("{train} 10")).spawn().unwrap();
    // The first line comes after a million positions.
    BufReader::new(running.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    kill_process(Pid::from_child(&running), Signal::INT).unwrap();
    crate::support::Run::from(running.wait_with_output().unwrap())
        .assert_fails(130, "the same command goes on");
    assert!(!folder.path("w").exists());
    assert_eq!(folder.run(&format!("{train} 1")).text(), "", "nothing is left to learn");
    assert!(folder.path("w").exists());
}
