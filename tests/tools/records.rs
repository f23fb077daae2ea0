use std::io::{self, BufReader, Read};

use konane::notation::{Record, Records};
use konane::rules::{Colour, DarkCorner, Game, Opening, Position, Size};
use proptest::prelude::*;

use crate::support::{config, full_board, random_game, windows_forms};

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Record>, String> {
    Records::new(text.as_ref()).collect::<Result<_, _>>().map_err(|error| error.to_string())
}

fn moves(game: &Game) -> String {
    game.moves().iter().map(|played| format!("{played} ")).collect()
}

const SAMPLE: &str = "\
[Format \"1\"]
[Dark \"Ana\"]
[Size \"6x6\"]
[DarkCorner \"bottom-left\"]
[Opening \"standard\"]
[Result \"0-1\"]

1. c3 d3 2. a3-c3 b5-b3 0-1

";

#[test]
fn a_record_has_one_printed_form() {
    let mut game = Game::new(full_board("6"));
    for text in ["c3", "b3", "e3-c3"] {
        game.play(&text.parse().unwrap()).unwrap();
    }
    assert!(Record::new(game).to_string().ends_with("[Result \"*\"]\n\n1. c3 b3 2. e3-c3 *\n\n"));
    let record = &read(SAMPLE).unwrap()[0];
    assert_eq!((record.winner(), record.tag("black")), (Some(Colour::Light), Some("Ana")));
    assert_eq!(record.to_string(), SAMPLE);
}

#[test]
fn records_are_read_as_people_type_and_save_them() {
    let expected = read(SAMPLE).unwrap();
    let typed = "# by hand\n [ black\t“Ana” ][SIZE \"6 x 6\"]\n\n\n1.C3, D3! {a comment\nof two lines}\n\
                 2. A3 – C3 (2. c1xc3 {or} (c5c3)) 2... b5xb3?! $2 ; resigns\n0–1";
    let latin = b"# Ren\xe9\r[Dark \"Ana\"] [Size \"6\"] [Result \"?\"]\r\
                  1) c3 {Ren\xe9} d3; d3 is best\r2: a3-c3 b5-b3 0-1\n";
    for bytes in
        [typed.into(), latin.into(), SAMPLE.trim_end().into()].into_iter().chain(windows_forms(SAMPLE))
    {
        assert_eq!(read(bytes).unwrap(), expected);
    }
}

#[test]
fn a_runners_file_gets_the_board_on_which_each_game_ends() {
    let games = ["4", "5", "6", "8", "10"].map(|size| random_game(full_board(size), usize::MAX, 3));
    let text: String = games
        .iter()
        .map(|game| {
            let result = if game.position().winner() == Some(Colour::Dark) { "1-0" } else { "0-1" };
            let tags = format!("[Black \"a \"b\" c\"]\n[Result \"{result}\"]\n[FEN \"startpos\"]");
            format!("{tags}\n\n{}{result}\n\n\n", moves(game))
        })
        .collect();
    let records = read(text).unwrap();
    assert_eq!(records[0].tag("Dark"), Some("a \"b\" c"));
    assert_eq!(records.into_iter().map(Record::into_game).collect::<Vec<_>>(), games);
    let record = &read("[Size \"8\"][FEN \"startpos moves h8 h7\"]\n1. f8-h8 *").unwrap()[0];
    assert_eq!(moves(record.game()), "h8 h7 f8-h8 ");
}

#[test]
fn a_bare_list_that_fits_several_boards_needs_a_size() {
    let size_of =
        |mut records: Records<&[u8]>| records.next().unwrap().unwrap().game().start().size().to_string();
    let (list, size) = (&b"a1\nb1\na3-a1"[..], "7x9".parse().unwrap());
    assert!(read(list).unwrap_err().contains("give the size"));
    assert!(read("a1 b1").unwrap_err().contains("give the size"));
    assert_eq!(size_of(Records::new(list).with_size(size)), "7x9");
    assert_eq!(size_of(Records::new(list).with_likely_size(size)), "7x9");
    assert_eq!(size_of(Records::new(&b"y25 y24"[..]).with_likely_size(size)), "25x25");
    assert_eq!(size_of(Records::new(SAMPLE.as_bytes()).with_size(size)), "6x6");
    let other_rules = Records::new(&b"b1"[..]).with_size(Size::default());
    assert_eq!(size_of(other_rules.with_rules(DarkCorner::TopLeft, Opening::Any)), "6x6");
}

#[test]
fn an_error_names_its_line_and_its_cause() {
    for (text, message) in [
        ("\n[Format \"2\"]", "line 2: this record has format 2, and this konane reads up to format 1"),
        ("[Format \"one\"]", "line 1: 'one' is not a format version"),
        ("[Size 8]", "line 1: '[Size 8]' is not a tag"),
        ("[Size \"6\"]\n[size \"8\"]", "line 2: the tag size comes twice"),
        ("[Dark \"a\"]\n[Black \"b\"]", "line 2: the tag Black comes twice"),
        ("[Size \"6\"]\n[FEN \"xo. x\"]", "line 2: the Size tag says 6x6, but the FEN is 3x1"),
        (
            "[Size \"6\"]\nc3 d3\nc1-c5",
            "line 3: move 3, c1-c5, is illegal on 6x6: the landing c5 is occupied",
        ),
        ("h8 h7\nf8-h6", "line 2: move 3, f8-h6, is illegal on 8x8: f8 to h6 is diagonal"),
        ("c3 d3 a3-", "line 1: 'a3-' is not a move"),
        ("c3 {\n\nd3", "line 1: the '{' here is never closed"),
        ("c3\n( d3\n(", "line 2: the '(' here is never closed"),
        ("c3 {oops 1-0\n[Size \"6\"]\na1 {fine} 0-1", "line 1: the '{' here is never closed"),
        ("c3 {oops\nd3 *\nc3 {fine} b3 *", "line 1: the '{' here is never closed"),
        ("1. c3 ; d3 2. a3-c3 1-0", "line 1: a ';' starts a comment"),
        ("c3; d3; a3-c3", "line 1: a ';' starts a comment"),
        ("[Size \"6\"] c3 1-0\n1-0", "line 2: the result here follows no game"),
        ("c3 )", "line 1: the ')' here closes nothing"),
        ("c3 1/2-1/2", "line 1: '1/2-1/2' is not a result"),
        ("[Result \"1-0\"]\nc3 0-1", "line 2: the result here differs"),
        ("[FEN \"xo. x\"]\na1-c1 0-1", "line 2: the result says that light won"),
        (&SAMPLE[..SAMPLE.len() - 6], "line 8: the game is cut short"),
        (&"c3 ".repeat(700), "line 1: no game has this many moves"),
        (&format!("\n{}", "c3 ".repeat(400_000)), "line 2: the line is longer than the limit"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
    for bytes in [&b"\n[Size \"6\xe9\"]"[..], b"\nc3\xe9", b"\nc3 \xe9 # a"] {
        assert_eq!(read(bytes).unwrap_err(), "line 2: the line is not valid UTF-8 or UTF-16");
    }
}

#[test]
fn tags_that_could_not_be_read_back_are_refused() {
    let mut record = Record::new(Game::new(full_board("6")));
    for (name, value) in [("fen", "xo x"), ("two words", ""), ("", ""), ("Long", &"x".repeat(10_001))] {
        assert!(record.set_tag(name, value).is_err(), "{name}");
    }
    assert_eq!((0..200).filter(|n| record.set_tag(&format!("Tag{n}"), "").is_ok()).count(), 100);
    assert_eq!(read(record.to_string()).unwrap(), [record]);
}

/// The same game again and again, for ever.
struct Endless(usize);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&SAMPLE.as_bytes()[self.0 % SAMPLE.len()..]).read(buffer)?;
        self.0 += count;
        Ok(count)
    }
}

#[test]
fn games_come_one_at_a_time_from_a_stream() {
    let mut source = BufReader::new(Endless(0));
    assert_eq!(Records::new(&mut source).take(10_000).filter(Result::is_ok).count(), 10_000);
    assert_eq!(source.get_ref().0, 10_000 * SAMPLE.len());
}

fn records() -> impl Strategy<Value = Record> {
    let corners = prop_oneof![Just(DarkCorner::BottomLeft), Just(DarkCorner::TopLeft)];
    let openings = prop_oneof![Just(Opening::Standard), Just(Opening::Centre), Just(Opening::Any)];
    let starts = (1..=25usize, 1..=8usize, corners, openings).prop_map(|(width, height, corner, rule)| {
        Position::start(Size::new(width, height).unwrap(), corner, rule)
    });
    let names = r#"[\\"\]\[nu{}\n\r\t #;a]{0,12}|(?s).{0,20}"#;
    (starts, 0..4usize, 0..200usize, any::<u64>(), names).prop_map(|(full, skipped, plies, seed, name)| {
        // Through its FEN, as a board with no stones has no colouring to keep.
        let start: Position = random_game(full, skipped, seed).position().to_string().parse().unwrap();
        let mut record = Record::new(random_game(start.with_opening(full.opening()), plies, seed));
        record.set_tag("Light", &name).unwrap();
        if seed % 3 == 0 {
            record.concede(Colour::Dark);
        }
        record
    })
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn what_is_written_reads_back(records in prop::collection::vec(records(), 0..4)) {
        let text: String = records.iter().map(Record::to_string).collect();
        prop_assert_eq!(read(text), Ok(records));
    }

    #[test]
    fn a_damaged_record_is_read_or_gets_a_one_line_error(
        record in records(),
        at in any::<prop::sample::Index>(),
        cut in 0..8usize,
        junk in r#"[\[\]{}()"\\*01a-cx. \n-]{0,6}|(?s).{0,6}"#,
    ) {
        let mut bytes = record.to_string().into_bytes();
        let at = at.index(bytes.len());
        bytes.splice(at..bytes.len().min(at + cut), junk.bytes());
        match read(bytes) {
            Ok(records) => prop_assert_eq!(read(records.iter().map(Record::to_string).collect::<String>()), Ok(records)),
            Err(error) => prop_assert!(error.starts_with("line ") && !error.contains(char::is_control), "{}", error),
        }
    }
}
