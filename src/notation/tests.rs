use proptest::prelude::*;

use crate::rules::testing::{config, positions, sizes};
use crate::rules::{Colour, Opening, Path, Position, Size, Square};

#[test]
fn moves_are_read_as_people_write_them() {
    for text in
        ["a3-a5", "A3 - A5", "a3a5", "a3xa5", "A3XA5", "a3–a5", "a3 — a5", " a3\ta5 ", "a3\u{a0}−\u{a0}a5"]
    {
        assert_eq!(text.parse::<Path>().unwrap().to_string(), "a3-a5", "{text}");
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
        ("xo z", "'z' is not a colour: dark (black, b, x) or light (white, w, o)"),
    ] {
        assert_eq!(text.parse::<Position>().unwrap_err().to_string(), message);
    }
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
    fn any_text_parses_or_gets_a_one_line_error(text in r"[xo./0-9a-c \-]{0,40}|(?s).{0,80}") {
        let errors = [
            text.parse::<Position>().err(),
            text.parse::<Path>().err(),
            text.parse::<Square>().err(),
            text.parse::<Size>().err(),
            text.parse::<Colour>().err(),
            text.parse::<Opening>().err(),
        ];
        for error in errors.into_iter().flatten() {
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}
