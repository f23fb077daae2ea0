//! An engine as the command line gives it: settings, then a command.

use std::io::BufRead;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use strum::VariantNames;

use super::{Limit, mebibytes, ratings};
use crate::python;
use konane::files::expand_home;
use konane::notation::{LineError, Lines, excerpt};
use konane::rules::DarkCorner;

pub const MAX_ENTRANTS: usize = 100;
/// It holds the bridge's source, as a temporary file would outlive a kill, and a command line goes into logs.
pub const BRIDGE_VARIABLE: &str = "KONANE_BRIDGE";
const MAX_NAME_CHARS: usize = 200;
const USUAL_MOVE_TIME: Duration = Duration::from_millis(100);
/// What courses allow. Their agents cannot be told a time.
const COURSE_MOVE_TIME: Duration = Duration::from_secs(20);
/// A level stops by itself, long before this.
const LEVEL_MOVE_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Protocol {
    #[default]
    Ugi,
    Native,
    Course,
    GetMove,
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
    /// The most resident MiB for its processes together.
    pub memory: Option<NonZeroU64>,
    /// Its fixed rating, if it is a yardstick for the others.
    pub reference: Option<f64>,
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
        ensure!(!entrants.is_empty(), "it has no entrant");
        Ok(entrants)
    }

    /// Adds what was given for all engines, where this one has nothing of its own. A level keeps its strength.
    pub fn share<'a>(
        &mut self,
        limit: Limit,
        memory: Option<NonZeroU64>,
        options: impl Iterator<Item = (&'static str, &'a str)>,
    ) {
        // The game tells an engine the board and its colouring, and the seed is the openings'.
        let options = options.filter(|(name, _)| !["Size", "DarkCorner", "Seed"].contains(name));
        let shared =
            options.map(|(name, value)| Setting { name: name.into(), value: value.into(), shared: true });
        // The engine's own come later, and so prevail.
        self.options.splice(..0, shared);
        let is_level = self.is_level();
        let usual = match self.protocol {
            _ if is_level => LEVEL_MOVE_TIME,
            Protocol::Course | Protocol::GetMove if !self.is_this_program => COURSE_MOVE_TIME,
            _ => USUAL_MOVE_TIME,
        };
        let given = self.limit.given().or(limit.given().filter(|_| !is_level));
        self.limit = given.unwrap_or(Limit { movetime: Some(usual), ..Limit::default() });
        self.memory = self.memory.or(memory.filter(|_| !is_level));
    }

    /// Whether it is konane at a `Level`, or below them all at random. It then needs one thread and no limit.
    /// Another program's option of that name promises neither.
    pub fn is_level(&self) -> bool {
        let is_konane = self.is_this_program
            || self.program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("konane"));
        let flags = self.arguments.join(" ").replace('=', " ");
        let flag = flags.split_once("--level ").and_then(|(_, rest)| rest.split(' ').next());
        let option = |name| {
            let mut options = self.options.iter().filter(|option| !option.shared || self.is_this_program);
            options.rfind(|option| option.is_named(name)).map(|option| option.value.trim())
        };
        let level = option("Level").or(flag).and_then(|text| text.parse::<u8>().ok());
        let is_random = option("Style").is_some_and(|style| style.eq_ignore_ascii_case("random"));
        is_konane && (is_random || level.is_some_and(|level| level > 0))
    }

    /// The corner that must be dark for it, unless it reads the colouring from the board.
    pub fn expected_corner(&self) -> Option<DarkCorner> {
        let own_option = self.options.iter().rfind(|option| option.is_named("DarkCorner"));
        let own_corner = own_option.and_then(|option| option.value.parse().ok()).unwrap_or_default();
        self.corner.or(match self.protocol {
            Protocol::Course | Protocol::GetMove => Some(DarkCorner::TopLeft),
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
            "memory" => self.memory = Some(mebibytes(value)?),
            "reference" => self.reference = Some(ratings::fixed(value)?),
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
        if entrant.protocol == Protocol::GetMove {
            let Ok([target]) = <[_; 1]>::try_from(Vec::from_iter(words)) else {
                return Err("protocol=getmove takes one FILE.py or FILE.py:CLASS, after any settings".into());
            };
            (entrant.program, entrant.arguments) = bridge_command(&expanded(&target))?;
            return Ok(entrant);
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

/// The command that runs `FILE.py` or `FILE.py:CLASS`.
fn bridge_command(target: &str) -> Result<(PathBuf, Vec<String>), String> {
    // The user's Python comes first, as it has the packages that entrants import.
    static PYTHON: LazyLock<Option<PathBuf>> = LazyLock::new(|| python::on_path().or_else(python::own));
    let program = PYTHON.clone().ok_or("protocol=getmove needs Python 3.9 or later on the PATH")?;
    let named = target.rsplit_once(':').filter(|(file, _)| file.to_ascii_lowercase().ends_with(".py"));
    let (file, class) = named.unwrap_or((target, ""));
    let run = format!("import os; exec(os.environ['{BRIDGE_VARIABLE}'])");
    Ok((program, ["-c", &run, file, class].map(String::from).into()))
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
