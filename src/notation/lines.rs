//! Lines of text, however they were saved.

use std::io::{self, BufRead, Cursor, Read};

use encoding_rs::{Decoder, UTF_8};

/// The bytes that a line may have, as UTF-8 and without its ending.
const LIMIT: usize = 1 << 20;

/// What stands for bytes that are not text.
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
        /// The line with U+FFFD in their place. They do no harm in a comment.
        text: String,
    },
    /// The source failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads text line by line, and yields each line with its number, counted from 1.
///
/// The text is UTF-8, or UTF-16 after a byte-order mark. Lines end in LF, CRLF or CR, and the last need not. Tabs
/// become spaces, and other control characters are dropped. It never waits for input beyond an LF, so it suits a
/// pipe, and it never reads ahead by more than the 1 MiB that may stand between two LFs.
#[derive(Debug)]
pub struct Lines<R> {
    source: R,
    /// It takes bytes as they come. The readers built on it wait for three, which would stall on a short first line.
    decoder: Decoder,
    /// What `decoded` was made from.
    bytes: Vec<u8>,
    /// Decoded lines that are yet to be yielded. There are several only if they ended in CR.
    decoded: Cursor<String>,
    has_bad_bytes: bool,
    number: usize,
    /// The last line was refused before its end, so that an endless one gets its refusal too.
    within_line: bool,
    ended: bool,
    drops_cr: bool,
}

impl<R: BufRead> Lines<R> {
    /// For a protocol, where GTP wants every CR dropped. One still ends a line in a text that has no LF at all.
    pub fn of_commands(source: R) -> Lines<R> {
        Lines { drops_cr: true, ..Lines::new(source) }
    }

    /// Reads nothing yet.
    pub fn new(source: R) -> Lines<R> {
        Lines {
            source,
            decoder: UTF_8.new_decoder(),
            bytes: Vec::new(),
            decoded: Cursor::default(),
            has_bad_bytes: false,
            number: 0,
            within_line: false,
            ended: false,
            drops_cr: false,
        }
    }

    /// The latest line and all that follows, for a format that names its own encoding, or `None` if that is more than
    /// the limit of a line. Text after a byte-order mark comes as UTF-8, with `true`. Nothing is left to read.
    pub(super) fn take_rest(&mut self) -> io::Result<Option<(Vec<u8>, bool)>> {
        let (mut bytes, decoded) = (std::mem::take(&mut self.bytes), std::mem::take(&mut self.decoded));
        if !std::mem::replace(&mut self.ended, true) {
            self.source.by_ref().take(2 * LIMIT as u64 + 2).read_to_end(&mut bytes)?;
        }
        let encoding = self.decoder.encoding();
        let is_marked = encoding != UTF_8 || bytes.starts_with("\u{feff}".as_bytes());
        if encoding != UTF_8 {
            bytes = encoding.decode(&bytes[..bytes.len() & !1]).0.into_owned().into();
        }
        let yielded = decoded.get_ref()[..decoded.position() as usize].lines().count();
        let rest = bytes.splitn(yielded, |&byte| byte == b'\r').last().unwrap_or_default();
        Ok((bytes.len() <= LIMIT).then(|| (rest.to_vec(), is_marked)))
    }

    /// The next line with its ending, cut past the limit. It is empty only at the end of the text.
    fn read(&mut self) -> io::Result<String> {
        if self.decoded.fill_buf()?.is_empty() {
            while self.within_line && !self.ended {
                self.decode()?;
            }
            let text = self.decode()?;
            let has_no_lf = self.number == 0 && !text.ends_with('\n');
            let body = text.trim_end_matches(['\r', '\n']);
            let splits = (has_no_lf || !self.drops_cr) && !self.within_line && body.contains('\r');
            self.decoded = Cursor::new(if splits { body.replace('\r', "\n") } else { text });
        }
        let mut line = String::new();
        self.decoded.read_line(&mut line).map(|_| line)
    }

    /// Decodes until an LF comes, the text ends or the limit is passed.
    fn decode(&mut self) -> io::Result<String> {
        let (mut text, most) = (String::new(), LIMIT + "\r\n".len());
        self.has_bad_bytes = false;
        self.bytes.clear();
        while !self.ended && !text.ends_with('\n') && text.len() < most {
            // In UTF-16 an LF may have one more byte, and to read past that could wait.
            let wanted = if self.bytes.ends_with(b"\n") { 1 } else { most - text.len() };
            let count = self.source.by_ref().take(wanted as u64).read_until(b'\n', &mut self.bytes)?;
            let bytes = &self.bytes[self.bytes.len() - count..];
            self.ended = count < wanted && !bytes.ends_with(b"\n");
            // An odd last byte of UTF-16 is dropped: it is the newline that many tools add to any file.
            let flush = self.ended && self.decoder.encoding() == UTF_8;
            let mut part = String::with_capacity(self.decoder.max_utf8_buffer_length(count).unwrap_or(most));
            let (_, _, replaced) = self.decoder.decode_to_string(bytes, &mut part, flush);
            self.has_bad_bytes |= replaced;
            text += &part;
        }
        self.within_line = !self.ended && !text.ends_with('\n');
        Ok(text)
    }
}

/// Byte-order marks are dropped anywhere, as files get joined, and so are the zero-width spaces of web pages.
fn tidy(text: &str) -> String {
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let visible = |c: &char| !c.is_control() && !matches!(c, '\u{feff}' | '\u{200b}');
    text.chars().map(|c| if c == '\t' { ' ' } else { c }).filter(visible).collect()
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<(usize, String), LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = match self.read() {
            Ok(line) if line.is_empty() => return None,
            Ok(line) => line,
            Err(error) => {
                self.ended = true;
                return Some(Err(error.into()));
            }
        };
        self.number += 1;
        let line = line.strip_suffix('\n').unwrap_or(&line);
        let line = line.strip_suffix('\r').unwrap_or(line);
        let (number, text) = (self.number, tidy(line));
        Some(if line.len() > LIMIT {
            Err(LineError::TooLong { number, start: text })
        } else if self.has_bad_bytes && line.contains(BAD_BYTES) {
            Err(LineError::NotText { number, text })
        } else {
            Ok((number, text))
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
    fn a_replacement_character_is_text_and_a_cut_character_is_not() {
        assert!(encodings("a\u{fffd}").iter().all(|bytes| read(bytes) == ["a\u{fffd}"]));
        assert_eq!(read(b"a\rb\xc5"), ["a", "line 2 is not valid UTF-8 or UTF-16"]);
        assert_eq!(read(b"\xff\xfea\0\n"), ["a"]);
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
