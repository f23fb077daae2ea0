//! The grammar and the text of SGF, as FF\[4\] defines them. It is read as bytes, as each game names its encoding.

use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{alpha1, char};
use nom::multi::many0_count;
use nom::{IResult, Parser};

use super::error::Cause;
use crate::notation::excerpt;

/// For all games together. The longest has under 2,000.
pub const MAX_NODES: usize = 10_000;
/// The properties that say something of a game of Kōnane.
const KEPT: [&str; 13] = ["B", "W", "AB", "AW", "AE", "PL", "SZ", "GM", "PB", "PW", "EV", "DT", "RE"];

/// The values along a game's main line, each with the name of its property, and still with its escapes.
#[derive(Default)]
pub struct MainLine<'a> {
    pub values: Vec<(&'static str, &'a [u8])>,
    /// The value of `CA`, unless a byte-order mark overrules it.
    charset: Option<&'a [u8]>,
}

/// Reads all games. `is_utf8` overrules the encodings that they name.
pub fn main_lines(mut input: &[u8], is_utf8: bool) -> Result<Vec<MainLine<'_>>, Cause> {
    let (mut games, mut game) = (Vec::new(), MainLine::default());
    // The main line ends at a game's first `)`. `last` is the latest bracket or semicolon.
    let (mut depth, mut nodes, mut is_main, mut last) = (0usize, 0, true, b')');
    loop {
        input = after_blanks(input);
        match input.first() {
            None if depth == 0 => return Ok(games),
            None => return Err(Cause::Sgf("a '(' is never closed".into())),
            Some(b'(') if last != b'(' => depth += 1,
            Some(b';') if nodes == MAX_NODES => return Err(Cause::LongSgf(MAX_NODES)),
            Some(b';') if depth > 0 => nodes += 1,
            Some(b')') if depth > 0 && last != b'(' => {
                (depth, is_main) = (depth - 1, depth == 1);
                games.extend((depth == 0).then(|| std::mem::take(&mut game)));
            }
            Some(_) if last == b';' => {
                input = game.read_property(input, is_main, is_utf8)?;
                continue;
            }
            Some(_) => return Err(misplaced(input)),
        }
        (last, input) = (input[0], &input[1..]);
    }
}

impl<'a> MainLine<'a> {
    /// A value as SimpleText: no escapes or soft line breaks, and a space for any other break or blank.
    pub fn text(&self, value: &[u8]) -> Result<String, Cause> {
        let encoding = match self.charset {
            _ if value.is_ascii() && self.encoding().is_none() => UTF_8,
            Some(label) => {
                self.encoding().ok_or_else(|| Cause::Charset(excerpt(&String::from_utf8_lossy(label))))?
            }
            // The standard's default is Latin-1, but many programs write UTF-8 and do not say so.
            None if str::from_utf8(value).is_ok() => UTF_8,
            None => WINDOWS_1252,
        };
        let decoded = encoding.decode_without_bom_handling(value).0;
        let decoded = decoded.replace("\r\n", "\n").replace("\n\r", "\n").replace('\r', "\n");
        let (mut text, mut characters) = (String::new(), decoded.chars());
        while let Some(first) = characters.next() {
            let literal = if first == '\\' { characters.next().filter(|&c| c != '\n') } else { Some(first) };
            text.extend(literal.map(|c| if c.is_whitespace() && c.is_control() { ' ' } else { c }));
        }
        Ok(text)
    }

    /// A file that could be read this far is not in UTF-16, whatever it says.
    fn encoding(&self) -> Option<&'static Encoding> {
        let label = self.charset?;
        let bare = || label.iter().copied().filter(u8::is_ascii_alphanumeric).collect::<Vec<_>>();
        let known =
            Encoding::for_label_no_replacement(label).or_else(|| Encoding::for_label_no_replacement(&bare()));
        known.map(Encoding::output_encoding)
    }

    /// Returns what follows the property.
    fn read_property(&mut self, input: &'a [u8], is_main: bool, is_utf8: bool) -> Result<&'a [u8], Cause> {
        let (rest, name) = alpha1::<_, ()>(input).map_err(|_| misplaced(input))?;
        // Before FF[4], a name could have small letters, which mean nothing.
        let name: Vec<u8> = name.iter().copied().filter(u8::is_ascii_uppercase).collect();
        let kept = KEPT.into_iter().find(|kept| is_main && kept.as_bytes() == name);
        let (mut rest, encoding) = (after_blanks(rest), self.encoding());
        if !rest.starts_with(b"[") {
            return Err(misplaced(input));
        }
        while rest.starts_with(b"[") {
            let (after, value) =
                value(rest, encoding).map_err(|_| Cause::Sgf("a '[' is never closed".into()))?;
            self.values.extend(kept.map(|name| (name, value)));
            if name == b"CA" && !is_utf8 && !value.is_empty() {
                self.charset.get_or_insert(value);
            }
            rest = after_blanks(after);
        }
        Ok(rest)
    }
}

/// In the older encodings of East Asia, the second byte of a character may be that of `]` or `\`.
fn value<'a>(input: &'a [u8], encoding: Option<&'static Encoding>) -> IResult<&'a [u8], &'a [u8]> {
    let has_pairs =
        encoding.is_some_and(|encoding| [BIG5, EUC_KR, GB18030, GBK, SHIFT_JIS].contains(&encoding));
    let is_kana = |byte| encoding == Some(SHIFT_JIS) && (0xa1..=0xdf).contains(&byte);
    let width = |byte: Option<&u8>| {
        1 + usize::from(byte.is_some_and(|&byte| has_pairs && byte > 0x80 && !is_kana(byte)))
    };
    let mut end = 1;
    while input.get(end).is_some_and(|&byte| byte != b']') {
        end += usize::from(input[end] == b'\\');
        end += width(input.get(end));
    }
    char(']').map(|_| &input[1..end]).parse(input.get(end..).unwrap_or_default())
}

/// Files that were joined have byte-order marks between their games, and web pages add spaces of their own.
fn after_blanks(input: &[u8]) -> &[u8] {
    let blank =
        alt((take_while1::<_, _, ()>(|byte| byte <= b' '), tag("\u{feff}"), tag("\u{a0}"), tag("\u{200b}")));
    many0_count(blank).parse(input).map_or(input, |(rest, _)| rest)
}

fn misplaced(input: &[u8]) -> Cause {
    Cause::Sgf(format!("'{}' is out of place", excerpt(String::from_utf8_lossy(input).trim_end())))
}
