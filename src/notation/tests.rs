use std::io::BufReader;

use proptest::prelude::*;

use super::{Lines, ParseError, excerpt, read_moves, read_setup};
use crate::rules::testing::{config, positions, sizes};
use crate::rules::{Colour, Opening, Path, Position, Size, Square};

#[test]
fn moves_are_read_as_people_write_them() {
    for text in
        ["a3-a5", "A3 - A5", "a3a5", "a3xa5", "A3XA5", "a3–a5", "a3 — a5", " a3\ta5 ", "a3\u{a0}−\u{a0}a5"]
    {
        assert_eq!(text.parse::<Path>().unwrap().to_string(), "a3-a5", "{text}");
    }
    for text in ["a3->a5", "a3 → a5", "A3 TO A5", "a3 --> a5", "a3=>a5", "a3>a5"] {
        assert_eq!(text.parse::<Path>().unwrap().to_string(), "a3-a5", "{text}");
        assert_eq!(read_moves(text).map(|path| path.unwrap().to_string()).collect::<String>(), "a3-a5");
    }
    for text in ["(2,0) to (2,2)", "[1, 2, 3, 2]", "2 0 2 2"] {
        assert_eq!(text.parse::<Path>(), Err(ParseError::NumberPair));
        assert_eq!(read_moves(text).next(), Some(Err(ParseError::NumberPair)));
    }
    for (text, clean) in [("x3x5", "x3-x5"), ("x3xx5", "x3-x5"), ("v3x3", "v3-x3"), ("I10", "i10")] {
        assert_eq!(text.parse::<Path>().unwrap().to_string(), clean);
    }
    for text in ["", "a", "a0", "3a", "a3-", "a3--a5", "a999", "é3"] {
        assert_eq!(
            text.parse::<Path>().unwrap_err().to_string(),
            format!("'{text}' is not a move such as d4 or a3-a5")
        );
    }
}

#[test]
fn a_list_takes_every_spelling_and_no_half_jump() {
    let read =
        |list| read_moves(list).map(|path| path.map(|path| path.to_string())).collect::<Result<Vec<_>, _>>();
    let wanted = ["c3", "x5", "a3-a5", "a3-a5", "a3-a5", "a3-a5-a7"];
    assert_eq!(read(" c3 x5,A3 - A5 MOVES a3 xa5\ta3– a5, a3a5a7 ").unwrap(), wanted);
    for list in ["a3 -", "a3-", "a3 - - a5", "a3 - a", "a3 x", "a3:a5", "c3 pass"] {
        assert!(read(list).is_err(), "{list}");
    }
    let error = read_setup("startpos c3 d3").unwrap_err();
    assert_eq!(error.to_string(), "'c3 d3' is not a list that starts with the word moves");
}

#[test]
fn a_fen_may_be_quoted_and_spaced() {
    for text in ["\"o / x o\"", " 'o/x  o' ", "“o /x\to”"] {
        assert_eq!(text.parse::<Position>().unwrap().to_string(), "o/x o");
    }
}

#[test]
fn a_fen_may_have_other_letters_and_remarks() {
    for text in [
        "xo_|o-o x",
        "BWO/W0W B",
        "bw1 | w.w black",
        "xo./o.o x 12 7",
        "xo./o.o x - - 0 1",
        "xo./o.o x bm a2-c2; id \"a/b moves\";",
        "xo./o.o x c0 \"two moves\"",
        "xo./o.o x winner dark move a2-c2 nodes 1 time 0 opening standard format 1",
    ] {
        assert_eq!(
            read_setup(text).map(|(start, moves)| format!("{}{moves}", start.unwrap())).unwrap(),
            "xo./o.o x"
        );
    }
}

#[test]
fn a_bad_fen_names_its_fault() {
    for (text, message) in [
        ("xoxo/oxox", "the side to move is missing: put a space and x or o after the ranks"),
        ("xoxo/oxo x", "rank 1 has 3 squares, but the top rank has 4"),
        ("xoxo/oxxx x", "the dark stone on c1 does not fit the checkerboard of the other stones"),
        ("ooxo/oxox x", "the light stone on a2 does not fit the checkerboard of the other stones"),
        ("xoqo x", "'xoqo' is not a rank of x, o, dots and counts of empty squares"),
        ("xo0 x", "'xo0' is not a rank of x, o, dots and counts of empty squares"),
        ("xo24 x", "a board has 1 to 25 files and 1 to 25 ranks, not 26x1"),
        ("xo/ x", "'xo/ x' is not a position such as oxox/xo../oxox x"),
        ("", "'' is not a position such as oxox/xo../oxox x"),
        ("ox / xo x a1-c1", "'a1-c1' is not a move counter or an EPD operation, which may end a FEN"),
        ("xo. x move a1-c1", "'move a1-c1' is not a move counter or an EPD operation, which may end a FEN"),
        ("BW/Wx x", "'Wx' is not a rank of B, W and O for empty, as the rest of this board is"),
        ("bad", "'bad' is not a rank of x, o, dots and counts of empty squares"),
        ("xoxo/oxbx x", "'oxbx' is not a rank of x, o, dots and counts of empty squares"),
        ("xo z", "'z' is not a colour: dark (black, b, x) or light (white, w, o)"),
    ] {
        assert_eq!(text.parse::<Position>().unwrap_err().to_string(), message);
    }
}

#[test]
fn an_excerpt_is_one_short_plain_line() {
    assert_eq!(excerpt("a1\n\x1b[2J"), r"a1\n\u{1b}[2J");
    assert_eq!(excerpt(&"ō".repeat(61)), "ō".repeat(60) + "...");
}

#[test]
fn sizes_have_limits() {
    assert_eq!("13 × 20".parse(), Ok(Size::new(13, 20).unwrap()));
    for text in ["0", "26", "8x0", "8x", "-8", "99999999999999999999999"] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn what_is_printed_reads_back(position in positions(sizes())) {
        let read = position.to_string().to_uppercase().parse::<Position>().unwrap().with_opening(position.opening());
        prop_assert_eq!(read.to_string(), position.to_string());
        prop_assert_eq!(read.legal_moves(), position.legal_moves());
        for legal in position.legal_moves() {
            prop_assert_eq!(position.check(&legal.to_string().parse().unwrap()), Ok(legal));
        }
    }

    #[test]
    fn any_bytes_give_numbered_plain_lines_through_any_buffer(
        mark in proptest::sample::select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]),
        body in proptest::collection::vec(prop_oneof![any::<u8>(), Just(b'\n'), Just(b'\r'), Just(0), Just(b'a')], 0..60),
        capacity in 1..9usize,
    ) {
        let bytes = [mark, &body].concat();
        let read = |capacity| Vec::from_iter(Lines::new(BufReader::with_capacity(capacity, &bytes[..])).map(Result::ok));
        let lines = read(capacity);
        prop_assert_eq!(&lines, &read(100));
        for (line, place) in lines.into_iter().zip(1..) {
            prop_assert!(line.is_none_or(|(number, text)| number == place && !text.contains(char::is_control)));
        }
    }

    #[test]
    fn any_text_parses_or_gets_a_one_line_error(
        text in r"[xo./0-9a-c \-]{0,40}|(?s).{0,80}|(startpos|moves|MOVES|İ|xo. x|a3|-| |,){0,9}",
    ) {
        let errors = [
            text.parse::<Position>().err(),
            text.parse::<Path>().err(),
            text.parse::<Square>().err(),
            text.parse::<Size>().err(),
            text.parse::<Colour>().err(),
            text.parse::<Opening>().err(),
            read_setup(&text).err(),
            read_moves(&text).find_map(Result::err),
        ];
        for error in errors.into_iter().flatten() {
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}
