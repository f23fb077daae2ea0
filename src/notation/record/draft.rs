//! A game as it was written, and how it becomes a checked record.

use std::cmp::Reverse;

use super::error::{Cause, RecordError};
use super::notes::Notes;
use super::{DERIVED_TAGS, OPENING_PLIES, Origin, Record, VERSION, players, put_tag, token, usual_name};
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
    first_line: usize,
    last_line: usize,
    tags: Vec<(String, String)>,
    /// A bit for each of the derived tags that has been seen.
    seen: u8,
    versioned: bool,
    size: Option<Size>,
    start: Option<Position>,
    winner: Option<Colour>,
    /// Each move with its line.
    moves: Vec<(usize, Path)>,
    /// How many of the moves came in the `FEN` tag.
    opening_plies: usize,
    past_tags: bool,
    closed: bool,
    /// No tag gave the colouring, so the first removal shows it.
    is_corner_open: bool,
    /// An `Opening` tag that names no rule, with its line.
    opening_name: Option<(usize, String)>,
    notes: Notes,
    is_other_form: bool,
    damaged_tag: Option<usize>,
}

/// How far the moves went on some board, and what stopped them.
struct Stuck {
    plies: usize,
    error: RecordError,
}

impl Draft {
    pub fn new(assumed: Assumed, line: usize) -> Draft {
        Draft { assumed, first_line: line, last_line: line, is_corner_open: true, ..Draft::default() }
    }

    /// Whether the moves have begun, so that a tag belongs to the next game.
    pub fn is_past_tags(&self) -> bool {
        self.past_tags
    }

    pub fn has_tags(&self) -> bool {
        self.seen != 0 || !self.tags.is_empty()
    }

    pub fn has_tag(&self, name: &str) -> bool {
        match DERIVED_TAGS.iter().position(|derived| derived.eq_ignore_ascii_case(name)) {
            Some(index) => self.seen & 1 << index != 0,
            None => self.tags.iter().any(|(known, _)| known.eq_ignore_ascii_case(usual_name(name))),
        }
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
        (self.start, self.is_other_form, self.past_tags) = (start, true, true);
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
        if self.tags.iter().any(|(_, value)| value.contains(BAD_BYTES)) {
            self.damaged_tag.get_or_insert(line);
        }
    }

    pub fn add_tag(&mut self, name: &str, value: &str, line: usize) -> Result<(), Cause> {
        self.last_line = line;
        let Some(index) = DERIVED_TAGS.iter().position(|derived| derived.eq_ignore_ascii_case(name)) else {
            let earlier = put_tag(&mut self.tags, name, value)?;
            return earlier.map_or(Ok(()), |_| Err(Cause::RepeatedTag(name.to_owned())));
        };
        if self.seen & 1 << index != 0 {
            return Err(Cause::RepeatedTag(name.to_owned()));
        }
        self.seen |= 1 << index;
        match DERIVED_TAGS[index] {
            "Format" => match value.trim().parse() {
                Ok(1..=VERSION) => self.versioned = true,
                Ok(newer @ 1..) => return Err(Cause::NewerFormat(newer)),
                _ => return Err(ParseError::unexpected(value, "a format version such as 1").into()),
            },
            "Size" => self.size = Some(value.parse()?),
            "DarkCorner" => (self.assumed.corner, self.is_corner_open) = (value.parse()?, false),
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
        if let Some((line, name)) = self.opening_name.take() {
            // In PGN the tag is a name for the first moves. Only in our own records must it be a rule.
            let kept = match self.versioned {
                true => name.parse::<Opening>().map(drop),
                false => put_tag(&mut self.tags, "Opening", &name).map(drop),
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
            (None, _) if self.versioned && !self.closed => Err(Cause::CutShort),
            (real, stated) => Ok(real.or(stated)),
        };
        let winner = winner.map_err(|cause| cause.at(self.last_line))?;
        let Draft { first_line: line, is_other_form, damaged_tag, tags, notes, .. } = self;
        let is_other_form = is_other_form || self.seen == 0 && !self.closed && game.moves().is_empty();
        let mut record =
            Record { winner, game, tags, notes, origin: Origin { line, is_other_form, damaged_tag } };
        if !self.versioned {
            players::seat(&mut record).map_err(|cause| cause.at(line))?;
        }
        if self.opening_plies > 0 && record.tag(OPENING_PLIES).is_none() {
            // Only a game that has all the tags it may have goes without.
            record.set_tag(OPENING_PLIES, &self.opening_plies.to_string()).ok();
        }
        Ok(record)
    }

    fn replay_on_either_colouring(&self) -> Result<Game, Stuck> {
        let (usual, other) = match self.assumed.corner {
            DarkCorner::BottomLeft => (DarkCorner::BottomLeft, DarkCorner::TopLeft),
            DarkCorner::TopLeft => (DarkCorner::TopLeft, DarkCorner::BottomLeft),
        };
        match self.replay_from_full_board(usual) {
            Err(first) if self.is_corner_open && first.plies < self.moves.len() => self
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
                Err(Stuck { plies: self.moves.len(), error: cause.at(self.first_line) })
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
