//! `konane::notation`, and the text forms that it gives to the types of `konane::rules`.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use konane::notation::{Diagram, ParseError, Record, RecordError, Records};
use konane::rules::{
    Colour, DarkCorner, Game, Move, Opening, Path, Position, PositionError, Size, SizeError, Square,
};

use crate::{Outcome, implements};

type Source = &'static [u8];

#[test]
fn traits() {
    implements!(Colour, DarkCorner, Opening, Path, Position, Size, Square: Display + FromStr<Err = ParseError>);
    implements!(Move: Display);
    implements!(Diagram<'static>: Copy + Debug + Display);
    implements!(ParseError: Clone + Eq + Error + From<SizeError> + From<PositionError>);
    implements!(Record: Clone + Debug + Display + Eq);
    implements!(RecordError: Error);
    implements!(Records<Source>: Debug + Iterator<Item = Result<Record, RecordError>>);
}

#[test]
fn signatures() {
    let _: fn(Game) -> Record = Record::new;
    let _: fn(&Record) -> &Game = Record::game;
    let _: fn(Record) -> Game = Record::into_game;
    let _: fn(&Record) -> Option<Colour> = Record::winner;
    let _: fn(&mut Record, Colour) = Record::concede;
    let _: for<'a> fn(&'a Record, &str) -> Option<&'a str> = Record::tag;
    let _: fn(&mut Record, &str, &str) -> Result<(), ParseError> = Record::set_tag;
    let _: fn(&RecordError) -> usize = RecordError::line;

    let _: fn(Source) -> Records<Source> = Records::new;
    let _: [fn(Records<Source>, Size) -> Records<Source>; 2] =
        [Records::with_size, Records::with_likely_size];
    let _: fn(Records<Source>, DarkCorner, Opening) -> Records<Source> = Records::with_rules;
}

#[test]
fn errors() {
    let _: fn(SizeError) -> ParseError = ParseError::Size;
    let _: fn(PositionError) -> ParseError = ParseError::Position;
    let error = |text: &str| text.parse::<Position>().unwrap_err();
    assert_eq!(error("xo"), ParseError::NoSide);

    let ParseError::Unexpected { found, wanted, .. } = error("? x") else { panic!("another error") };
    let _: (String, &'static str) = (found, wanted);
    let ParseError::Ragged { rank, found, wanted, .. } = error("xo/o x") else { panic!("another error") };
    assert_eq!([rank, found, wanted], [1usize, 1, 2]);
}

#[test]
fn printing_and_reading() -> Outcome {
    let position: Position = "xo. x".parse()?;
    let diagram @ Diagram(shown) = Diagram(&position);
    assert!(*shown == position && diagram.to_string().starts_with(" 1 x o ."));

    let names: [&dyn Display; 3] = [&Colour::Dark, &Opening::Centre, &DarkCorner::TopLeft];
    assert_eq!(names.map(|name| format!("{name:>9}")), ["     dark", "   centre", " top-left"]);

    let mut record = Record::new(Game::new(position));
    record.set_tag("Dark", "Ana")?;
    assert!(record.tags().eq([("Dark", "Ana")]));
    assert_eq!(Records::new(record.to_string().as_bytes()).next().transpose()?, Some(record));
    Ok(())
}
