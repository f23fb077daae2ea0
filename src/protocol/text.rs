//! Pieces of replies that the dialects share.

use std::fmt::Display;

use crate::engine::{Engine, OptionError};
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
    engine.set_option(name, value).map_err(|error| match error {
        OptionError::Unknown(_) => {
            format!("unknown option: {}", unknown(name, engine.options().list().iter().map(|info| info.name)))
        }
        other => other.to_string(),
    })
}
