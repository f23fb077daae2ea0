//! The tokens of the main line, with the comments and variations between them set apart.

use std::io::BufRead;

use super::error::{Cause, RecordError};
use super::token::{self, Token};
use crate::notation::{BAD_BYTES, LineError, Lines};

/// The most bytes of notes that are kept for one game.
const MAX_NOTES: usize = 2 << 20;

#[derive(Debug)]
pub struct Scanner<R> {
    pub lines: Lines<R>,
    line: String,
    /// The number of the current line.
    pub number: usize,
    /// The empty lines just before it.
    pub blanks_before: usize,
    /// It has bytes that are not text.
    pub is_damaged: bool,
    /// The first line that had any.
    pub first_damaged: Option<usize>,
    /// The bytes of `line` that have been read.
    taken: usize,
    /// Where the latest token starts.
    token_start: usize,
    /// The comments, marks and variations that have been passed, as they were written, if they are wanted.
    pub notes: Option<String>,
    /// The bytes of the current game's notes, with those that were taken.
    pub noted: usize,
}

impl<R: BufRead> Scanner<R> {
    pub fn new(source: R) -> Scanner<R> {
        Scanner {
            lines: Lines::new(source),
            line: String::new(),
            number: 0,
            blanks_before: 0,
            is_damaged: false,
            first_damaged: None,
            taken: 0,
            token_start: 0,
            notes: None,
            noted: 0,
        }
    }

    /// What is left of the current line.
    pub fn rest(&self) -> &str {
        &self.line[self.taken..]
    }

    pub fn whole_line(&self) -> &str {
        &self.line
    }

    pub fn is_at_line_start(&self) -> bool {
        self.taken == 0
    }

    pub fn skip_line(&mut self) {
        self.taken = self.line.len();
    }

    /// Makes the latest token the next one again.
    pub fn unread(&mut self) {
        self.taken = self.token_start;
    }

    pub fn take_notes(&mut self) -> String {
        self.notes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Moves on to a line that has something left, or returns false at the end of the text.
    pub fn fill(&mut self) -> Result<bool, RecordError> {
        self.fill_within(usize::MAX)
    }

    /// As [`Scanner::fill`], but gives up at once after more than `blanks` empty lines, so that it suits a pipe.
    pub fn fill_within(&mut self, blanks: usize) -> Result<bool, RecordError> {
        while self.rest().is_empty() {
            self.blanks_before = if self.line.is_empty() { self.blanks_before + 1 } else { 0 };
            if self.blanks_before > blanks {
                return Ok(false);
            }
            let Some(next) = self.lines.next() else { return Ok(false) };
            self.is_damaged = next.is_err();
            let text;
            (self.number, text) = match next {
                Ok((number, text)) | Err(LineError::NotText { number, text }) => (number, text),
                Err(LineError::TooLong { number, .. }) => return Err(Cause::LongLine.at(number)),
                Err(LineError::Io(error)) => return Err(Cause::Io(error).at(self.number + 1)),
            };
            (self.line, self.taken) = (text.trim().to_owned(), 0);
            self.first_damaged = self.first_damaged.or(self.is_damaged.then_some(self.number));
        }
        Ok(true)
    }

    /// The next token of a line that has something left. A whole comment or variation is one [`Token::Nothing`].
    pub fn main_line_token(&mut self) -> Result<Token, RecordError> {
        let token = self.token()?;
        let text = self.line[self.token_start..self.taken].to_owned();
        match token {
            Token::Mark if text.starts_with('$') => self.note(&format!(" {text}"))?,
            Token::Mark => self.note(&text)?,
            Token::LineComment => self.note(&format!("\n{text}\n"))?,
            Token::OpenComment => {
                self.note(" {")?;
                self.finish_comment()?;
            }
            Token::OpenVariation => {
                self.note(" (")?;
                self.finish_variation()?;
            }
            _ => return Ok(token),
        }
        Ok(Token::Nothing)
    }

    /// Starts a note, which needs no gap at the start of a line.
    fn note(&mut self, text: &str) -> Result<(), RecordError> {
        let starts_line = self.notes.as_ref().is_some_and(|notes| notes.ends_with('\n'));
        self.keep(text.strip_prefix(['\n', ' ']).filter(|_| starts_line).unwrap_or(text))
    }

    fn keep(&mut self, text: &str) -> Result<(), RecordError> {
        if let Some(notes) = &mut self.notes {
            *notes += text;
            self.noted += text.len();
        }
        if self.noted > MAX_NOTES { Err(Cause::LongNotes.at(self.number)) } else { Ok(()) }
    }

    /// As [`Scanner::fill`], inside a comment or a variation, whose line breaks are kept.
    fn fill_note(&mut self) -> Result<bool, RecordError> {
        let (before, is_filled) = (self.number, self.fill()?);
        (before..self.number).try_for_each(|_| self.keep("\n")).map(|()| is_filled)
    }

    /// Notes the current line from `start` to where it has been read.
    fn note_from(&mut self, start: usize) -> Result<(), RecordError> {
        let text = self.line[start..self.taken].to_owned();
        self.keep(&text)
    }

    fn finish_variation(&mut self) -> Result<(), RecordError> {
        let (mut depth, opened_on) = (1usize, self.number);
        while depth > 0 {
            let token = if self.fill_note()? { Some(self.token()?) } else { None };
            let Some(token) = token.filter(|token| !matches!(token, Token::Tag(..))) else {
                return Err(Cause::Unclosed('(').at(opened_on));
            };
            self.note_from(self.token_start)?;
            match token {
                Token::OpenComment => self.finish_comment()?,
                Token::OpenVariation => depth += 1,
                Token::CloseVariation => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn finish_comment(&mut self) -> Result<(), RecordError> {
        let opened_on = self.number;
        while self.fill_note()? {
            let (start, rest) = (self.taken, self.rest());
            let end = rest.find('}');
            // A comment that starts on a later line shows that this one has run on, perhaps over whole games.
            if self.number > opened_on && rest[..end.unwrap_or(rest.len())].contains('{') {
                break;
            }
            self.taken += end.map_or(rest.len(), |at| at + 1);
            self.note_from(start)?;
            if end.is_some() {
                return Ok(());
            }
        }
        Err(Cause::Unclosed('{').at(opened_on))
    }

    pub fn token(&mut self) -> Result<Token, RecordError> {
        let (rest, token) = token::next(self.rest()).map_err(|cause| self.fault(cause))?;
        (self.token_start, self.taken) = (self.taken, self.line.len() - rest.len());
        Ok(token)
    }

    /// A fault in the current line. Where it quotes bytes that are not text, those are the cause.
    pub fn fault(&self, cause: Cause) -> RecordError {
        let is_not_text = self.is_damaged && cause.to_string().contains(BAD_BYTES);
        if is_not_text { Cause::NotText } else { cause }.at(self.number)
    }
}
