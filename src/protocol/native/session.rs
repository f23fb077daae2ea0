//! Carries out native commands. One that fails changes nothing.

use std::fmt::{self, Display, Formatter};

use super::clicks::Clicks;
use super::command::{COMMANDS, Command, Question, Whose};
use super::failure::Failure;
use super::reply::Reply;
use super::scoresheet::Scoresheet;
use super::thinking::Thinking;
use super::{coaching, files, findings, gogui, json};
use crate::coach::{self, Puzzle};
use crate::engine::{Engine, Stop};
use crate::notation::{Diagram, Record};
use crate::platform::Instant;
use crate::protocol::analysis::UPDATE_INTERVAL;
use crate::protocol::text::{self, joined};
use crate::protocol::words::{self, Spec};
use crate::rules::{Colour, Move, Path, Position, Size, Square};

pub struct Native {
    engine: Engine,
    sheet: Scoresheet,
    thinking: Thinking,
    /// Present once the client has shown that it speaks in GoGui's clicks.
    clicks: Option<Clicks>,
}

/// What `genmove` does. It prints as the reply.
#[derive(Clone, Copy)]
enum Step {
    Pass,
    Resign,
    Play(Move),
    /// The first click of this jump.
    Select(Move),
    /// A removal, or the second click of a jump.
    Click(Square),
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Step::Pass => f.write_str("pass"),
            Step::Resign => f.write_str("resign"),
            Step::Play(best) => best.fmt(f),
            Step::Select(jump) => f.write_str(&gogui::vertex(jump.from())),
            Step::Click(square) => f.write_str(&gogui::vertex(*square)),
        }
    }
}

impl Native {
    pub fn new(engine: Engine) -> Native {
        Native { engine, sheet: Scoresheet::default(), thinking: Thinking::default(), clicks: None }
    }

    /// Returns the text of the reply, or what is left of it.
    pub fn run(&mut self, command: Command, reply: &Reply) -> Result<String, Failure> {
        let text = self.carry_out(command, reply);
        self.sheet.follow(self.engine.game());
        text
    }

    pub fn ponder(&mut self, stop: &Stop) {
        self.thinking.ponder(&mut self.engine, stop);
    }

    fn carry_out(&mut self, command: Command, reply: &Reply) -> Result<String, Failure> {
        let stop = &reply.signals.interrupt;
        match command {
            Command::AnalyzeLive(lines) => self.analyse_live(lines, reply)?,
            Command::GenMove(side) => return self.generate(side, stop),
            Command::Ask(question) => return self.ask(question, stop),
            Command::NewGame(size) => self.new_game(size)?,
            Command::BoardSide(square) => self.new_game(Some(self.meant_by(square)))?,
            Command::SetBoard(position) => self.set_board(*position),
            Command::Puzzle(grade) => {
                let puzzle = Puzzle::from_seed(self.engine.options(), grade, stop)?;
                self.set_board(puzzle.position);
                return Ok(json::line(&coach::json::puzzle(&puzzle)));
            }
            Command::Setup(stones) => self.set_up(gogui::position(self.position().size(), &stones)?),
            Command::SetupPlayer(side) => self.set_up(self.position().with_turn(side)),
            Command::LoadSgf(path, plies) => return self.load_up_to(&path, plies),
            Command::Load(path, number) => {
                return Ok(self.load(files::load(&path, number, self.engine.options())?));
            }
            Command::SetRecord(text, number) => {
                return Ok(self.load(files::parse(&text, number, self.engine.options())?));
            }
            Command::Save(path) => files::save(&path, &self.record()?, self.engine.options())?,
            Command::SetTag(name, value) => self.sheet.set_tag(self.engine.game(), name, value)?,
            Command::GoTo(ply) => self.go_to(ply)?,
            Command::Resign(side, reason) => {
                self.sheet.concede(self.engine.game(), side.unwrap_or(self.position().turn()), reason)?;
            }
            Command::Remove(side, square) => self.play(side, &Path::new(square, []))?,
            Command::Play(side, path) if self.clicks.is_some() && path.landings().is_empty() => {
                self.click(side, gogui::square(path.start())?)?;
            }
            Command::Play(side, path) => self.play(side, &path)?,
            Command::Pass(side) if self.must_wait(side) => {}
            Command::Pass(_) => return Err(Failure::Pass),
            Command::Undo => self.undo()?,
            Command::SetDepth(depth) => self.thinking.limits.depth = depth,
            Command::SetTime(time) => self.thinking.limits.time = time,
            Command::TimeSettings(main, byo_yomi) => self.thinking.clocks.set(main, byo_yomi),
            Command::TimeLeft(side, left) => self.thinking.clocks.set_left(side, left),
            Command::TimeIncrement(time) => self.thinking.clocks.increment = time,
            Command::SetOption(name, value) => self.set_option(&name, &value)?,
            // The inbox has stopped the searches, and the caller quits.
            Command::Stop | Command::Quit | Command::Komi => {}
        }
        Ok(String::new())
    }

    fn ask(&mut self, question: Question, stop: &Stop) -> Result<String, Failure> {
        let position = *self.position();
        Ok(match question {
            Question::Hint => {
                self.thinking.choose(&mut self.engine, stop)?.map_or("resign".into(), |best| best.to_string())
            }
            Question::NextMove(side) => self.next_step(side, stop)?.to_string(),
            Question::Analyze(lines) => {
                let lines = lines.unwrap_or(self.engine.options().multi_pv);
                findings::analysis(&self.thinking.analyse(&mut self.engine, lines, stop)?)
            }
            Question::Solve(time) => {
                let solution = self.engine.solve(time, stop)?;
                self.thinking.last_search = Some(findings::proof_summary(&solution, position.turn()));
                findings::verdict(&solution)
            }
            Question::Explain(path) => coaching::explain(&self.engine, path, stop)?,
            Question::Review(time) => coaching::review(&self.engine, &self.record()?, time, stop)?,
            Question::LastSearch => self.thinking.last_search.clone().ok_or(Failure::NoSearch)?,
            Question::Perft(depth) => {
                position.perft_until(depth, &|| stop.is_raised()).ok_or(Failure::Stopped)?.to_string()
            }
            Question::State => json::state(self.engine.game(), &self.record()?, &self.thinking.clocks),
            Question::GetRecord => json::line(&self.record()?.to_string()),
            Question::GetOption(name) => words::as_argument(
                &text::option(self.engine.options(), &name).map_err(Failure::Option)?.value,
            ),
            Question::Options => json::options(self.engine.options()),
            Question::GetBoard => position.to_string(),
            Question::ShowBoard => format!("\n{}", Diagram(&position)),
            Question::Legal(whose) => joined(legal(&position, whose)?, " "),
            Question::Winner => position.winner().map_or("none".into(), |winner| winner.to_string()),
            Question::FinalScore => match position.winner().ok_or(Failure::NotOver)? {
                Colour::Dark => "B+1".into(),
                Colour::Light => "W+1".into(),
            },
            Question::Constant(reply) => reply.into(),
            Question::Known(name) => words::find(COMMANDS, &name).is_some().to_string(),
            Question::ListCommands => joined(COMMANDS.iter().map(Spec::name), "\n"),
            Question::Help => joined(COMMANDS.iter().map(|spec| spec.0), "\n"),
            Question::GoGui(query) => {
                let selected = self.clicks.get_or_insert_default().selected(self.engine.game());
                gogui::answer(query, &position, selected)
            }
        })
    }

    /// Streams updates until the next command, and repeats the last if there is no more to find.
    fn analyse_live(&mut self, lines: Option<usize>, reply: &Reply) -> Result<(), Failure> {
        let (position, ply) = (*self.position(), self.engine.game().moves().len());
        let (lines, stop) = (lines.unwrap_or(self.engine.options().multi_pv), &reply.signals.interrupt);
        let show = |report: &_| reply.stream(findings::update(report, &position, ply));
        let report = self.thinking.analyse_live(&mut self.engine, lines, stop, show)?;
        show(&report);
        while !reply.client.inbox.wait_for(|| stop.is_raised(), UPDATE_INTERVAL) {
            show(&report);
        }
        Ok(())
    }

    fn record(&self) -> Result<Record, Failure> {
        self.sheet.record(self.engine.game())
    }

    fn go_to(&mut self, ply: usize) -> Result<(), Failure> {
        self.sheet.go_to(self.engine.game_mut(), ply)?;
        self.forget_clicks();
        Ok(())
    }

    /// A new `Opening` must fit the whole game, and not only its moves so far.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        let ply = self.engine.game().moves().len();
        self.sheet.go_to(self.engine.game_mut(), self.sheet.plies())?;
        let outcome = text::set_option(&mut self.engine, name, value).map_err(Failure::Option);
        self.sheet.go_to(self.engine.game_mut(), ply).and(outcome)
    }

    fn position(&self) -> &Position {
        self.engine.game().position()
    }

    fn new_game(&mut self, size: Option<Size>) -> Result<(), Failure> {
        size.map_or(Ok(()), |size| self.set_size(size))?;
        self.engine.new_game();
        if self.thinking.last_search.is_some() {
            // The tables are in use, and clearing them now spares the first move's time. If the memory
            // cannot be had, the next search says so.
            self.engine.prepare().ok();
        }
        self.thinking.clocks.reset();
        self.forget_game();
        Ok(())
    }

    /// GoGui knows a rectangle only by its longer side.
    fn meant_by(&self, square: Size) -> Size {
        let known = [self.engine.options().size, self.position().size()];
        let is_meant = |&size: &Size| size != square && gogui::longer_side(size) == square.width();
        known.into_iter().find(is_meant).filter(|_| self.clicks.is_some()).unwrap_or(square)
    }

    /// Replies with a warning, if there is one.
    fn load(&mut self, record: Record) -> String {
        let warning = record.warning().map_or(String::new(), |warning| format!("warning: {warning}"));
        *self.engine.game_mut() = record.game().clone();
        self.forget_clicks();
        self.sheet = Scoresheet::of(record);
        warning
    }

    /// As in GTP, the file's board is that of the next game too.
    fn load_up_to(&mut self, path: &str, plies: usize) -> Result<String, Failure> {
        let warning = self.load(files::load(path, 1, self.engine.options())?);
        self.go_to(plies.min(self.sheet.plies()))?;
        self.set_size(self.position().size()).map(|()| warning)
    }

    fn set_size(&mut self, size: Size) -> Result<(), Failure> {
        text::set_option(&mut self.engine, "Size", &size.to_string()).map_err(Failure::Option)
    }

    fn set_board(&mut self, position: Position) {
        self.engine.set_position(position);
        self.forget_game();
    }

    /// As every command of GoGui's, it turns clicks on.
    fn set_up(&mut self, position: Position) {
        self.clicks = Some(Clicks::default());
        self.set_board(position);
    }

    /// Drops what belonged to a game that has been replaced.
    fn forget_game(&mut self) {
        self.forget_clicks();
        self.sheet = Scoresheet::default();
    }

    fn forget_clicks(&mut self) {
        self.clicks = self.clicks.is_some().then(Clicks::default);
    }

    fn expect_turn(&self, side: Option<Colour>) -> Result<(), Failure> {
        Ok(side.map_or(Ok(()), |side| self.engine.game().expect_turn(side))?)
    }

    fn selected(&self) -> Option<Square> {
        self.clicks.as_ref()?.selected(self.engine.game())
    }

    /// Whether the other side is between two clicks. A runner that alternates colours then needs a pass.
    fn must_wait(&self, side: Option<Colour>) -> bool {
        self.selected().is_some() && side == Some(!self.position().turn())
    }

    fn play(&mut self, side: Option<Colour>, path: &Path) -> Result<(), Failure> {
        self.expect_turn(side)?;
        Ok(match &mut self.clicks {
            Some(clicks) => clicks.play(self.engine.game_mut(), path),
            None => self.engine.game_mut().play(path).map(drop),
        }?)
    }

    fn click(&mut self, side: Option<Colour>, square: Square) -> Result<(), Failure> {
        self.expect_turn(side)?;
        self.clicks.get_or_insert_default().click(self.engine.game_mut(), square)
    }

    fn undo(&mut self) -> Result<(), Failure> {
        let ply = self.engine.game().moves().len();
        match &mut self.clicks {
            Some(clicks) => clicks.undo(self.engine.game_mut())?,
            None => _ = self.engine.game_mut().undo().ok_or(Failure::NothingToUndo)?,
        }
        if self.engine.game().moves().len() < ply {
            self.sheet.end_at(self.engine.game());
        }
        Ok(())
    }

    fn generate(&mut self, side: Option<Colour>, stop: &Stop) -> Result<String, Failure> {
        let (mover, started) = (self.position().turn(), Instant::now());
        let step = self.next_step(side, stop)?;
        // A client counts every reply as a move of its byo-yomi, a click and a pass too, and its clock also
        // runs while the reply is on its way.
        let time = started.elapsed() + self.engine.options().move_overhead;
        self.thinking.clocks.spend(side.unwrap_or(mover), time);
        match step {
            Step::Pass | Step::Resign => {}
            Step::Play(best) => self.play(side, &best.into())?,
            Step::Select(jump) => self.clicks.get_or_insert_default().begin(self.engine.game(), jump),
            Step::Click(square) => self.click(side, square)?,
        }
        if self.position().turn() != mover {
            self.thinking.clocks.add_increment(mover);
        }
        Ok(step.to_string())
    }

    fn next_step(&mut self, side: Option<Colour>, stop: &Stop) -> Result<Step, Failure> {
        if self.must_wait(side) {
            return Ok(Step::Pass);
        }
        self.expect_turn(side)?;
        if let Some(landing) = self.clicks.as_ref().and_then(|clicks| clicks.planned(self.engine.game())) {
            return Ok(Step::Click(landing));
        }
        let selected = self.selected();
        let best = match selected {
            // It finishes the jump that the client began.
            Some(stone) => {
                let jumps = legal(self.position(), Whose::Stone(stone))?;
                self.thinking.choose_among(&mut self.engine, jumps, stop)?
            }
            None => self.thinking.choose(&mut self.engine, stop)?,
        };
        Ok(match best {
            None => Step::Resign,
            Some(best) if self.clicks.is_none() => Step::Play(best),
            Some(best) if selected.is_none() && !best.is_removal() => Step::Select(best),
            Some(best) => Step::Click(best.to()),
        })
    }
}

fn legal(position: &Position, whose: Whose) -> Result<Vec<Move>, Failure> {
    Ok(match whose {
        Whose::Mover => position.legal_moves(),
        Whose::Side(side) => position.with_turn(side).legal_moves(),
        Whose::Stone(square) if !position.size().contains(square) => {
            return Err(Failure::OffBoard(square, position.size()));
        }
        Whose::Stone(square) => {
            let moves = position.stone(square).map(|side| position.with_turn(side).legal_moves());
            moves.into_iter().flatten().filter(|legal| legal.from() == square).collect()
        }
    })
}
