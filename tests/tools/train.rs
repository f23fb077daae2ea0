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
    folder.write("notes.txt", "mine");
    folder.run("train notes.txt").assert_fails(1, "will not replace \"notes.txt\": it is not a weights file");

    let mut bytes = std::fs::read(folder.path("my.weights")).unwrap();
    bytes[1000] ^= 1;
    folder.write("my.weights", bytes);
    folder.run("--weights my.weights").assert_fails(2, "its checksum does not match");
    folder.run("--weights my.weights.checkpoint").assert_fails(2, "it is not a weights file");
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
