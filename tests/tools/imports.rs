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

/// The first name of every path that starts at `crate`, and of each member of a `crate::{…}` group.
fn imported(text: &str) -> Vec<&str> {
    let mut paths = Vec::new();
    for rest in text.split("crate::").skip(1) {
        if !rest.starts_with('{') {
            paths.push(rest);
            continue;
        }
        // For each open brace, whether its members start at `crate`, as those of an inner `rules::{…}` do not.
        let mut open = Vec::new();
        for (at, mark) in rest.match_indices(['{', ',', '}']) {
            match mark {
                "{" => open.push(open.last() != Some(&false) && !rest[..at].trim_end().ends_with("::")),
                "}" => _ = open.pop(),
                _ => {}
            }
            match open.last() {
                Some(true) => paths.push(rest[at + 1..].trim_start()),
                Some(false) => {}
                None => break,
            }
        }
    }
    let names =
        paths.into_iter().filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    names.filter(|name| !name.is_empty()).collect()
}

#[test]
fn an_import_is_seen_in_any_form() {
    for (text, names) in [
        ("use crate::rules::{search, cli};", "rules"),
        ("let x = crate::cli::run(); use crate::eval;", "cli eval"),
        ("use crate::{rules, cli::run}; use std::{fs, io};", "rules cli"),
        ("use crate::{\n    rules::{cpu::{Cpu, Tier}, search},\n    engine as e,\n};", "rules engine"),
        ("use crate::{{arena, train::{games}}, solve};", "arena train solve"),
    ] {
        assert_eq!(imported(text).join(" "), names, "{text}");
    }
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
            let below = imported(&text).into_iter().find(|name| order[place + 1..].contains(name));
            assert_eq!(below, None, "in {file:?}");
        }
    }
}
