//! What subcommands read: positions, lists of them and game records. `-` is standard input, and an error names
//! the file, the line and the cause.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::flags::EngineFlags;
use super::say;
use konane::engine::Options;
use konane::files::expand_home;
use konane::notation::{Record, RecordError, Records, excerpt, printable};
use konane::rules::{Colour, Game, Position, Size};

/// Lists are read whole, so that a typing error does not wait behind hours of work.
const MAX_LISTED: usize = 1_000_000;

/// The flag of every subcommand that takes positions.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Turn {
    /// The side to move, for a board that names none
    #[arg(long, value_name = "dark|light")]
    turn: Option<Colour>,
}

/// Reads positions in every form: FENs, drawn boards, and games, which stand for their last position.
pub struct PositionReader {
    options: Options,
    /// The board of a game that names none. Without it, the moves may show another than the default.
    size: Option<Size>,
    turn: Option<Colour>,
    /// Whether to say so, once, if a board with one gap is read as an opening.
    notes_opening: Cell<bool>,
}

impl PositionReader {
    pub fn new(flags: &EngineFlags, Turn { turn }: Turn) -> anyhow::Result<PositionReader> {
        let options = flags.options()?;
        let notes_opening = Cell::new(!flags.has("Opening"));
        Ok(PositionReader { notes_opening, size: flags.has("Size").then_some(options.size), options, turn })
    }

    /// Plays every game that names no board on that of the options.
    pub fn on_one_board(self) -> PositionReader {
        PositionReader { size: Some(self.options.size), ..self }
    }

    /// The positions of an argument: a size for its full board, a file, `-`, or a position as text.
    pub fn argument(&self, text: &str) -> anyhow::Result<Vec<Position>> {
        let (path, size) = (Path::new(text), text.parse::<Size>());
        if let Ok(size) = size {
            return Ok(vec![Position::start(size, self.options.dark_corner, self.options.opening)]);
        }
        if text == "-" || expand_home(path).exists() {
            let positions = self.list(path, |position, _| Ok(position))?;
            // A pipe from a split that has no jobs left is empty, and that is no mistake.
            ensure!(text == "-" || !positions.is_empty(), "{} has no position in it", name(path));
            return Ok(positions);
        }
        let read = self.records(text.as_bytes()).map(|record| match record {
            Ok(record) => self.last_position(&record),
            Err(_) if text.chars().all(|c| c.is_ascii_digit() || "xX ".contains(c)) => {
                Err(size.clone().unwrap_err().into())
            }
            Err(error) if text.trim().contains('\n') => Err(advised(&error, &error)),
            Err(error) => Err(advised(&error, error.cause())),
        });
        let positions = read.collect::<anyhow::Result<Vec<_>>>();
        let positions =
            positions.and_then(|all| if all.is_empty() { Err(anyhow!("it is blank")) } else { Ok(all) });
        positions.with_context(|| format!("'{}' is not a file, a size or a FEN", excerpt(text)))
    }

    /// All the positions of a file. `keep` sees each with the game that leads to it, and may refuse it.
    pub fn list<T>(
        &self,
        path: &Path,
        keep: impl Fn(Position, &Game) -> anyhow::Result<T>,
    ) -> anyhow::Result<Vec<T>> {
        let mut count = 0;
        let counted = |position, game: &Game| {
            count += 1;
            ensure!(count <= MAX_LISTED, "the limit is {MAX_LISTED} positions");
            keep(position, game)
        };
        self.stream(path, counted)?.collect()
    }

    /// The positions of a file, each as soon as its line or its grid has come. It goes on after a faulty one.
    pub fn stream<'a, T, K: FnMut(Position, &Game) -> anyhow::Result<T>>(
        &'a self,
        path: &Path,
        mut keep: K,
    ) -> anyhow::Result<impl Iterator<Item = anyhow::Result<T>> + use<'a, T, K>> {
        let name = name(path);
        Ok(self.records(open(path)?).map(move |record| {
            let record = record.map_err(|error| advised(&error, &error)).with_context(|| name.clone())?;
            let kept = self.last_position(&record).and_then(|position| keep(position, record.game()));
            kept.with_context(|| format!("{name}: line {}", record.line()))
        }))
    }

    fn records<R: BufRead>(&self, source: R) -> Records<R> {
        let Options { size, dark_corner, opening, .. } = self.options;
        let records = Records::new(source).with_rules(dark_corner, opening).listing_positions(self.turn);
        match self.size {
            Some(size) => records.with_size(size),
            None => records.with_likely_size(size),
        }
    }

    /// Searches and matches go by the `Opening` option, so a record's own rule must make no difference.
    fn last_position(&self, record: &Record) -> anyhow::Result<Position> {
        let recorded = record.game().position();
        let (position, rule) = (recorded.with_opening(self.options.opening), recorded.opening());
        ensure!(
            position == *recorded || position.legal_moves() == recorded.legal_moves(),
            "the game is still in its opening, under the rule {rule}: give --opening {rule}"
        );
        let is_given =
            record.game().moves().is_empty() && position.stone_count() + 1 == position.size().area();
        if is_given
            && position.legal_moves().iter().any(|legal| legal.is_removal())
            && self.notes_opening.take()
        {
            say(&format!(
                "note: {position} is read as an opening, so light removes a stone: --opening none allows only jumps"
            ));
        }
        Ok(position)
    }
}

/// The `words` of a fault, and the flag that mends it.
fn advised(error: &RecordError, words: impl Display) -> anyhow::Error {
    anyhow!("{words}{}", if error.lacks_turn() { ", or give --turn dark or light" } else { "" })
}

/// Checks the path of a file that is written and later read back.
pub fn resumable_file() -> impl TypedValueParser<Value = PathBuf> {
    let check = |path: PathBuf| {
        Some(expand_home(path))
            .filter(|path| path != Path::new("-"))
            .ok_or("it is read back, so it must be a file")
    };
    PathBufValueParser::new().try_map(check)
}

/// Makes the first of `STEM.END`, `STEM-2.END` and so on that does not exist.
pub fn create_numbered(stem: &str, end: &str) -> io::Result<PathBuf> {
    let names = (1..)
        .map(|number| if number == 1 { format!("{stem}.{end}") } else { format!("{stem}-{number}.{end}") });
    let mut made = names.map(|name| File::create_new(&name).map(|_| name.into()));
    let is_taken =
        |made: &io::Result<_>| made.as_ref().is_err_and(|e| e.kind() == io::ErrorKind::AlreadyExists);
    made.find(|made| !is_taken(made)).expect("the names have no end")
}

/// The games of a file. The flags give the board and the rules of those that name none.
pub fn records(
    path: &Path,
    flags: &EngineFlags,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Record>> + use<>> {
    let (options, name) = (flags.options()?, name(path));
    let mut records = Records::new(open(path)?).with_rules(options.dark_corner, options.opening);
    if flags.has("Size") {
        records = records.with_size(options.size);
    }
    Ok(records.map(move |record| {
        let record = record.with_context(|| name.clone())?;
        record.warning().inspect(|warning| say(&format!("warning: {name}: {warning}")));
        Ok(record)
    }))
}

/// A file as messages name it, with no terminal escapes.
pub fn name(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text == "-" => "standard input".to_owned(),
        text if printable(&text) != text => format!("{text:?}"),
        text => text.into_owned(),
    }
}

pub fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(expand_home(path)).with_context(|| format!("cannot read {}", name(path)))?;
    Ok(Box::new(BufReader::new(file)))
}
