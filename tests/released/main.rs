//! A user's program, made of what the examples of released documentation show. If it has to change, so do theirs,
//! and `docs/changelog.md` needs an upgrade step.

use konane::engine::{Engine, Limits, OptionError, Options, Score, SearchHandle, SearchRequest, Stop};
use konane::notation::{Diagram, ParseError, Record, RecordError, Records};
use konane::rules::{Colour, DarkCorner, Game, Opening, Path, Position, Size};

/// Every error of the library converts to this, as it must for `anyhow`.
type Outcome = Result<(), Box<dyn std::error::Error + Send + Sync>>;

#[test]
fn rules() -> Outcome {
    let mut game = Game::new(Position::start(Size::new(8, 8)?, DarkCorner::BottomLeft, Opening::Standard));
    for text in ["a1", "a2", "c1-a1"] {
        game.play(&text.parse()?)?;
    }
    assert_eq!(game.position().turn(), Colour::Light);
    assert_eq!(game.position().legal_moves()[0].to_string(), "a4-a2");

    let position: Position = "xo1o1 x".parse()?;
    assert_eq!(position.after(position.check(&"a1-e1".parse()?)?).winner(), Some(Colour::Dark));
    Ok(())
}

#[test]
fn notation() -> Result<(), ParseError> {
    assert_eq!("8".parse::<Size>()?.to_string(), "8x8");
    assert_eq!("A3 x A5".parse::<Path>()?.to_string(), "a3-a5");
    assert_eq!("OX2/xoxo black".parse::<Position>()?.to_string(), "ox../xoxo x");
    assert!(Diagram(&"xo. x".parse()?).to_string().starts_with(" 1 x o ."));
    Ok(())
}

#[test]
fn records() -> Outcome {
    let mut record = Record::new(Game::new("xo.o. x".parse()?));
    record.set_tag("Dark", "Ana")?;
    let read: Result<_, RecordError> = Records::new(record.to_string().as_bytes()).next().transpose();
    assert_eq!((record.tag("Dark"), record.game().moves().len()), (Some("Ana"), 0));
    assert_eq!(read?, Some(record));
    Ok(())
}

#[test]
fn options() -> Result<(), OptionError> {
    let mut options = Options::default();
    options.set("size", "13x20")?;
    assert_eq!(options.size.area(), 260);
    Ok(())
}

#[test]
fn a_steered_search() -> Outcome {
    let (mut engine, handle) = (Engine::new(Options::default()), SearchHandle::default());
    let mut request = SearchRequest::new(Limits::default());
    request.root_moves = engine.game().position().legal_moves()[..1].to_vec();
    request.use_solver = false;
    let report =
        engine.search(&request, &handle, |_| handle.set_deadline(Some(std::time::Instant::now())))?;
    assert_eq!(report.best_move(), Some(request.root_moves[0]));
    Ok(())
}

#[test]
fn engine() -> Outcome {
    let (mut engine, mut depths) = (Engine::new(Options::default()), Vec::new());
    let (limits, stop) = (Limits::default().with_depth(3), Stop::new());
    engine.game_mut().play(&"c3".parse()?)?;
    let reply = engine.choose(&limits, &stop, |_| {})?.best_move();
    assert!(reply.is_some_and(|reply| engine.game().position().legal_moves().contains(&reply)));

    engine.set_position("xo.o... x".parse()?);
    let report = engine.analyse(&limits, 1, &stop, |report| depths.push(report.depth))?;
    assert_eq!((report.lines[0].score, depths.is_empty()), (Score::Win(Some(1)), false));
    Ok(())
}
