//! An engine as the command line gives it: settings, then a command.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use strum::VariantNames;

use super::Limit;
use konane::files::expand_home;
use konane::notation::{LineError, Lines, excerpt};
use konane::rules::DarkCorner;

pub const MAX_ENTRANTS: usize = 100;
const MAX_NAME_CHARS: usize = 200;
const USUAL_MOVE_TIME: Duration = Duration::from_millis(100);
/// What courses allow. Their agents cannot be told a time.
const COURSE_MOVE_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Protocol {
    #[default]
    Ugi,
    Native,
    Course,
}

/// How UGI's `position` gives a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum PositionForm {
    /// The FEN of the current position.
    Fen,
    /// The FEN after the opening, and the moves since.
    Moves,
    /// `startpos` and every move.
    Startpos,
}

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub name: String,
    pub protocol: Protocol,
    /// Where it runs. Empty for the runner's own working folder.
    pub folder: PathBuf,
    /// The colouring that it was said to expect.
    pub corner: Option<DarkCorner>,
    pub position_form: Option<PositionForm>,
    pub program: PathBuf,
    /// No command was given.
    pub is_this_program: bool,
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
    /// One a line, as on the command line but without the outer quotes.
    pub fn read_all(source: impl BufRead) -> anyhow::Result<Vec<Entrant>> {
        let mut entrants = Vec::<Entrant>::new();
        let is_comment = |text: &str| text.trim().is_empty() || text.trim().starts_with('#');
        for line in Lines::new(source) {
            let (number, text) = match line {
                Ok((_, text)) | Err(LineError::NotText { text, .. }) if is_comment(&text) => continue,
                other => other?,
            };
            ensure!(entrants.len() < MAX_ENTRANTS, "the limit is {MAX_ENTRANTS} entrants");
            let entrant: Entrant =
                text.trim().parse().map_err(|reason| anyhow!("line {number}: {reason}"))?;
            // Numbering them would change who is who whenever a line is added above.
            let is_new = entrants.iter().all(|earlier| earlier.name != entrant.name);
            ensure!(is_new, "line {number}: an earlier line has the name '{}'", excerpt(&entrant.name));
            entrants.push(entrant);
        }
        ensure!(entrants.len() >= 2, "a match needs two entrants, one a line");
        Ok(entrants)
    }

    /// Adds what was given for all engines, where this one has nothing of its own.
    pub fn share<'a>(&mut self, limit: Limit, options: impl Iterator<Item = (&'static str, &'a str)>) {
        let is_agent = self.protocol == Protocol::Course && !self.is_this_program;
        let movetime = Some(if is_agent { COURSE_MOVE_TIME } else { USUAL_MOVE_TIME });
        self.limit = self.limit.given().or(limit.given()).unwrap_or(Limit { movetime, ..Limit::default() });
        // The game tells an engine the board and its colouring, and the seed is the openings'.
        let options = options.filter(|(name, _)| !["Size", "DarkCorner", "Seed"].contains(name));
        let shared =
            options.map(|(name, value)| Setting { name: name.into(), value: value.into(), shared: true });
        // The engine's own come later, and so prevail.
        self.options.splice(..0, shared);
    }

    /// The corner that must be dark for it, unless it reads the colouring from the board.
    pub fn expected_corner(&self) -> Option<DarkCorner> {
        let own_option = self.options.iter().rfind(|option| option.is_named("DarkCorner"));
        let own_corner = own_option.and_then(|option| option.value.parse().ok()).unwrap_or_default();
        self.corner.or(match self.protocol {
            Protocol::Course => Some(DarkCorner::TopLeft),
            Protocol::Native => Some(own_corner),
            Protocol::Ugi => (self.position_form == Some(PositionForm::Startpos)).then_some(own_corner),
        })
    }

    /// The program as the runner finds it: a bare name for the PATH, or a path that starts from the folder.
    pub fn program_path(&self) -> PathBuf {
        match self.program.parent() == Some(Path::new("")) {
            true => self.program.clone(),
            false => self.folder.join(&self.program),
        }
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
        match key.to_ascii_lowercase().as_str() {
            "name" if value.trim().is_empty() || value.chars().count() > MAX_NAME_CHARS => {
                return Err(format!("a name has 1 to {MAX_NAME_CHARS} characters"));
            }
            "name" => self.name = value.to_owned(),
            "protocol" => self.protocol = choice(value)?,
            "position" => self.position_form = Some(choice(value)?),
            "corner" => self.corner = Some(value.parse::<DarkCorner>().map_err(|error| error.to_string())?),
            "dir" => self.folder = expand_home(value),
            limit if self.limit.set(limit, value)? => {}
            _ if value.contains(char::is_control) => {
                return Err("an option's value cannot hold a line break or another control character".into());
            }
            _ => {
                let name = key.strip_prefix("option.").unwrap_or(key).to_owned();
                self.options.push(Setting { name, value: expanded(value), shared: false });
            }
        }
        Ok(())
    }
}

impl Setting {
    pub fn is_named(&self, name: &str) -> bool {
        is_same_option(&self.name, name)
    }
}

pub fn is_same_option(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_ascii_lowercase();
    plain(one) == plain(other)
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Entrant, String> {
        let name = Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or("konane");
        let mut entrant = Entrant { name: name.chars().take(MAX_NAME_CHARS).collect(), ..Entrant::default() };
        let mut words = words(text)?.into_iter().peekable();
        while let Some((key, value)) = words.peek().and_then(|word| setting(word)) {
            entrant.apply(key, value).map_err(|reason| format!("{}: {reason}", excerpt(key)))?;
            words.next();
        }
        if entrant.position_form.is_some() && entrant.protocol != Protocol::Ugi {
            return Err("position: it is only for protocol=ugi".into());
        }
        entrant.is_this_program = words.peek().is_none();
        entrant.program = match words.next() {
            Some(program) => expand_home(program),
            None => std::env::current_exe().map_err(|error| format!("cannot find this program: {error}"))?,
        };
        entrant.arguments = words.map(|word| expanded(&word)).collect();
        Ok(entrant)
    }
}

fn choice<T: FromStr + VariantNames>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("'{}' is not one of {}", excerpt(text), T::VARIANTS.join(", ")))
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
