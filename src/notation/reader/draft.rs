//! A game as it was written, and how it becomes a checked record.

use std::cmp::Reverse;

use super::error::{Cause, RecordError};
use super::token;
use crate::notation::notes::Notes;
use crate::notation::record::{Origin, Record, Tags, VERSION, derived_tag};
use crate::notation::{BAD_BYTES, ParseError, excerpt, read_moves, read_setup};
use crate::rules::{Colour, DarkCorner, Game, Opening, Path, Position, Size};

/// Every move takes a stone off the board.
const MAX_MOVES: usize = Size::MAX_SIDE as usize * Size::MAX_SIDE as usize;

/// What a game is taken to have where its tags are silent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assumed {
    pub size: Option<Size>,
    pub likely_size: Option<Size>,
    pub corner: DarkCorner,
    pub opening: Opening,
}

#[derive(Debug, Default)]
pub struct Draft {
    assumed: Assumed,
    origin: Origin,
    last_line: usize,
    tags: Tags,
    /// The tags that follow from the game and have been seen.
    derived: Vec<&'static str>,
    size: Option<Size>,
    start: Option<Position>,
    winner: Option<Colour>,
    /// Each move with its line.
    moves: Vec<(usize, Path)>,
    /// How many of the moves came in the `FEN` tag.
    opening_plies: usize,
    past_tags: bool,
    closed: bool,
    /// An `Opening` tag that names no rule, with its line.
    opening_name: Option<(usize, String)>,
    notes: Notes,
}

/// How far the moves went on some board, and what stopped them.
struct Stuck {
    plies: usize,
    error: RecordError,
}

impl Draft {
    pub fn new(assumed: Assumed, line: usize) -> Draft {
        Draft { assumed, origin: Origin { line, ..Origin::default() }, last_line: line, ..Draft::default() }
    }

    /// Whether the moves have begun, so that a tag belongs to the next game.
    pub fn is_past_tags(&self) -> bool {
        self.past_tags
    }

    pub fn has_tags(&self) -> bool {
        !self.derived.is_empty() || !self.tags.0.is_empty()
    }

    pub fn has_tag(&self, name: &str) -> bool {
        derived_tag(name).map_or(self.tags.get(name).is_some(), |tag| self.derived.contains(&tag))
    }

    /// Whether `next` can be the next move, as far as the order of removals and jumps shows.
    pub fn may_go_on_with(&self, next: &Path) -> bool {
        match &self.moves[..] {
            _ if !next.landings().is_empty() => true,
            [(_, first)] => first.start().distance(next.start()) == 1,
            moves => moves.is_empty(),
        }
    }

    /// Starts from a board that stands outside any tag. `None` is `startpos`.
    pub fn set_start(&mut self, start: Option<Position>) {
        (self.start, self.origin.is_other_form, self.past_tags) = (start, true, true);
    }

    /// Takes the comments and variations that stand before the next tag, move or result.
    pub fn add_note(&mut self, note: &str, is_before_tag: bool) {
        match is_before_tag {
            true => self.notes.heading += note,
            false => self.notes.add(self.moves.len(), note),
        }
    }

    /// Remembers a line with bytes that are not text, if they have reached a tag.
    pub fn note_damage(&mut self, line: usize) {
        if self.tags.0.iter().any(|(_, value)| value.contains(BAD_BYTES)) {
            self.origin.damaged_tag.get_or_insert(line);
        }
    }

    pub fn add_tag(&mut self, name: &str, value: &str, line: usize) -> Result<(), Cause> {
        self.last_line = line;
        if self.has_tag(name) {
            return Err(Cause::RepeatedTag(name.to_owned()));
        }
        let Some(tag) = derived_tag(name) else { return Ok(self.tags.set(name, value)?) };
        self.derived.push(tag);
        match tag {
            "Format" => match value.trim().parse() {
                Ok(1..=VERSION) => {}
                Ok(newer @ 1..) => return Err(Cause::NewerFormat(newer)),
                _ => return Err(ParseError::unexpected(value, "a format version such as 1").into()),
            },
            "Size" => self.size = Some(value.parse()?),
            "DarkCorner" => self.assumed.corner = value.parse()?,
            "Opening" => match value.parse() {
                Ok(rule) => self.assumed.opening = rule,
                Err(_) => self.opening_name = Some((line, value.to_owned())),
            },
            "Result" => self.winner = token::whole_result(value)?,
            _ => {
                let moves;
                (self.start, moves) = read_setup(value)?;
                read_moves(moves).try_for_each(|path| self.add_move(path?, line))?;
                (self.opening_plies, self.past_tags) = (self.moves.len(), false);
            }
        }
        match (self.size, self.start.map(|start| start.size())) {
            (Some(tag), Some(fen)) if tag != fen => Err(Cause::TwoSizes { tag, fen }),
            _ => Ok(()),
        }
    }

    pub fn add_move(&mut self, path: Path, line: usize) -> Result<(), Cause> {
        if self.moves.len() == MAX_MOVES {
            return Err(Cause::TooManyMoves);
        }
        if path.landings().len() >= Size::MAX_SIDE.into() {
            return Err(ParseError::unexpected(&path.to_string(), "a jump that fits on a board").into());
        }
        (self.last_line, self.past_tags) = (line, true);
        self.moves.push((line, path));
        Ok(())
    }

    /// Takes the result that follows the moves.
    pub fn close(&mut self, winner: Option<Colour>, line: usize) -> Result<(), Cause> {
        if self.winner.zip(winner).is_some_and(|(tag, closing)| tag != closing) {
            return Err(Cause::TwoResults);
        }
        (self.winner, self.closed, self.last_line) = (self.winner.or(winner), true, line);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record, RecordError> {
        let is_ours = self.has_tag("Format");
        if let Some((line, name)) = self.opening_name.take() {
            // In PGN the tag is a name for the first moves. Only in our own records must it be a rule.
            let kept = match is_ours {
                true => name.parse::<Opening>().map(drop),
                false => self.tags.set("Opening", &name),
            };
            kept.map_err(|fault| Cause::from(fault).at(line))?;
        }
        let game = match self.start {
            Some(start) => self.replay(start.with_opening(self.assumed.opening)),
            None => self.replay_on_either_colouring(),
        };
        let game = game.map_err(|stuck| stuck.error)?;
        let winner = match (game.position().winner(), self.winner) {
            (Some(real), Some(stated)) if real != stated => Err(Cause::WrongWinner(stated)),
            // We always write the closing result, so one of our records without it has lost its end.
            (None, _) if is_ours && !self.closed => Err(Cause::CutShort),
            (real, stated) => Ok(real.or(stated)),
        };
        let winner = winner.map_err(|cause| cause.at(self.last_line))?;
        self.origin.is_other_form |= self.derived.is_empty() && !self.closed && game.moves().is_empty();
        let mut record = Record { winner, game, tags: self.tags, notes: self.notes, origin: self.origin };
        if !is_ours {
            seat_players(&mut record).map_err(|cause| cause.at(self.origin.line))?;
        }
        if self.opening_plies > 0 && record.tag("OpeningPlies").is_none() {
            // Only a game that has all the tags it may have goes without.
            record.set_tag("OpeningPlies", &self.opening_plies.to_string()).ok();
        }
        Ok(record)
    }

    /// If no tag gave the colouring, the first removal shows it.
    fn replay_on_either_colouring(&self) -> Result<Game, Stuck> {
        let usual = self.assumed.corner;
        let other = if usual == DarkCorner::TopLeft { DarkCorner::BottomLeft } else { DarkCorner::TopLeft };
        match self.replay_from_full_board(usual) {
            Err(first) if !self.has_tag("DarkCorner") && first.plies < self.moves.len() => self
                .replay_from_full_board(other)
                .map_err(|second| if second.plies > first.plies { second } else { first }),
            outcome => outcome,
        }
    }

    fn replay_from_full_board(&self, corner: DarkCorner) -> Result<Game, Stuck> {
        let on = |size| self.replay(Position::start(size, corner, self.assumed.opening));
        match self.size.or(self.assumed.size) {
            Some(size) => on(size),
            // Nothing can show the board, and nothing depends on it.
            None if self.moves.is_empty() => on(self.assumed.likely_size.unwrap_or_default()),
            None => self.replay_on_squares(on),
        }
    }

    fn replay(&self, start: Position) -> Result<Game, Stuck> {
        let mut game = Game::new(start);
        for (plies, (line, path)) in self.moves.iter().enumerate() {
            game.play(path).map_err(|reason| {
                let (ply, written, size) = (plies + 1, excerpt(&path.to_string()), start.size());
                Stuck { plies, error: Cause::Illegal { ply, written, size, reason }.at(*line) }
            })?;
        }
        Ok(game)
    }

    /// Finds the board of a game that names none: the one square on which it is legal, or else the one on
    /// which it is also over, or else the likely size.
    fn replay_on_squares(&self, on: impl Fn(Size) -> Result<Game, Stuck>) -> Result<Game, Stuck> {
        let likely = self.assumed.likely_size;
        let squares = (1..=Size::MAX_SIDE.into()).filter_map(|side| Size::new(side, side).ok());
        let (mut fitting, mut failures) = (Vec::new(), Vec::new());
        for size in likely.into_iter().chain(squares.filter(|&size| Some(size) != likely)) {
            match on(size) {
                Ok(game) => fitting.push(game),
                Err(stuck) => failures.push((size, stuck)),
            }
        }
        // A short game that is over on some tiny board only by chance has not stated that end.
        let is_likely = |game: &Game| Some(game.start().size()) == likely;
        let ends = |game: &Game| match self.winner {
            Some(stated) => game.position().winner() == Some(stated),
            None => game.position().winner().is_some() && game.start().size().width() >= 4,
        };
        let trusts_likely = self.winner.is_none() && fitting.first().is_some_and(is_likely);
        if !trusts_likely && fitting.iter().any(ends) {
            fitting.retain(ends);
        }
        let mut fitting = fitting.into_iter();
        match (fitting.next(), fitting.next()) {
            (Some(one), Some(other)) if !is_likely(&one) => {
                let cause = Cause::AmbiguousSize(one.start().size(), other.start().size());
                Err(Stuck { plies: self.moves.len(), error: cause.at(self.origin.line) })
            }
            (Some(game), _) => Ok(game),
            // The board on which the game got furthest is the one that was meant.
            (None, _) => {
                let usual = likely.unwrap_or_default();
                let furthest =
                    failures.into_iter().min_by_key(|(size, stuck)| (Reverse(stuck.plies), *size != usual));
                Err(furthest.expect("a board that does not fit has failed").1)
            }
        }
    }
}

/// cutegames names its first player first, and by default calls it `white`. That player is dark.
fn seat_players(record: &mut Record) -> Result<(), Cause> {
    if record.tag("Site").is_some_and(|site| site.eq_ignore_ascii_case("CuteGames")) {
        let is_player = |name: &str| ["Dark", "Light"].iter().any(|side| side.eq_ignore_ascii_case(name));
        let mut players = record.tags.0.iter_mut().map(|(name, _)| name).filter(|name| is_player(name));
        if let (Some(first), Some(second)) = (players.next(), players.next()) {
            (*first, *second) = ("Dark".into(), "Light".into());
        }
    }
    let name = |side| record.tag(if side == Colour::Dark { "Dark" } else { "Light" });
    match (record.winner, record.tag("Winner")) {
        (Some(side), named @ Some(_)) if named == name(!side) && named != name(side) => {
            Err(Cause::SwappedPlayers(side))
        }
        _ => Ok(()),
    }
}
