//! `konane bench`, whose node count signs the search.

use crate::support::{Folder, Run};

/// Only a change that is meant to alter the search or the evaluation may change this.
const NODES: &str = "548382";

#[test]
fn the_node_count_is_the_same_with_any_instructions() {
    let folder = Folder::new();
    for cpu in ["", "portable"] {
        let run: Run = folder.command("bench").env("KONANE_CPU", cpu).output().unwrap().into();
        assert_eq!(run.text().lines().last().unwrap().split(' ').next(), Some(NODES), "{run:?}");
    }
}
