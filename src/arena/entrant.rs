//! An engine as the command line gives it: settings, then a command.

use std::path::PathBuf;
use std::str::FromStr;

use super::Limit;
use crate::files::expand_home;
use crate::notation::excerpt;

const MAX_NAME_CHARS: usize = 200;

#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub options: Vec<Setting>,
    pub limit: Limit,
}

/// A value for one of an engine's options.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub value: String,
    /// It was given for all engines, so one without this option does without.
    pub shared: bool,
}

impl Entrant {
    /// Adds what was given for all engines, where this one has nothing of its own.
    pub fn share(&mut self, limit: Limit, options: &[(&str, &str)]) {
        self.limit = self.limit.or(limit);
        let shared = options.iter().map(|&(name, value)| Setting {
            name: name.into(),
            value: value.into(),
            shared: true,
        });
        // The engine's own come later, and so prevail.
        self.options.splice(..0, shared);
    }

    /// Numbers the later bearers of a name, as results are kept by name.
    pub fn tell_apart(entrants: &mut [Entrant]) {
        for index in 1..entrants.len() {
            while entrants[..index].iter().any(|earlier| earlier.name == entrants[index].name) {
                entrants[index].name += &format!(" #{}", index + 1);
            }
        }
    }

    fn apply(&mut self, key: &str, value: &str) -> Result<(), String> {
        let plain = key.to_ascii_lowercase();
        if plain == "name" {
            if value.trim().is_empty() || value.chars().count() > MAX_NAME_CHARS {
                return Err(format!("a name has 1 to {MAX_NAME_CHARS} characters"));
            }
            self.name = value.to_owned();
        } else if !self.limit.set(&plain, value)? {
            if value.contains(char::is_control) {
                return Err("an option's value cannot hold a line break or another control character".into());
            }
            let name = key.strip_prefix("option.").unwrap_or(key).to_owned();
            self.options.push(Setting { name, value: expanded(value), shared: false });
        }
        Ok(())
    }
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Entrant, String> {
        let mut entrant = Entrant {
            name: if text.trim().is_empty() {
                "konane".into()
            } else {
                text.trim().chars().take(MAX_NAME_CHARS).collect()
            },
            program: PathBuf::new(),
            arguments: Vec::new(),
            options: Vec::new(),
            limit: Limit::default(),
        };
        let mut words = words(text)?.into_iter().peekable();
        while let Some((key, value)) = words.peek().and_then(|word| setting(word)) {
            entrant.apply(key, value).map_err(|reason| format!("{}: {reason}", excerpt(key)))?;
            words.next();
        }
        entrant.program = match words.next() {
            Some(program) => expand_home(program),
            None => std::env::current_exe().map_err(|error| format!("cannot find this program: {error}"))?,
        };
        entrant.arguments = words.map(|word| expanded(&word)).collect();
        Ok(entrant)
    }
}

/// Splits as a shell does, but runs none. The path of a file needs no second pair of quotes.
fn words(text: &str) -> Result<Vec<String>, String> {
    if expand_home(text).is_file() {
        return Ok(vec![text.to_owned()]);
    }
    let text = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
    shlex::split(&text).ok_or_else(|| "a quote is never closed, or a backslash ends the text".into())
}

/// No shell has seen the word, as it stood in quotes.
fn expanded(word: &str) -> String {
    expand_home(word).to_string_lossy().into_owned()
}

fn setting(word: &str) -> Option<(&str, &str)> {
    let is_key = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || " _-.".contains(c))
    };
    word.split_once('=').filter(|(key, _)| is_key(key))
}
