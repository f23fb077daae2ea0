//! Pieces of replies that the dialects share.

use std::fmt::Display;

use crate::engine::{Engine, OptionInfo, OptionKind, Options};
use crate::notation::excerpt;

/// The items, with `gap` between them.
pub fn joined(items: impl IntoIterator<Item = impl Display>, gap: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(gap)
}

/// Quotes a word that is not among `known`, and suggests the nearest that is, if any is near.
pub fn unknown<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    // The distance takes quadratic time, and the word may be as long as a line.
    let typed = word.chars().take(40).collect::<String>().to_ascii_lowercase();
    let distance = |name: &str| {
        let name = name.to_ascii_lowercase();
        let edits = strsim::osa_distance(&typed, &name);
        if typed.len() > 2 && name.starts_with(&typed) { edits.min(1) } else { edits }
    };
    let near =
        known.into_iter().map(|name| (distance(name), name)).filter(|(edits, name)| 2 * edits <= name.len());
    match near.min_by_key(|&(edits, _)| edits) {
        Some((_, name)) => format!("'{}' (did you mean {name}?)", excerpt(word)),
        None => format!("'{}'", excerpt(word)),
    }
}

/// A path made safe to quote. Of a long one it keeps the end, which names the file.
pub fn path_excerpt(path: &str) -> String {
    match path.char_indices().nth_back(59) {
        Some((start, _)) if start > 0 => format!("...{}", excerpt(&path[start..])),
        _ => excerpt(path),
    }
}

/// Sets an option, or says why not.
pub fn set_option(engine: &mut Engine, name: &str, value: &str) -> Result<(), String> {
    option(engine.options(), name)?;
    engine.set_option(name, value).map_err(|error| error.to_string())
}

/// The option of this name, or why there is none.
pub fn option(options: &Options, name: &str) -> Result<OptionInfo, String> {
    let names = || options.list().into_iter().map(|info| info.name);
    options.get(name).map_err(|_| format!("unknown option: {}", unknown(name, names())))
}

/// UGI's word for the type of an option.
pub fn option_type(kind: &OptionKind) -> &'static str {
    match kind {
        OptionKind::Switch => "check",
        OptionKind::Number(_) => "spin",
        OptionKind::Choice(_) => "combo",
        OptionKind::Text => "string",
    }
}
