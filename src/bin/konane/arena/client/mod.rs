//! The runner's side of the three protocols.

mod course;
mod declared;
mod mirror;
mod native;
mod ugi;

use std::time::Duration;

use self::course::Course;
use self::mirror::Mirror;
use self::native::Native;
use self::ugi::Ugi;
use super::entrant::Protocol;
use super::fault::{Fault, NO_MOVE, Offence};
use super::limit::{Timeouts, charge};
use super::player::Player;
use super::process::{Process, Wait};
use konane::engine::{Clock, Stop};
use konane::notation::excerpt;
use konane::rules::{Game, Move};

/// A running engine. It has its own image of the game and its own clock, and what it plays is legal. After a
/// fault its process has ended.
pub struct Client<'a> {
    player: &'a Player,
    timeouts: Timeouts,
    dialect: Box<dyn Dialect + 'a>,
    side: Option<Side>,
}

/// The engine's part in the current game.
struct Side {
    mirror: Mirror,
    game: Game,
    clock: Option<Clock>,
    times: Vec<Duration>,
}

/// One protocol. All boards and moves are as the engine sees them.
trait Dialect {
    /// `title` is for the log.
    fn new_game(&mut self, opening: &Game, title: &str) -> Result<(), Fault>;

    /// Asks for a move in `game`, which goes on from the last one that was given, and returns it as it was written.
    fn ask_move(&mut self, game: &Game, turn: Turn) -> Result<(String, Duration), Fault>;

    /// The line that gives `played`.
    fn answer_for(&self, played: Move) -> String;

    /// Follows the engine's own move, which ends `game`.
    fn moved(&mut self, _game: &Game, _turn: Turn) -> Result<(), Fault> {
        Ok(())
    }

    /// Shows the engine the end of a game that it has lost.
    fn show_end(&mut self, game: &Game, turn: Turn) -> Result<(), Fault>;

    /// Finds out whether the engine can play from the opening that `new_game` has just given.
    fn try_opening(&mut self, opening: &Game, turn: Turn) -> Result<(), Fault>;

    /// What was learned of the engine so far.
    fn profile(&self) -> Profile;

    fn process(&mut self) -> Option<&mut Process>;

    fn quit(self: Box<Self>);
}

#[derive(Clone, Copy)]
struct Turn {
    own: Option<Clock>,
    other: Option<Clock>,
    wait: Wait,
}

/// What the start of an engine shows.
#[derive(Clone, Default)]
pub struct Profile {
    /// Its own words, which are the only way that UGI has to warn of an option.
    pub remarks: Vec<String>,
    /// What the user should know, to follow its name.
    pub warnings: Vec<String>,
    /// The threads that it is known to search on.
    pub threads: Option<usize>,
    /// Its `Ponder` option has been turned on. An engine's own default does not count.
    pub ponders: bool,
    /// It has a time limit, and no way to be told.
    pub lacks_time: bool,
    pub lacks_opening_rule: bool,
}

impl<'a> Client<'a> {
    pub fn start(player: &'a Player, timeouts: Timeouts, stop: &'a Stop) -> Result<Client<'a>, Fault> {
        let wait = Wait::at_most(timeouts.answer);
        let dialect: Box<dyn Dialect> = match player.entrant.protocol {
            Protocol::Ugi => Box::new(Ugi::start(player, wait, stop)?),
            Protocol::Native => Box::new(Native::start(player, wait, stop)?),
            Protocol::Course => Box::new(Course::new(player, wait, stop)?),
        };
        Ok(Client { player, timeouts, dialect, side: None })
    }

    pub fn new_game(&mut self, opening: &Game, title: &str) -> Result<(), Fault> {
        let entrant = &self.player.entrant;
        let mirror = Mirror::for_corner(entrant.expected_corner(), opening.start());
        let side =
            Side { mirror, game: mirror.of_game(opening), clock: entrant.limit.clock, times: Vec::new() };
        let side = self.side.insert(side);
        self.dialect.new_game(&side.game, title).map_err(|fault| self.explain(fault))
    }

    /// Starts a game, and goes as far as shows that the engine can play it.
    pub fn try_opening(&mut self, opening: &Game) -> Result<(), Fault> {
        self.new_game(opening, "trial")?;
        self.take_turn(opening, None, |dialect, side, turn| dialect.try_opening(&side.game, turn))
    }

    /// The engine's move in `game`. `other` is its opponent's clock.
    pub fn play(&mut self, game: &Game, other: Option<Clock>) -> Result<Move, Fault> {
        self.take_turn(game, other, |dialect, side, turn| {
            let played = side.ask_move(dialect, turn).map_err(|fault| {
                let answers: Vec<_> = side.game.position().legal_moves();
                let answers: Vec<_> =
                    answers.iter().map(|&legal| format!("'{}'", dialect.answer_for(legal))).collect();
                fault.expecting(format!("a line with a legal move: {}", answers.join(", ")))
            })?;
            dialect.moved(&side.game, Turn { own: side.clock, ..turn })?;
            Ok(game.position().check(&side.mirror.of_move(played)).expect("the rules are symmetric"))
        })
    }

    /// Shows the engine the end of a game that it has lost. A match has no need to.
    pub fn show_end(&mut self, game: &Game) -> Result<(), Fault> {
        self.take_turn(game, None, |dialect, side, turn| dialect.show_end(&side.game, turn))
    }

    pub fn clock(&self) -> Option<Clock> {
        self.side.as_ref()?.clock
    }

    /// How long its next move is waited for.
    pub fn wait(&self) -> Duration {
        self.player.entrant.limit.wait(self.clock(), self.timeouts).time
    }

    /// What each of its moves in this game took.
    pub fn times(&self) -> &[Duration] {
        self.side.as_ref().map_or(&[], |side| &side.times)
    }

    /// The game as the engine has been given it.
    pub fn game(&self) -> Option<&Game> {
        self.side.as_ref().map(|side| &side.game)
    }

    pub fn profile(&self) -> Profile {
        self.dialect.profile()
    }

    pub fn quit(self) {
        self.dialect.quit();
    }

    fn take_turn<T>(
        &mut self,
        game: &Game,
        other: Option<Clock>,
        act: impl FnOnce(&mut dyn Dialect, &mut Side, Turn) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let side = self.side.as_mut().expect("a game has begun");
        side.mirror.follow(game, &mut side.game);
        let turn =
            Turn { own: side.clock, other, wait: self.player.entrant.limit.wait(side.clock, self.timeouts) };
        act(&mut *self.dialect, side, turn).map_err(|fault| self.explain(fault))
    }

    fn explain(&mut self, fault: Fault) -> Fault {
        match self.dialect.process() {
            Some(process) => process.explain(fault),
            None => fault,
        }
    }
}

impl Side {
    fn ask_move(&mut self, dialect: &mut dyn Dialect, turn: Turn) -> Result<Move, Fault> {
        let (written, time) = dialect.ask_move(&self.game, turn)?;
        if written.is_empty() {
            return Err(Offence::Illegal.because(NO_MOVE));
        }
        // The squares are the engine's, and not those of the record.
        let place = if self.mirror == Mirror::None { "" } else { " on its mirrored board" };
        let illegal = |place: &str, reason: &str| {
            Offence::Illegal.because(format!("played '{}'{place}, but {reason}", excerpt(&written)))
        };
        let path = written.parse().map_err(|_| illegal("", "that is not a move"))?;
        let played = self.game.play(&path).map_err(|reason| illegal(place, &reason.to_string()))?;
        self.times.push(time);
        self.clock = self.clock.map(|clock| charge(clock, time));
        Ok(played)
    }
}

/// The fault of an engine that must have moves, in a game that starts from a bare position.
fn needs_moves(what_it_did: &str) -> Fault {
    Fault::Unusable(format!(
        "{what_it_did}, so its openings must be lists of moves or game records, and not positions"
    ))
}
