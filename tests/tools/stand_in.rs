//! Matches between engines that a shell script stands in for.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use crate::support::Folder;

/// A folder with the script, and an opening that dark wins with the script's one move.
pub fn stage() -> Folder {
    let folder = Folder::new();
    folder.write("stand_in.sh", include_str!("stand_in.sh"));
    folder.write("openings", "xo. x");
    folder
}

/// The arguments for a match of `a`, which has the settings and the fault, against a faultless `b`.
pub fn duel(settings: &str, fault: &str, flags: &str) -> String {
    let engines = format!("'name=a {settings} sh stand_in.sh a {fault}' 'name=b sh stand_in.sh b'");
    format!("match {engines} --openings openings {flags}")
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

/// A killed orphan may stay listed as a zombie, where nothing adopts it.
#[track_caller]
pub fn assert_no_process_is_left(folder: &Folder) {
    let pids = folder.read("pids").split_whitespace().collect::<Vec<_>>().join(",");
    wait_until(|| {
        let listed = Command::new("ps").args(["-o", "stat=", "-p", &pids]).output().unwrap().stdout;
        String::from_utf8(listed).unwrap().split_whitespace().all(|state| state.starts_with('Z'))
    });
}
