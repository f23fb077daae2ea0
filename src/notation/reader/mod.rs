//! Reading records one at a time from a stream.

mod board;
mod draft;
mod error;
mod scanner;
mod sgf;
mod sgf_syntax;
mod token;
mod variations;

use std::io::BufRead;

use self::draft::{Assumed, Draft};
use self::error::Cause;
pub use self::error::RecordError;
use self::scanner::Scanner;
use self::token::Token;
use super::{Record, read_moves};
use crate::rules::{Colour, DarkCorner, Opening, Size};

/// Reads any number of games, holding one at a time, and checks every move. It ends at the first error.
///
/// It reads what [`Record`] prints, the PGN files of tournament runners, SGF, bare lists of moves and
/// bare boards, in UTF-8 or UTF-16. A game that names no size gets the one square board that it fits.
///
/// ```
/// let text = "[Black \"Ana\"] [Size \"8\"] 1. h8 h7 2. F8 - H8 {forced} f7xh7 *";
/// let mut records = konane::notation::Records::new(text.as_bytes());
/// let record = records.next().expect("there is a game")?;
/// assert_eq!(record.tag("Dark"), Some("Ana"));
/// assert_eq!(record.game().moves().len(), 4);
/// # Ok::<(), konane::notation::RecordError>(())
/// ```
#[derive(Debug)]
pub struct Records<R> {
    scanner: Scanner<R>,
    assumed: Assumed,
    boards: board::Expected,
    /// The text is a list of positions: a board is whole without moves, and each list of moves has its own line.
    is_list: bool,
    /// A faulty game gives an error, and the later ones are still read.
    passes_faults: bool,
    /// The later games of an SGF text, which is read whole.
    waiting: std::vec::IntoIter<Result<Draft, RecordError>>,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Reading,
    /// An entry had a fault on this line, and the rest of it is to be passed over.
    AfterFault(usize),
    Ended,
}

impl<R: BufRead> Records<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Records<R> {
        let (scanner, (assumed, boards, waiting)) = (Scanner::new(source), Default::default());
        Records {
            scanner,
            assumed,
            boards,
            is_list: false,
            passes_faults: false,
            waiting,
            state: State::Reading,
        }
    }

    /// Plays the games that name no size on this one.
    #[must_use]
    pub fn with_size(mut self, size: Size) -> Records<R> {
        self.assumed.size = Some(size);
        self
    }

    /// Plays a game that names no size on this one if it fits, unless its stated end shows another. Without
    /// this, a game that fits several boards is an error.
    #[must_use]
    pub fn with_likely_size(mut self, size: Size) -> Records<R> {
        self.assumed.likely_size = Some(size);
        self
    }

    /// Sets the colouring and the opening rule of the games that name none.
    #[must_use]
    pub fn with_rules(mut self, corner: DarkCorner, opening: Opening) -> Records<R> {
        (self.assumed.corner, self.assumed.opening) = (corner, opening);
        self
    }

    /// Sets the side to move on the boards that name none.
    pub(crate) fn with_turn(mut self, turn: Option<Colour>) -> Records<R> {
        self.boards.turn = turn;
        self
    }

    /// Goes on after a faulty game, where its end can be found.
    pub(crate) fn passing_faults(mut self) -> Records<R> {
        self.passes_faults = true;
        self
    }

    /// Takes the text as a list of positions, such as a book of openings. A board is given as soon as it is whole,
    /// with `turn` to move if it names no side, and a size stands for its full board. A faulty entry gives an error,
    /// and the later ones are still read.
    #[must_use]
    pub fn listing_positions(mut self, turn: Option<Colour>) -> Records<R> {
        (self.is_list, self.boards) = (true, board::Expected { turn, is_likely: true, is_alone: false });
        self
    }

    /// Takes the text as one position, in which empty lines mean nothing.
    pub(crate) fn holding_one_position(mut self, turn: Colour) -> Records<R> {
        self = self.listing_positions(Some(turn));
        self.boards.is_alone = true;
        self
    }

    /// Keeps the comments, marks and variations, so that a record prints with them.
    pub(crate) fn keeping_notes(mut self) -> Records<R> {
        self.scanner.notes = Some(String::new());
        self
    }

    /// Gives `last` the comments that follow its result, if no game does. Returns whether none does.
    pub(crate) fn add_closing_notes(&mut self, last: &mut Record) -> Result<bool, RecordError> {
        let is_last = self.read_game()?.map(Draft::finish).transpose()?.is_none();
        if is_last {
            last.notes.ending = self.scanner.take_notes();
        }
        Ok(is_last)
    }

    /// The first line so far that had bytes which are not text, even in a comment.
    pub(crate) fn first_damaged_line(&self) -> Option<usize> {
        self.scanner.first_damaged
    }

    fn read_game(&mut self) -> Result<Option<Draft>, RecordError> {
        let mut current: Option<Draft> = None;
        self.scanner.noted = 0;
        while self.waiting.len() == 0 && self.scanner.fill()? {
            let (line, text) = (self.scanner.number, self.scanner.rest());
            if self.scanner.is_at_line_start() && !current.as_ref().is_some_and(Draft::has_tags) {
                let (is_sgf, is_board) = (sgf::starts_sgf(text), board::starts_board(text, self.boards));
                match &current {
                    // The moves after a rule must not be lost.
                    Some(_) if board::is_rule(text) => {}
                    Some(draft) if is_board || self.is_list && starts_another_list(draft, text) => break,
                    None if is_sgf => {
                        self.waiting = sgf::read(&mut self.scanner, self.assumed)?.into_iter();
                        break;
                    }
                    None if is_board => {
                        current = Some(self.read_board()?);
                        if self.is_list {
                            break;
                        }
                        continue;
                    }
                    _ => {}
                }
            }
            let follows_blank = self.scanner.is_at_line_start() && self.scanner.blanks_before > 0;
            let token = match self.scanner.main_line_token()? {
                Token::Nothing => continue,
                Token::Result(_) if current.is_none() => return Err(Cause::StrayResult.at(line)),
                token => token,
            };
            let draft = current.get_or_insert_with(|| Draft::new(self.assumed, line));
            // A game with no moves ends where its tags start again.
            if matches!(&token, Token::Tag(name, _) if draft.is_past_tags() || follows_blank && draft.has_tag(name))
            {
                self.scanner.unread();
                break;
            }
            draft.add_note(&self.scanner.take_notes(), matches!(token, Token::Tag(..)));
            match token {
                Token::Tag(name, value) => draft.add_tag(&name, &value, line),
                Token::Move(path) => draft.add_move(path, line),
                Token::Result(winner) => {
                    return draft.close(winner, line).map(|()| current).map_err(|cause| cause.at(line));
                }
                _ => Err(Cause::Unopened),
            }
            .map_err(|cause| self.scanner.fault(cause))?;
            if self.scanner.is_damaged {
                draft.note_damage(line);
            }
        }
        if let Some(draft) = &mut current {
            draft.add_note(&self.scanner.take_notes(), false);
        }
        current.map(Ok).or_else(|| self.waiting.next()).transpose()
    }

    /// Passes over the rest of a game from its faulty line: up to its result, or to the tags of the next.
    fn skip_game(&mut self) -> Result<(), RecordError> {
        loop {
            let line = self.scanner.whole_line();
            let is_tags = line.starts_with('[') && line.ends_with(']');
            let is_last = line.rsplit(' ').next().is_some_and(|word| token::whole_result(word).is_ok());
            self.scanner.skip_line();
            if is_last || !self.scanner.fill()? {
                return Ok(());
            }
            if self.scanner.rest().starts_with('[') && (!is_tags || self.scanner.blanks_before > 0) {
                return Ok(());
            }
        }
    }

    fn read_board(&mut self) -> Result<Draft, RecordError> {
        let line = self.scanner.number;
        let (start, moves) = board::read(&mut self.scanner, self.boards, self.assumed)?;
        // `startpos` is the board of the options, as it is in UGI.
        let size = self.assumed.size.or(self.assumed.likely_size.filter(|_| self.is_list));
        let mut draft = Draft::new(Assumed { size, ..self.assumed }, line);
        draft.set_start(start);
        let added = read_moves(&moves).try_for_each(|path| draft.add_move(path?, line));
        added.map(|()| draft).map_err(|cause| self.scanner.fault(cause))
    }
}

/// In a list of positions, a line that starts with a removal starts a game, unless it is the second of two.
fn starts_another_list(draft: &Draft, line: &str) -> bool {
    matches!(board::first_token(line), Ok(Token::Move(path)) if !draft.may_go_on_with(&path))
}

impl<R: BufRead> Iterator for Records<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let skipped = match self.state {
            State::Reading => Ok(()),
            State::AfterFault(line)
                if self.is_list || board::starts_board(self.scanner.whole_line(), self.boards) =>
            {
                board::skip_faulty(&mut self.scanner, line, self.boards)
            }
            State::AfterFault(_) => self.skip_game(),
            State::Ended => return None,
        };
        let draft = skipped.and_then(|()| self.read_game());
        let is_read_whole = draft.is_ok() || self.waiting.len() > 0;
        let record = draft.and_then(|draft| draft.map(Draft::finish).transpose());
        self.state = match &record {
            Ok(_) => State::Reading,
            Err(error) if error.is_io() => State::Ended,
            Err(error) if self.is_list => State::AfterFault(error.line()),
            Err(_) if self.passes_faults && is_read_whole => State::Reading,
            // A fault on an earlier line, such as an open comment, may have swallowed games.
            Err(error) if self.passes_faults && error.line() == self.scanner.number => {
                State::AfterFault(error.line())
            }
            Err(_) => State::Ended,
        };
        record.transpose()
    }
}
