//! The options that an engine declares. UGI has no reply for a refused option, so a mistyped one would
//! spoil a match unseen unless it is checked here.

use crate::arena::entrant::is_same_option;
use konane::notation::excerpt;

#[derive(Debug)]
pub struct Declared {
    pub name: String,
    /// The default, until the option is set.
    pub value: String,
    /// The words from the type on: `spin default 16 min 1 max 1024`.
    rest: Vec<String>,
}

impl Declared {
    /// Reads an `option` line.
    pub fn parse(line: &str) -> Option<Declared> {
        let words: Vec<_> = line.split_whitespace().collect();
        let words = words.strip_prefix(&["option", "name"])?;
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let rest = rest[1..].iter().map(|&word| word.to_owned()).collect();
        let mut declared = Declared { name: name.join(" "), value: String::new(), rest };
        declared.value = declared.fields("default").pop().unwrap_or_default();
        Some(declared)
    }

    pub fn is_named(&self, name: &str) -> bool {
        is_same_option(&self.name, name)
    }

    /// Takes `value` if the declaration allows it, or says what it should have been.
    pub fn set(&mut self, value: &str) -> Result<(), String> {
        let one_of = |choices: Vec<String>| {
            let allowed =
                choices.is_empty() || choices.iter().any(|choice| choice.eq_ignore_ascii_case(value));
            (!allowed).then(|| format!("one of {}", excerpt(&choices.join(", "))))
        };
        let wanted = match self.rest.first().map(String::as_str) {
            Some("check") => one_of(vec!["true".into(), "false".into()]),
            Some("combo") => one_of(self.fields("var")),
            Some("spin") => {
                let bound = |key| self.fields(key).pop().and_then(|text| text.parse::<i128>().ok());
                let (min, max) =
                    (bound("min").unwrap_or(i64::MIN.into()), bound("max").unwrap_or(u64::MAX.into()));
                let allowed = value.parse().is_ok_and(|number| (min..=max).contains(&number));
                (!allowed).then(|| format!("a whole number from {min} to {max}"))
            }
            _ => None,
        };
        if let Some(wanted) = wanted {
            return Err(format!("takes {wanted} for {}, not '{}'", excerpt(&self.name), excerpt(value)));
        }
        self.value = value.to_owned();
        Ok(())
    }

    /// The text after each `key`, which may be several words.
    fn fields(&self, key: &str) -> Vec<String> {
        let fields = self.rest.chunk_by(|_, next| !["default", "min", "max", "var"].contains(&next.as_str()));
        fields.filter(|field| field[0] == key).map(|field| field[1..].join(" ")).collect()
    }
}
