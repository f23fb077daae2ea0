//! A running engine, whatever its protocol and its colouring.

use std::time::Duration;

use super::dialect::course::Course;
use super::dialect::getmove::GetMove;
use super::dialect::native::Native;
use super::dialect::ugi::Ugi;
use super::dialect::{Dialect, Profile, Turn};
use super::entrant::Protocol;
use super::family::Usage;
use super::fault::{Fault, NO_MOVE, Offence};
use super::limit::{Timeouts, charge};
use super::player::Player;
use super::process::Wait;
use konane::engine::{Clock, Stop};
use konane::notation::excerpt;
use konane::rules::{DarkCorner, Game, Mirror, Position, Size};

/// What it plays is legal. After a fault its process has ended.
pub struct Client<'a> {
    player: &'a Player,
    timeouts: Timeouts,
    dialect: Box<dyn Dialect + 'a>,
    /// Turns the board if the engine expects the other colouring than the game has. It is its own inverse.
    mirror: Mirror,
    /// The current game as the engine has been given it.
    pub image: Option<Game>,
}

impl<'a> Client<'a> {
    pub fn start(player: &'a Player, timeouts: Timeouts, stop: &'a Stop) -> Result<Client<'a>, Fault> {
        let wait = Wait::at_most(timeouts.answer);
        let dialect: Box<dyn Dialect> = match player.entrant.protocol {
            Protocol::Ugi => Box::new(Ugi::start(player, wait, stop)?),
            Protocol::Native => Box::new(Native::start(player, wait, stop)?),
            Protocol::Course => Box::new(Course::new(player, wait, stop)?),
            Protocol::GetMove => Box::new(GetMove::start(player, wait, stop)?),
        };
        Ok(Client { player, timeouts, dialect, mirror: Mirror::identity(Size::default()), image: None })
    }

    pub fn new_game(&mut self, opening: &Game, title: &str) -> Result<(), Fault> {
        let corner = self.player.entrant.expected_corner();
        self.mirror = corner
            .and_then(|corner| mirror_for(corner, opening.start()))
            .unwrap_or(Mirror::identity(opening.start().size()));
        self.image = Some(self.mirror.game(opening));
        self.take_turn(opening, None, |dialect, image, _| dialect.new_game(image, title))
    }

    /// Starts a game, and goes as far as shows that the engine can play it.
    pub fn try_opening(&mut self, opening: &Game) -> Result<(), Fault> {
        self.new_game(opening, "trial")?;
        self.take_turn(opening, None, |dialect, image, turn| dialect.try_opening(image, turn))
    }

    /// Has the engine play its move in `game`, and returns the time that it took. `clocks` are its own and its
    /// opponent's.
    pub fn play(&mut self, game: &mut Game, clocks: [Option<Clock>; 2]) -> Result<Duration, Fault> {
        let mirror = self.mirror;
        let time = self.take_turn(game, Some(clocks), |dialect, image, mut turn| {
            let time = play_in(image, dialect, turn, mirror).map_err(|fault| {
                let answer = |legal| format!("'{}'", dialect.answer_for(legal));
                let answers: Vec<_> = image.position().legal_moves().into_iter().map(answer).collect();
                fault.expecting(format!("a line with a legal move: {}", answers.join(", ")))
            })?;
            turn.clocks[0] = turn.clocks[0].map(|clock| charge(clock, time));
            dialect.moved(image, turn).map(|()| time)
        })?;
        mirror.catch_up(game, self.image.as_ref().expect("a game has begun"));
        Ok(time)
    }

    /// Shows the engine the end of a game that it has lost. A match has no need to.
    pub fn show_end(&mut self, game: &Game) -> Result<(), Fault> {
        self.take_turn(game, None, |dialect, image, turn| dialect.show_end(image, turn))
    }

    pub fn profile(&self) -> Profile {
        self.dialect.profile()
    }

    /// How long its next move is waited for, with `own` left on its clock.
    pub fn wait(&mut self, own: Option<Clock>) -> Wait {
        self.player.entrant.limit.wait(own, self.timeouts, self.dialect.process().is_none())
    }

    /// What it has used since the last call, if it is running.
    pub fn take_usage(&mut self) -> Option<Usage> {
        self.dialect.process().map(|process| process.take_usage())
    }

    pub fn check_memory(&mut self) -> Result<(), Fault> {
        self.dialect.process().map_or(Ok(()), |process| process.check_memory())
    }

    /// Brings the image up to `game`, and acts on it. Without `clocks`, the engine has all of its time.
    fn take_turn<T>(
        &mut self,
        game: &Game,
        clocks: Option<[Option<Clock>; 2]>,
        act: impl FnOnce(&mut dyn Dialect, &mut Game, Turn) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let clocks = clocks.unwrap_or([self.player.entrant.limit.clock, None]);
        let turn = Turn { clocks, wait: self.wait(clocks[0]) };
        let image = self.image.as_mut().expect("a game has begun");
        self.mirror.catch_up(image, game);
        let acted = act(&mut *self.dialect, image, turn).and_then(|done| self.check_memory().map(|()| done));
        acted.map_err(|fault| match self.dialect.process() {
            Some(process) => process.explain(fault),
            None => fault,
        })
    }
}

fn play_in(
    image: &mut Game,
    dialect: &mut dyn Dialect,
    turn: Turn,
    mirror: Mirror,
) -> Result<Duration, Fault> {
    let (written, time) = dialect.ask_move(image, turn)?;
    if written.is_empty() {
        return Err(Offence::Illegal.because(NO_MOVE));
    }
    // The squares are the engine's, and not those of the record.
    let place = if mirror == Mirror::identity(image.start().size()) { "" } else { " on its mirrored board" };
    let illegal = |place: &str, reason: &str| {
        Offence::Illegal.because(format!("played '{}'{place}, but {reason}", excerpt(&written)))
    };
    let path = written.parse().map_err(|_| illegal("", "that is not a move"))?;
    image.play(&path).map(|_| time).map_err(|reason| illegal(place, &reason.to_string()))
}

/// The mirror that makes `corner` dark. Only a side of even length changes the colouring when it is turned round.
fn mirror_for(corner: DarkCorner, position: &Position) -> Option<Mirror> {
    let size = position.size();
    let wanted = Position::start(size, corner, position.opening());
    match size.squares().any(|at| position.stone(at).is_some_and(|stone| wanted.stone(at) != Some(stone))) {
        true if size.height().is_multiple_of(2) => Some(Mirror::of_ranks(size)),
        true if size.width().is_multiple_of(2) => Some(Mirror::of_files(size)),
        _ => None,
    }
}
