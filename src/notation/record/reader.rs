//! Reading records one at a time from a stream.

use std::io::BufRead;

use super::Record;
use super::draft::{Assumed, Draft};
use super::error::{Cause, RecordError};
use super::token::{self, Token};
use crate::notation::{BAD_BYTES, LineError, Lines};
use crate::rules::{DarkCorner, Opening, Size};

/// Reads any number of games, holding one at a time, and checks every move. It ends at the first error.
///
/// It reads what [`Record`] prints, the PGN files of tournament runners, and bare lists of moves, in UTF-8
/// or UTF-16. A game that names no size gets the one square board that it fits.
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
    lines: Lines<R>,
    assumed: Assumed,
    line: String,
    number: usize,
    /// `line` has bytes that are not text, which only a comment may hold.
    is_damaged: bool,
    /// The bytes of `line` that have been read.
    taken: usize,
    /// A tag that ended one game by starting the next.
    held: Option<Token>,
    failed: bool,
}

impl<R: BufRead> Records<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Records<R> {
        let (lines, assumed) = (Lines::new(source), Assumed::default());
        Records {
            lines,
            assumed,
            line: String::new(),
            number: 0,
            is_damaged: false,
            taken: 0,
            held: None,
            failed: false,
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

    fn read_game(&mut self) -> Result<Option<Record>, RecordError> {
        let mut current: Option<Draft> = None;
        while let Some(token) = self.main_line_token()? {
            let line = self.number;
            if current.is_none() && matches!(token, Token::Result(_)) {
                return Err(Cause::StrayResult.at(line));
            }
            let draft = current.get_or_insert_with(|| Draft::new(self.assumed, line));
            match token {
                Token::Tag(..) if draft.is_past_tags() => {
                    self.held = Some(token);
                    break;
                }
                Token::Tag(name, value) => draft.add_tag(&name, &value, line),
                Token::Move(path) => draft.add_move(path, line),
                Token::Result(winner) => {
                    draft.close(winner, line).map_err(|cause| cause.at(line))?;
                    break;
                }
                _ => Err(Cause::Unopened),
            }
            .map_err(|cause| cause.at(line))?;
        }
        current.map(Draft::finish).transpose()
    }

    /// The next token that is in no comment and no variation.
    fn main_line_token(&mut self) -> Result<Option<Token>, RecordError> {
        let (mut depth, mut opened_on) = (0usize, 0);
        loop {
            match self.token()? {
                Some(Token::Nothing) => {}
                Some(Token::OpenComment) => self.skip_comment()?,
                Some(Token::OpenVariation) => {
                    opened_on = if depth == 0 { self.number } else { opened_on };
                    depth += 1;
                }
                token if depth == 0 => return Ok(token),
                Some(Token::CloseVariation) => depth -= 1,
                None | Some(Token::Tag(..)) => return Err(Cause::Unclosed('(').at(opened_on)),
                Some(Token::Move(_) | Token::Result(_)) => {}
            }
        }
    }

    fn skip_comment(&mut self) -> Result<(), RecordError> {
        let opened_on = self.number;
        while self.fill()? {
            let rest = &self.line[self.taken..];
            let end = rest.find('}');
            // A comment that starts on a later line shows that this one has run on, perhaps over whole games.
            if self.number > opened_on && rest[..end.unwrap_or(rest.len())].contains('{') {
                break;
            }
            self.taken += end.map_or(rest.len(), |at| at + 1);
            if end.is_some() {
                return Ok(());
            }
        }
        Err(Cause::Unclosed('{').at(opened_on))
    }

    fn token(&mut self) -> Result<Option<Token>, RecordError> {
        if self.held.is_some() || !self.fill()? {
            return Ok(self.held.take());
        }
        let (rest, token) = match token::next(&self.line[self.taken..]) {
            Err(cause) if self.is_damaged && cause.to_string().contains(BAD_BYTES) => Err(Cause::NotText),
            Ok((_, Token::Tag(_, value))) if self.is_damaged && value.contains(BAD_BYTES) => {
                Err(Cause::NotText)
            }
            found => found,
        }
        .map_err(|cause| cause.at(self.number))?;
        self.taken = self.line.len() - rest.len();
        Ok(Some(token))
    }

    /// Moves on to a line that has something left, or returns false at the end of the text.
    fn fill(&mut self) -> Result<bool, RecordError> {
        while self.taken == self.line.len() {
            let Some(next) = self.lines.next() else { return Ok(false) };
            self.is_damaged = next.is_err();
            (self.number, self.line) = match next {
                Ok((number, text)) | Err(LineError::NotText { number, text }) => (number, text),
                Err(LineError::TooLong { number, .. }) => return Err(Cause::LongLine.at(number)),
                Err(LineError::Io(error)) => return Err(Cause::Io(error).at(self.number + 1)),
            };
            self.taken = 0;
        }
        Ok(true)
    }
}

impl<R: BufRead> Iterator for Records<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.read_game().inspect_err(|_| self.failed = true).transpose()
    }
}
