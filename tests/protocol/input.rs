//! Scripts as people save them, and input that is too long or not text.

use crate::process::{Konane, replies, script};

/// The same text, saved in other ways.
pub fn variants(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
    vec![
        windows.clone().into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        text.to_uppercase().into(),
        text.to_lowercase().into(),
        text.trim_end().into(),
        format!("# old Mac\n{text}").replace('\n', "\r").into(),
        format!("\n # notes\n\n{}", text.replace(' ', " \t ").replace('\n', " # why\n\n\t")).into(),
        text.replace(' ', "\u{a0}").replace('\n', "\0\x07\n").into(),
        [b"# caf\xe9\n", text.trim_end().as_bytes(), b" # caf\xe9\n"].concat(),
    ]
}

#[test]
fn a_script_means_the_same_however_it_is_saved() {
    let native = "newgame 5 x 4\n1 remove b a1\nplay w a2\nplay c1 - a1\nsetoption Seed 3\nlegal\ngetboard\n";
    let ugi = "ugi\nsetoption name Size value 4\nposition startpos moves a1 a2 c1 - a1\nquery p1turn\n";
    for (text, end) in [(native, "/x..ox o\n\n"), (ugi, "ugiok\nresponse false\n")] {
        let plain = script(&[], text);
        assert!(plain.ends_with(end) && !plain.contains('?'), "{plain}");
        for variant in variants(text) {
            assert_eq!(script(&[], variant.clone()), plain, "{}", variant.escape_ascii());
        }
    }
}

#[test]
fn a_line_that_cannot_be_read_is_refused_under_its_id() {
    let long = format!("1 play a1{}\n", " ".repeat(3 << 20));
    let input =
        [long.as_bytes(), b"2 play a1\xff\n3 ", "x".repeat(1 << 19).as_bytes(), b"\n4 legal"].concat();
    let output = script(&[], input);
    let wanted = [
        "?1 syntax error: line 1 is longer than the limit of 1 MiB",
        "?2 syntax error: line 2 is not valid UTF-8 or UTF-16",
        &format!("?3 unknown command: '{}...'", "x".repeat(60)),
        "=4 a1 c3 d4 f6",
    ];
    assert_eq!(replies(&output), wanted);
    let output = script(&[], &b"ugi\nquit\xff\nisready"[..]);
    assert!(output.ends_with(" is not valid UTF-8 or UTF-16\nreadyok\n"), "{output}");
}

#[test]
fn echoed_text_is_plain() {
    let output =
        script(&[], "\x1b[2J\u{9b}1m\u{202e}\r=\nsetboard a\u{2028}b x\nload \"\u{2029}\u{202e}\"\n");
    assert_eq!(replies(&output).len(), 3);
    assert!(output.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)), "{output:?}");
}

#[test]
fn a_long_script_takes_little_memory() {
    const GAMES: usize = 50_000;
    let mut engine = Konane::start(&[]);
    engine.send("newgame\nplay a1\nplay a2\nplay c1-a1\n".repeat(GAMES));
    assert!((0..4 * GAMES).all(|_| engine.reply() == "="));
    assert!(engine.peak_memory().is_none_or(|kibibytes| kibibytes < 20 << 10));
}
