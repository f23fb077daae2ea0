//! The engine: a game, the options and a search. It prints nothing, and reports through typed values.
//!
//! ```
//! use konane::engine::{Engine, Limits, Options, Score, Stop};
//!
//! let mut engine = Engine::new(Options::default());
//! engine.set_position("xo.o... x".parse()?);
//! let report = engine.analyse(&Limits::default().with_depth(3), 1, &Stop::new(), |_| {})?;
//! assert_eq!(report.lines[0].score, Score::Win(Some(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod levels;
pub mod long_run;
mod options;
mod resources;
mod searching;
mod size_cache;
pub(crate) mod solving;
mod tables;

pub use self::options::{OptionError, OptionInfo, OptionKind, Options, Style};
pub(crate) use self::resources::Files;
pub use self::resources::ResourceError;
use self::resources::Resources;
pub use crate::parallel::{SearchHandle, Stop};
use crate::rules::cpu::Tier;
use crate::rules::{Game, Position};
pub use crate::search::{Clock, Limits, Line, Report, Score, SearchRequest};
pub use crate::solve::Solution;

/// A game, and the means to search it. Making one is cheap: threads and tables come on first use.
pub struct Engine {
    options: Options,
    game: Game,
    resources: Resources,
    tier: Tier,
}

impl Engine {
    /// An engine at the start of a new game. A number outside its option's range is moved to the nearest end.
    pub fn new(mut options: Options) -> Engine {
        options.clamp();
        let game = Game::new(options.start_position());
        Engine { options, game, resources: Resources::default(), tier: Tier::detect() }
    }

    #[cfg(test)]
    pub(crate) fn with_tier(self, tier: Tier) -> Engine {
        Engine { tier, ..self }
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Sets an option as [`Options::set`] does. A new `Opening` also governs the current game, unless that
    /// has a removal which it forbids.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let (opening, weights) = (self.options.opening, self.options.weights.clone());
        self.options.set(name, value)?;
        if self.options.weights != weights {
            self.resources.forget();
        }
        if self.options.opening != opening {
            let mut game = Game::new(self.game.start().with_opening(self.options.opening));
            if self.game.moves().iter().all(|&played| game.play(&played.into()).is_ok()) {
                self.game = game;
            }
        }
        Ok(())
    }

    /// The current game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The current game, to play or take back moves, or to replace it.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Starts again on a full board, and forgets what earlier searches found.
    pub fn new_game(&mut self) {
        self.game = Game::new(self.options.start_position());
        self.resources.forget();
    }

    /// Forgets what earlier searches found, and keeps the game.
    pub fn clear_hash(&mut self) {
        self.resources.forget();
    }

    /// Starts a game from `position`, under the `Opening` option. What earlier searches found stays.
    pub fn set_position(&mut self, position: Position) {
        self.game = Game::new(position.with_opening(self.options.opening));
    }

    /// Starts the threads and clears the tables now, so that the next search loses no time on it.
    /// It is cheap when there is nothing to do.
    pub fn prepare(&mut self) -> Result<(), ResourceError> {
        self.resources.prepare(&self.options, self.game.position().size())
    }
}
