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

mod options;
mod resources;
mod size_cache;
mod solving;
mod tables;

use std::time::Instant;

pub use self::options::{OptionError, OptionInfo, OptionKind, Options, Style};
pub use self::resources::ResourceError;
use self::resources::{Resources, Room};
pub use self::solving::Solution;
pub(crate) use self::solving::{Breadth, Milestone};
use crate::eval::spec::Goal;
pub use crate::parallel::Stop;
use crate::parallel::{SearchControl, on_pool};
use crate::rules::bitboard::with_words;
use crate::rules::cpu::{Tier, with_cpu};
use crate::rules::{Game, Position};
use crate::search::Budget;
use crate::search::classic::Classic;
use crate::search::deepening::{Plan, Progress, deepen};
use crate::search::handover::Handover;
use crate::search::root;
use crate::search::strong::Strong;
pub use crate::search::{Clock, Limits, Line, Report, Score};
use crate::solve::Estimator;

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

    /// Starts a game from `position`, under the `Opening` option. What earlier searches found stays.
    pub fn set_position(&mut self, position: Position) {
        self.game = Game::new(position.with_opening(self.options.opening));
    }

    /// Starts the threads and clears the tables now, so that the next search loses no time on it.
    /// It is cheap when there is nothing to do.
    pub fn prepare(&mut self) -> Result<(), ResourceError> {
        self.resources.prepare(&self.options, self.game.position().size())
    }

    /// Finds a move to play, and scores as many as the `MultiPV` option says. It does not play the move.
    /// Under a time limit a forced move comes at once. `progress` hears of each deeper result.
    pub fn choose(
        &mut self,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, ResourceError> {
        let timed = limits.time.is_some() || limits.clock.is_some();
        let forced = timed && self.game.position().legal_moves().len() == 1;
        let limits = if forced { limits.with_depth(1) } else { *limits };
        self.analyse(&limits, self.options.multi_pv, stop, progress)
    }

    /// Scores the best `lines` moves, or all if there are fewer. However early the search is stopped, it
    /// has looked one ply ahead. `progress` hears of each deeper result.
    pub fn analyse(
        &mut self,
        limits: &Limits,
        lines: usize,
        stop: &Stop,
        mut progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, ResourceError> {
        self.search(limits, lines, stop, &mut progress)
    }

    fn search(
        &mut self,
        limits: &Limits,
        lines: usize,
        stop: &Stop,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        let (started, position, options) = (Instant::now(), self.game.position(), &self.options);
        let budget = Budget::new(limits, position, options.move_overhead);
        let control =
            SearchControl::new(stop, budget.hard.and_then(|time| started.checked_add(time)), limits.nodes);
        let depth = limits.depth.unwrap_or(u8::MAX).max(1);
        let plan = Plan { started, depth, soft_time: budget.soft, lines: lines.max(1) };
        self.resources.age();
        let loan = self.resources.lend(options, position.size(), Room::Whole)?;
        let pool = loan.pool;
        let report = with_words!(position.size(), N => with_cpu!(self.tier, cpu => {
            let ((grid, state), table) = (position.unpack::<N>(), loan.table());
            let moves = &root::ranked_moves(&grid, state, options.seed)[..];
            let evaluator = |goal| loan.board.evaluator(goal, cpu, grid.clone());
            if options.style == Style::Classic {
                let tree = Classic::new(cpu, grid, table, &control, options.threads);
                on_pool(pool, || deepen(&tree, (state, moves), (&plan, pool, 1), progress))
            } else if limits.depth.is_some() {
                Strong::deepen(&evaluator(Goal::Play), (table, &control), (state, moves), (&plan, pool), progress)
            } else {
                let [evaluator, orderer] = &[Goal::Play, Goal::Proof].map(evaluator);
                let estimator = Estimator { evaluator: orderer, proofs: loan.proofs() };
                Handover { evaluator, table, estimator, pool, state, moves, plan }.run(&control, progress)
            }
        }));
        log::debug!("searched {position} to depth {} in {} nodes", report.depth, report.nodes);
        Ok(report)
    }
}
