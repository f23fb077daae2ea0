//! What a native session holds, and the moves and records that change its game.

use super::arguments::Wanted;
use super::clicks::Clicks;
use super::clocks::Clocks;
use super::failure::Failure;
use super::scoresheet::Scoresheet;
use super::{files, gogui};
use crate::engine::{Engine, Limits, Options};
use crate::notation::Record;
use crate::protocol::text;
use crate::rules::{Colour, Move, Path, Position, Size, Square};

pub struct Native {
    pub engine: Engine,
    pub sheet: Scoresheet,
    /// What `setdepth` and `settime` have set.
    pub limits: Limits,
    pub clocks: Clocks,
    /// The reply to `lastsearch`.
    pub last_search: Option<String>,
    /// The position after the engine's latest choice, and the reply that it expects there.
    pub expected: Option<(Position, Move)>,
    /// Present once the client has shown that it speaks in GoGui's clicks.
    pub clicks: Option<Clicks>,
}

impl Native {
    pub fn new(options: Options) -> Native {
        let (engine, (sheet, limits, clocks)) = (Engine::new(options), Default::default());
        Native { engine, sheet, limits, clocks, last_search: None, expected: None, clicks: None }
    }

    pub fn record(&self) -> Result<Record, Failure> {
        self.sheet.record(self.engine.game())
    }

    pub fn go_to(&mut self, ply: usize) -> Result<(), Failure> {
        self.sheet.go_to(self.engine.game_mut(), ply)?;
        self.forget_clicks();
        Ok(())
    }

    /// A new `Opening` must fit the whole game, and not only its moves so far.
    pub fn set_option(&mut self, (name, value): (&str, &str)) -> Result<(), Failure> {
        let ply = self.ply();
        self.sheet.go_to(self.engine.game_mut(), self.sheet.plies())?;
        let outcome = text::set_option(&mut self.engine, name, value).map_err(Failure::Option);
        self.sheet.go_to(self.engine.game_mut(), ply).and(outcome)
    }

    pub fn position(&self) -> &Position {
        self.engine.game().position()
    }

    pub fn ply(&self) -> usize {
        self.engine.game().moves().len()
    }

    /// The moves of the stone on `square`, on its turn.
    pub fn moves_of(&self, square: Square) -> Vec<Move> {
        let moves = self.position().stone(square).map(|side| self.position().with_turn(side).legal_moves());
        moves.into_iter().flatten().filter(|legal| legal.from() == square).collect()
    }

    pub fn new_game(&mut self, size: Option<Size>) -> Result<(), Failure> {
        size.map_or(Ok(()), |size| self.set_size(size))?;
        self.engine.new_game();
        if self.last_search.is_some() {
            // The tables are in use, and clearing them now spares the first move's time. If the memory
            // cannot be had, the next search says so.
            self.engine.prepare().ok();
        }
        self.clocks.reset();
        self.forget_clicks();
        self.sheet = Scoresheet::default();
        Ok(())
    }

    /// GoGui knows a rectangle only by its longer side.
    pub fn meant_by(&self, square: Size) -> Size {
        let known = [self.engine.options().size, self.position().size()];
        let is_meant = |&size: &Size| size != square && gogui::longer_side(size) == square.width();
        known.into_iter().find(is_meant).filter(|_| self.clicks.is_some()).unwrap_or(square)
    }

    /// Replies with a warning, if there is one.
    pub fn load(&mut self, record: Record) -> String {
        let warning = record.warning().map_or(String::new(), |warning| format!("warning: {warning}"));
        *self.engine.game_mut() = record.game().clone();
        self.forget_clicks();
        self.sheet = Scoresheet::of(record);
        warning
    }

    /// As in GTP, the file's board is that of the next game too.
    pub fn load_up_to(&mut self, path: &str, plies: usize) -> Result<String, Failure> {
        let warning = self.load(files::load(path, Wanted::default(), self.engine.options())?);
        self.go_to(plies.min(self.sheet.plies()))?;
        self.set_size(self.position().size()).map(|()| warning)
    }

    fn set_size(&mut self, size: Size) -> Result<(), Failure> {
        text::set_option(&mut self.engine, "Size", &size.to_string()).map_err(Failure::Option)
    }

    pub fn set_board(&mut self, position: Position) {
        self.engine.set_position(position);
        self.forget_clicks();
        self.sheet = Scoresheet::default();
    }

    fn forget_clicks(&mut self) {
        self.clicks = self.clicks.is_some().then(Clicks::default);
    }

    pub fn expect_turn(&self, side: Option<Colour>) -> Result<(), Failure> {
        Ok(side.map_or(Ok(()), |side| self.engine.game().expect_turn(side))?)
    }

    pub fn selected(&self) -> Option<Square> {
        self.clicks.as_ref()?.selected(self.engine.game())
    }

    /// Whether the other side is between two clicks. A runner that alternates colours then needs a pass.
    pub fn must_wait(&self, side: Option<Colour>) -> bool {
        self.selected().is_some() && side == Some(!self.position().turn())
    }

    /// Takes what a client calls a move: a whole one, a click, or with no `path` a pass.
    pub fn enter(&mut self, side: Option<Colour>, path: Option<Path>) -> Result<(), Failure> {
        match path {
            Some(path) if self.clicks.is_some() && path.landings().is_empty() => {
                self.click(side, gogui::square(path.start())?)
            }
            Some(path) => self.play(side, &path),
            None if self.must_wait(side) => Ok(()),
            None => Err(Failure::Pass),
        }
    }

    pub fn play(&mut self, side: Option<Colour>, path: &Path) -> Result<(), Failure> {
        self.expect_turn(side)?;
        Ok(match &mut self.clicks {
            Some(clicks) => clicks.play(self.engine.game_mut(), path),
            None => self.engine.game_mut().play(path).map(drop),
        }?)
    }

    pub fn click(&mut self, side: Option<Colour>, square: Square) -> Result<(), Failure> {
        self.expect_turn(side)?;
        self.clicks.get_or_insert_default().click(self.engine.game_mut(), square)
    }

    pub fn undo(&mut self) -> Result<(), Failure> {
        let ply = self.ply();
        match &mut self.clicks {
            Some(clicks) => clicks.undo(self.engine.game_mut())?,
            None => _ = self.engine.game_mut().undo().ok_or(Failure::NothingToUndo)?,
        }
        if self.ply() < ply {
            self.sheet.end_at(self.engine.game());
        }
        Ok(())
    }
}
