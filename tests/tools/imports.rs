//! The library's folders import one way, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each imports only from those before it.
const LAYERS: &str = "rules notation files platform parallel eval solve search engine train coach protocol";

/// The modules of a crate, each by its path from `crate`, with its code. Tests may import anything, and are left out.
struct Crate(BTreeMap<String, String>);

impl Crate {
    fn read(root: &str) -> Crate {
        let mut modules = Crate(BTreeMap::new());
        modules.add("crate".into(), &Path::new(env!("CARGO_MANIFEST_DIR")).join(root));
        modules
    }

    fn add(&mut self, module: String, file: &Path) {
        let text = fs::read_to_string(file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<_> = lines.filter(|line| !line.trim().starts_with("//")).collect();
        let declared = code.iter().filter_map(|line| line.strip_suffix(';')?.split_once("mod "));
        for (_, name) in declared.filter(|(_, name)| !name.starts_with("test")) {
            let files = [".rs", "/mod.rs"].map(|end| file.with_file_name(format!("{name}{end}")));
            self.add(format!("{module}::{name}"), files.iter().find(|file| file.exists()).unwrap());
        }
        self.0.insert(module, code.join("\n"));
    }

    /// The other modules whose items `module` names.
    fn imports(&self, module: &str) -> BTreeSet<String> {
        let (mut text, mut paths) = (&self.0[module][..], Vec::new());
        while let Some(start) = text.find(char::is_alphabetic) {
            text = read_paths("", &text[start..], &mut paths);
        }
        let owners = paths.iter().filter(|path| path.contains("::")).map(|path| self.owner(module, path));
        owners.filter(|owner| owner != module).collect()
    }

    /// The module that defines what `path` means in `module`. One that only passes a name on does not.
    fn owner(&self, module: &str, path: &str) -> String {
        let mut at = module.to_owned();
        for name in path.split("::") {
            at = match name {
                "crate" => name.into(),
                "self" => at,
                "super" => at.rsplit_once("::").unwrap().0.into(),
                _ if self.0.contains_key(&format!("{at}::{name}")) => format!("{at}::{name}"),
                _ if at == module => break,
                _ => {
                    let mut used = Vec::new();
                    self.0[&at].split("use ").skip(1).for_each(|text| _ = read_paths("", text, &mut used));
                    let source = used.iter().find(|path| path.ends_with(&format!("::{name}")));
                    return source.map_or(at.clone(), |path| self.owner(&at, path));
                }
            };
        }
        at
    }
}

/// Reads the path that `text` starts with, or each one of a group such as `a::{b, c::{d}}`. Returns what follows.
fn read_paths<'a>(prefix: &str, text: &'a str, paths: &mut Vec<String>) -> &'a str {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(text.len());
    let (path, mut rest) = (format!("{prefix}{}", &text[..end]), &text[end..]);
    if !(path.ends_with("::") && rest.starts_with('{')) {
        // A group may end in a comma.
        paths.extend((end > 0).then_some(path));
        return rest;
    }
    while !rest.starts_with('}') {
        rest = read_paths(&path, rest[1..].trim_start(), paths);
        rest = &rest[rest.find([',', '}']).unwrap()..];
    }
    &rest[1..]
}

/// Each import from which other imports lead back to the importer.
fn circles(modules: &Crate) -> Vec<String> {
    let imports: BTreeMap<_, _> = modules.0.keys().map(|module| (module, modules.imports(module))).collect();
    let leads_to = |from: &String, to: &String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(module) = next.pop() {
            next.extend(imports[module].iter().filter(|&other| seen.insert(other)));
        }
        seen.contains(to)
    };
    let all = imports.iter().flat_map(|(&module, others)| others.iter().map(move |other| (module, other)));
    all.filter(|(module, other)| leads_to(other, module))
        .map(|(module, other)| format!("{module} imports {other}"))
        .collect()
}

#[test]
fn an_import_is_seen_in_any_form() {
    for (text, owners) in [
        ("use crate::a::{b, Item};", "crate::a crate::a::b"),
        ("let x = crate::c::run(); use std::{fs, io};", "crate::c"),
        ("use super::{\n    a::{b::{One, Two}},\n    c as e,\n};", "crate::a::b crate::c"),
        ("use crate::{{c}, a::Passed};", "crate::a::b crate::c"),
    ] {
        let code = [("crate::a", "pub use b::Passed;"), ("crate::a::b", ""), ("crate::c", "use crate::d;")];
        let code = code.into_iter().chain([("crate", ""), ("crate::d", text)]);
        let modules = Crate(code.map(|(module, code)| (module.into(), code.into())).collect());
        assert_eq!(Vec::from_iter(modules.imports("crate::d")).join(" "), owners, "{text}");
        assert_eq!(circles(&modules).len(), if owners.contains("::c") { 2 } else { 0 }, "{text}");
    }
}

#[test]
fn each_folder_imports_only_from_those_before_it() {
    let library = Crate::read("src/lib.rs");
    // The WebAssembly module stands on top of them all.
    let layer = |module: &str| {
        LAYERS.split(' ').chain(["web"]).position(|name| module.split("::").nth(1) == Some(name))
    };
    for module in library.0.keys().filter(|module| *module != "crate") {
        let own = layer(module).expect("every folder is among the layers");
        assert_eq!(
            library.imports(module).iter().find(|other| layer(other) > Some(own)),
            None,
            "in {module}"
        );
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let crates = ["src/lib.rs", "src/bin/konane/main.rs"].map(Crate::read);
    let found: Vec<_> = crates.iter().flat_map(circles).collect();
    assert!(found.is_empty(), "{found:#?}");
}
