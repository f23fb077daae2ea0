//! Lines of text, however they were saved.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, BufRead, Cursor, Read};

/// The bytes that a line may have, as UTF-8 and without its ending.
const LIMIT: usize = 1 << 20;

pub const BAD_BYTES: char = char::REPLACEMENT_CHARACTER;

/// Why a line could not be read. Reading may go on with the next line, except after [`LineError::Io`].
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    /// The line is longer than 1 MiB.
    #[error("line {number} is longer than the limit of 1 MiB")]
    TooLong {
        /// The line's number, counted from 1.
        number: usize,
        /// The part that was read.
        start: String,
    },
    /// The line has bytes that stand for no character.
    #[error("line {number} is not valid UTF-8 or UTF-16")]
    NotText {
        /// The line's number, counted from 1.
        number: usize,
        /// The line with [`BAD_BYTES`] in their place. They do no harm in a comment.
        text: String,
    },
    /// The source failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    /// Holds the byte order.
    Utf16(fn([u8; 2]) -> u16),
}

/// Reads text line by line, and yields each line with its number, counted from 1.
///
/// The text is UTF-8, or UTF-16 after a byte-order mark. Lines end in LF, CRLF or CR, and the last need not. Tabs
/// become spaces, and other control characters are dropped. It never waits for input beyond an LF, so it suits a
/// pipe, and it never holds more than the 1 MiB that may stand between two LFs.
#[derive(Debug)]
pub struct Lines<R> {
    source: R,
    /// Unknown until the first bytes have come.
    encoding: Option<Encoding>,
    number: usize,
    /// The last line was refused before its end, so that an endless one gets its refusal too.
    within_line: bool,
    ended: bool,
    drops_cr: bool,
    /// Lines that end in CR, and were read together with the last one.
    rest: Cursor<Vec<u8>>,
}

impl<R: BufRead> Lines<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Lines<R> {
        Lines {
            source,
            encoding: None,
            number: 0,
            within_line: false,
            ended: false,
            drops_cr: false,
            rest: Cursor::default(),
        }
    }

    /// For a protocol, where GTP wants every CR dropped. One still ends a line in a text that has no LF at all.
    pub fn of_commands(source: R) -> Lines<R> {
        Lines { drops_cr: true, ..Lines::new(source) }
    }

    /// The next line as UTF-8, cut just past the limit, or `None` at the end of the text.
    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        if self.rest.read_until(b'\r', &mut bytes)? > 0 {
            return Ok(Some(bytes));
        }
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => self.detect(&mut bytes)?,
        };
        self.encoding = Some(encoding);
        while self.within_line && !self.ended {
            self.read_part(encoding, &mut bytes)?;
            bytes.clear();
        }
        if !self.ended && !bytes.ends_with(b"\n") {
            self.read_part(encoding, &mut bytes)?;
        }
        let has_no_lf = self.number == 0 && !bytes.ends_with(b"\n");
        let end = bytes.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
        if (has_no_lf || !self.drops_cr) && !self.within_line && bytes[..end].contains(&b'\r') {
            bytes.truncate(end);
            self.rest = Cursor::new(bytes);
            return self.read();
        }
        Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
    }

    /// Looks for a UTF-16 byte-order mark. Bytes that turn out to be none go to `bytes`.
    fn detect(&mut self, bytes: &mut Vec<u8>) -> io::Result<Encoding> {
        self.ended = self.source.by_ref().take(1).read_to_end(bytes)? == 0;
        if matches!(bytes[..], [0xfe | 0xff]) {
            self.source.by_ref().take(1).read_to_end(bytes)?;
        }
        let order = match bytes[..] {
            [0xff, 0xfe] => u16::from_le_bytes,
            [0xfe, 0xff] => u16::from_be_bytes,
            _ => return Ok(Encoding::Utf8),
        };
        bytes.clear();
        Ok(Encoding::Utf16(order))
    }

    /// Adds to `bytes` until the line ends, the text ends or the limit is passed.
    fn read_part(&mut self, encoding: Encoding, bytes: &mut Vec<u8>) -> io::Result<()> {
        let most = LIMIT + "\r\n".len();
        match encoding {
            Encoding::Utf8 => {
                self.source.by_ref().take((most - bytes.len()) as u64).read_until(b'\n', bytes)?;
            }
            Encoding::Utf16(order) => read_utf16(&mut self.source, order, bytes, most)?,
        }
        let (whole, full) = (bytes.ends_with(b"\n"), bytes.len() >= most);
        (self.within_line, self.ended) = (!whole && full, !whole && !full);
        Ok(())
    }
}

/// Recodes one line to UTF-8, until `bytes` has `most`. What is not UTF-16 becomes what is not UTF-8.
fn read_utf16(
    source: &mut impl Read,
    order: fn([u8; 2]) -> u16,
    bytes: &mut Vec<u8>,
    most: usize,
) -> io::Result<()> {
    let (mut outcome, done) = (Ok(()), Cell::new(false));
    let units = std::iter::from_fn(|| {
        let mut pair = [0; 2];
        (!done.get()).then(|| outcome = source.read_exact(&mut pair))?;
        done.set(outcome.is_err() || order(pair) == u16::from(b'\n'));
        outcome.is_ok().then(|| order(pair))
    });
    for character in char::decode_utf16(units) {
        match character {
            Ok(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Err(_) => bytes.push(0xff),
        }
        // Breaking out here would lose a unit that the decoder has looked ahead to.
        done.set(done.get() || bytes.len() >= most);
    }
    outcome.or_else(|error| if error.kind() == io::ErrorKind::UnexpectedEof { Ok(()) } else { Err(error) })
}

/// Byte-order marks are dropped anywhere, as files get joined, and so are the zero-width spaces of web pages.
fn tidy(text: &str) -> String {
    let visible = |c: &char| !c.is_control() && !matches!(c, '\u{feff}' | '\u{200b}');
    let mut tidied = String::with_capacity(text.len());
    tidied.extend(text.chars().map(|c| if c == '\t' { ' ' } else { c }).filter(visible));
    tidied
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<(usize, String), LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        let bytes = match self.read() {
            Ok(bytes) => bytes?,
            Err(error) => {
                (self.encoding, self.ended) = (Some(Encoding::Utf8), true);
                return Some(Err(error.into()));
            }
        };
        self.number += 1;
        let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let decoded = String::from_utf8_lossy(line);
        let (number, text) = (self.number, tidy(&decoded));
        Some(match decoded {
            _ if line.len() > LIMIT => Err(LineError::TooLong { number, start: text }),
            Cow::Owned(_) => Err(LineError::NotText { number, text }),
            Cow::Borrowed(_) => Ok((number, text)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line or its error, read through a buffer that splits characters.
    fn read(bytes: &[u8]) -> Vec<String> {
        let lines = Lines::new(io::BufReader::with_capacity(3, bytes));
        lines.map(|line| line.map_or_else(|error| error.to_string(), |(_, text)| text)).collect()
    }

    fn encodings(text: &str) -> [Vec<u8>; 4] {
        let marked = format!("\u{feff}{text}");
        let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        [text.into(), marked.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
    }

    #[test]
    fn every_encoding_gives_the_same_lines() {
        // In UTF-16, one byte of `Ċ` is that of a newline.
        for bytes in encodings("\nKōnane\t😀Ċ\r\n\r\n\x1ba\0b") {
            assert_eq!(read(&bytes), ["", "Kōnane 😀Ċ", "", "ab"]);
        }
        assert!(read(b"").is_empty() && read(b"\xff\xfe").is_empty());
    }

    #[test]
    fn a_cr_ends_a_line_except_among_commands_that_have_an_lf() {
        for (text, lines, commands) in
            [("# a\r\rb\rc\r", "# a||b|c", "# a||b|c"), ("a\rb\r\r\nc\rd", "a|b|c|d", "ab|cd")]
        {
            for bytes in encodings(text) {
                assert_eq!(read(&bytes).join("|"), lines);
                let read: Vec<_> = Lines::of_commands(&bytes[..]).map(|line| line.unwrap().1).collect();
                assert_eq!(read.join("|"), commands);
            }
        }
    }

    #[test]
    fn a_bad_line_is_refused_and_the_next_is_read() {
        let refused = "line 1 is not valid UTF-8 or UTF-16";
        assert_eq!(read(b"\xff\na"), [refused, "a"]);
        assert_eq!(read(b"\xff\xfe\0\xd8\n\0a\0"), [refused, "a"]);
        let longest = "x".repeat(LIMIT);
        for bytes in encodings(&format!("\n{longest}\r\n{longest}x\n{longest}{longest}{longest}\na")) {
            let too_long = |number| format!("line {number} is longer than the limit of 1 MiB");
            assert!(read(&bytes) == ["", &longest, &too_long(3), &too_long(4), "a"]);
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let first = Lines::new(io::BufReader::new(io::repeat(0))).next();
        assert!(matches!(first, Some(Err(LineError::TooLong { number: 1, .. }))));
    }

    #[test]
    fn nothing_is_read_past_the_end_of_a_line() {
        for bytes in encodings("\nnext").into_iter().chain(encodings("first\nnext")) {
            let mut rest = &bytes[..];
            assert!(matches!(Lines::new(&mut rest).next(), Some(Ok((1, _)))));
            assert_eq!(rest.iter().filter(|&&byte| byte != 0).count(), "next".len());
        }
    }
}
