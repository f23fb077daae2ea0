//! The folders of `src` import one way, in the order of the table in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    // Tests may drive their own folder through the engine.
    files
        .filter(|path| path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs"))
        .collect()
}

#[test]
fn each_folder_imports_only_from_those_above_it() {
    let rows = include_str!("../../docs/architecture.md").split("\n## ").next().unwrap().lines();
    let order: Vec<_> = rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap();
    for folder in folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let place = order.iter().position(|name| folder.ends_with(name)).expect("the table has every folder");
        for file in sources(&folder) {
            let text = fs::read_to_string(&file).unwrap();
            let below = order[place + 1..].iter().find(|name| text.contains(&format!("crate::{name}")));
            assert_eq!(below, None, "in {file:?}");
        }
    }
}
