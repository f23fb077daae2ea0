//! The engine's options, and how they are named and set as text.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use crate::eval::weights::Weights;
use crate::files;
use crate::notation::{ParseError, excerpt};
use crate::platform::{Memory, Threads};
use crate::rules::{DarkCorner, Opening, Position, Size};
use crate::search::Level;

const THREADS: RangeInclusive<u64> = 1..=1024;
const HASH: RangeInclusive<u64> = 1..=1 << 24;
const MULTI_PV: RangeInclusive<u64> = 1..=2000;
const LEVEL: RangeInclusive<u64> = 0..=Level::HIGHEST as u64;
const SEED: RangeInclusive<u64> = 0..=u64::MAX;
const MOVE_OVERHEAD: RangeInclusive<u64> = 0..=60_000;
const BUILT_IN: &str = "built-in";

/// How the engine plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Style {
    /// As well as it can.
    #[default]
    Strong,
    /// Plain minimax on the difference in the number of moves.
    Classic,
    /// Any legal move is as likely as any other. The position and the seed decide.
    Random,
}

/// A file of weights that has been read. Setting the `Weights` option to its path makes one.
#[derive(Clone, Debug)]
pub(crate) struct WeightsFile {
    path: String,
    pub(super) weights: Arc<Weights>,
}

impl PartialEq for WeightsFile {
    fn eq(&self, other: &WeightsFile) -> bool {
        Arc::ptr_eq(&self.weights, &other.weights)
    }
}

impl WeightsFile {
    fn named(path: &str) -> Result<Option<WeightsFile>, String> {
        // GUIs send an empty string as `<empty>`.
        if ["", "<empty>", BUILT_IN].iter().any(|none| none.eq_ignore_ascii_case(path)) {
            return Ok(None);
        }
        let weights = Weights::load(&files::expand_home(path))
            .map_err(|error| format!("cannot use '{}': {error}", excerpt(path)))?;
        Ok(Some(WeightsFile { path: path.to_owned(), weights: Arc::new(weights) }))
    }
}

/// The settings of an engine. The protocols and the command line have the same ones. `Weights` has no
/// field, as setting it reads a file.
///
/// ```
/// let mut options = konane::engine::Options::default();
/// options.set("size", "13x20")?;
/// assert_eq!(options.size.area(), 260);
/// # Ok::<(), konane::engine::OptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The board of the next new game.
    pub size: Size,
    /// The rule for the opening removals.
    pub opening: Opening,
    /// The colouring of the next new game.
    pub dark_corner: DarkCorner,
    /// How the engine plays.
    pub style: Style,
    /// The threads of a search. The default is the number of cores.
    pub threads: usize,
    /// MiB for all tables together, taken on first use.
    pub hash: usize,
    /// Whether stored results may be used.
    pub own_book: bool,
    /// How many moves a search scores.
    pub multi_pv: usize,
    /// Chooses among the best moves that score the same, where 0 takes the first legal one. It varies a level too.
    pub seed: u64,
    /// The time held back from a clock for the runner's delay, for each move that may remain.
    pub move_overhead: Duration,
    /// Whether the protocols think on the opponent's time. The library itself never does.
    pub ponder: bool,
    /// An opponent for people, from 1 to 20, in place of the style. 0 is full strength.
    pub level: u8,
    /// Weights that replace the built-in ones on the boards that they serve.
    pub(crate) weights: Option<WeightsFile>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            size: Size::default(),
            opening: Opening::default(),
            dark_corner: DarkCorner::default(),
            style: Style::default(),
            threads: Threads::available(),
            hash: 64,
            own_book: true,
            multi_pv: 1,
            seed: 0,
            move_overhead: Duration::from_millis(10),
            ponder: false,
            level: 0,
            weights: None,
        }
    }
}

/// An option as a GUI needs to know it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionInfo {
    /// The name, as in `OwnBook`.
    pub name: &'static str,
    /// The current value, as [`Options::set`] would take it.
    pub value: String,
    /// The values that it takes.
    pub kind: OptionKind,
}

/// The values that an option takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// `true` or `false`.
    Switch,
    /// A whole number.
    Number(RangeInclusive<u64>),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// Text of some other form.
    Text,
}

/// Why an option was not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option '{0}'")]
    Unknown(String),
    /// The option, named first, does not take the value, for the reason given second.
    #[error("bad value for {0}: {1}")]
    BadValue(&'static str, String),
}

impl Options {
    /// The full board of a new game.
    pub fn start_position(&self) -> Position {
        Position::start(self.size, self.dark_corner, self.opening)
    }

    /// Every option, with its value.
    pub fn list(&self) -> Vec<OptionInfo> {
        let info = |name, value: &dyn Display, kind| OptionInfo { name, value: value.to_string(), kind };
        vec![
            info("Size", &self.size, OptionKind::Text),
            info("Opening", &self.opening, OptionKind::Choice(&["standard", "centre", "any", "none"])),
            info("DarkCorner", &self.dark_corner, OptionKind::Choice(&["bottom-left", "top-left"])),
            info("Style", &self.style, OptionKind::Choice(&["strong", "classic", "random"])),
            info("Threads", &self.threads, OptionKind::Number(THREADS)),
            info("Hash", &self.hash, OptionKind::Number(HASH)),
            info("OwnBook", &self.own_book, OptionKind::Switch),
            info("MultiPV", &self.multi_pv, OptionKind::Number(MULTI_PV)),
            info("Seed", &self.seed, OptionKind::Number(SEED)),
            info("MoveOverhead", &self.move_overhead.as_millis(), OptionKind::Number(MOVE_OVERHEAD)),
            info("Weights", &self.weights.as_ref().map_or(BUILT_IN, |file| &file.path), OptionKind::Text),
            info("Ponder", &self.ponder, OptionKind::Switch),
            info("Level", &self.level, OptionKind::Number(LEVEL)),
        ]
    }

    /// One option. Its name may be in any case, with or without spaces, hyphens and underscores.
    pub fn get(&self, name: &str) -> Result<OptionInfo, OptionError> {
        let plain = name.replace([' ', '-', '_'], "");
        let info = self.list().into_iter().find(|info| info.name.eq_ignore_ascii_case(&plain));
        info.ok_or_else(|| OptionError::Unknown(excerpt(name)))
    }

    /// Sets an option from text. It is named as for [`Options::get`]. An error changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let name = self.get(name)?.name;
        self.assign(name, value.trim()).map_err(|reason| OptionError::BadValue(name, reason))
    }

    /// A warning, if the `Weights` file does not serve this board.
    pub fn weights_warning(&self, size: Size) -> Option<String> {
        let file = self.weights.as_ref().filter(|file| !file.weights.scope().serves(size))?;
        let served = match file.weights.scope().boards {
            [least, most] if least == most => least.to_string(),
            [least, most] => format!("{least} to {most}"),
        };
        let path = excerpt(&file.path);
        Some(format!("warning: the weights '{path}' serve {served}, so {size} gets the built-in ones"))
    }

    pub(super) fn clamp(&mut self) {
        let into = |number: usize, range: RangeInclusive<u64>| {
            (number as u64).clamp(*range.start(), *range.end()) as usize
        };
        (self.threads, self.hash) = (into(self.threads, THREADS), into(self.hash, HASH));
        self.multi_pv = into(self.multi_pv, MULTI_PV);
        self.level = self.level.min(Level::HIGHEST);
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<(), String> {
        let reason = |error: ParseError| error.to_string();
        match name {
            "Size" => self.size = value.parse().map_err(reason)?,
            "Opening" => self.opening = value.parse().map_err(reason)?,
            "DarkCorner" => self.dark_corner = value.parse().map_err(reason)?,
            "Style" => self.style = choice(value, [Style::Strong, Style::Classic, Style::Random])?,
            "Threads" => self.threads = number(value, THREADS)? as usize,
            "Hash" => self.hash = available(number(value, HASH)? as usize)?,
            "OwnBook" => self.own_book = choice(value, [true, false])?,
            "MultiPV" => self.multi_pv = number(value, MULTI_PV)? as usize,
            "Seed" => self.seed = number(value, SEED)?,
            "MoveOverhead" => self.move_overhead = Duration::from_millis(number(value, MOVE_OVERHEAD)?),
            "Ponder" => self.ponder = choice(value, [true, false])?,
            "Level" => self.level = number(value, LEVEL)? as u8,
            "Weights" => self.weights = WeightsFile::named(value)?,
            _ => unreachable!("{name} is listed but cannot be set"),
        }
        Ok(())
    }
}

fn choice<T: Display + Copy, const N: usize>(text: &str, values: [T; N]) -> Result<T, String> {
    let found = values.into_iter().find(|value| value.to_string().eq_ignore_ascii_case(text));
    let names = values.map(|value| value.to_string());
    found.ok_or_else(|| {
        format!("'{}' is not {} or {}", excerpt(text), names[..N - 1].join(", "), names[N - 1])
    })
}

fn number(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let found = text.parse().ok().filter(|number| range.contains(number));
    found.ok_or_else(|| {
        format!("'{}' is not a whole number from {} to {}", excerpt(text), range.start(), range.end())
    })
}

/// Checks the memory as the option is set, so that the error does not come in the middle of a game.
fn available(mebibytes: usize) -> Result<usize, String> {
    Memory::is_available(mebibytes)
        .then_some(mebibytes)
        .ok_or_else(|| format!("this machine cannot give {mebibytes} MiB"))
}
