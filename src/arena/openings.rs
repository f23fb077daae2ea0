//! The starts of the games: seeded and roughly balanced, or from a list.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::{Engine, Limits, Options, ResourceError, Score, Stop};
use crate::rules::symmetry::Symmetry;
use crate::rules::{Game, Position, Square};

/// The depth of the search that judges an opening, and the lead that it may find: a chance of about 60%.
/// Move counts are too poor a judge: between strong engines, one side then wins both games of most pairs.
const JUDGING_DEPTH: u8 = 8;
const BALANCED: u32 = 40;
/// After this many tries the best so far must do, as a small board has only so many openings.
const TRIES: usize = 100;

pub enum Openings {
    /// Random moves from `start`.
    Random { start: Position, plies: usize, seed: u64 },
    /// Never empty. Used in order, and again from the top when it runs out.
    Listed(Vec<Position>),
}

impl Openings {
    /// Without `plies`, enough for thousands of different games and too few to decide them.
    pub fn random(start: Position, plies: Option<usize>, seed: u64) -> Openings {
        Openings::Random { start, plies: plies.unwrap_or((start.size().area() / 6).min(10)), seed }
    }

    /// Any seed but 0 shuffles the list. An empty list gives `None`.
    pub fn listed(mut positions: Vec<Position>, seed: u64) -> Option<Openings> {
        if seed != 0 {
            positions.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
        (!positions.is_empty()).then_some(Openings::Listed(positions))
    }

    /// Text that differs whenever the openings do.
    pub fn description(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let describe = |position: &Position| format!("{position} {}", position.opening());
        match self {
            Openings::Random { start, plies, seed } => {
                Box::new([describe(start), format!("{plies} {seed}")].into_iter())
            }
            Openings::Listed(positions) => Box::new(positions.iter().map(describe)),
        }
    }

    /// A position on each board that is played on.
    pub fn one_of_each_size(&self) -> Vec<Position> {
        let mut sizes = HashSet::new();
        match self {
            Openings::Random { start, .. } => vec![*start],
            Openings::Listed(all) => all.iter().filter(|start| sizes.insert(start.size())).copied().collect(),
        }
    }

    /// One opening for each round, without end, and the same ones on every run.
    pub fn games(&self) -> Box<dyn Iterator<Item = Result<Game, ResourceError>> + Send + '_> {
        match *self {
            Openings::Random { start, plies, seed } => {
                let mut generator = Generator::new(start, plies, seed);
                Box::new(std::iter::repeat_with(move || generator.generate()))
            }
            Openings::Listed(ref positions) => {
                Box::new(positions.iter().cycle().map(|&start| Ok(Game::new(start))))
            }
        }
    }
}

struct Generator {
    start: Position,
    plies: usize,
    rng: Xoshiro256PlusPlus,
    judge: Engine,
    used: HashSet<u64>,
}

impl Generator {
    fn new(start: Position, plies: usize, seed: u64) -> Generator {
        let options = Options { threads: 1, hash: 1, opening: start.opening(), ..Options::default() };
        let (rng, judge) = (Xoshiro256PlusPlus::seed_from_u64(seed), Engine::new(options));
        Generator { start, plies, rng, judge, used: HashSet::new() }
    }

    /// A new opening is worth more than a balanced one, as swapping colours evens out any lead.
    fn generate(&mut self) -> Result<Game, ResourceError> {
        let mut best = (u32::MAX, Game::new(self.start));
        for _ in 0..TRIES {
            let game = self.random_game();
            let is_new = !self.used.contains(&canonical_key(game.position()));
            let flaw = if is_new { self.lead(game.position())? } else { u32::MAX - 1 };
            if flaw < best.0 {
                best = (flaw, game);
            }
            if flaw <= BALANCED {
                break;
            }
        }
        self.used.insert(canonical_key(best.1.position()));
        Ok(best.1)
    }

    /// Stops short of the end, so that the engines have something to play.
    fn random_game(&mut self) -> Game {
        let mut game = Game::new(self.start);
        for _ in 0..self.plies {
            let Some(&chosen) = game.position().legal_moves().choose(&mut self.rng) else {
                break;
            };
            game.play(&chosen.into()).expect("a generated move is legal");
        }
        if game.position().winner().is_some() {
            game.undo();
        }
        game
    }

    fn lead(&mut self, position: &Position) -> Result<u32, ResourceError> {
        self.judge.set_position(*position);
        let report =
            self.judge.analyse(&Limits::default().with_depth(JUDGING_DEPTH), 1, &Stop::new(), |_| {})?;
        Ok(match report.lines.first().map(|line| line.score) {
            Some(Score::Estimate(value)) => value.unsigned_abs(),
            _ => u32::MAX - 2,
        })
    }
}

/// A key that a position shares with its turned and mirrored twins, in which engines play the same game.
pub fn canonical_key(position: &Position) -> u64 {
    let size = position.size();
    let view = |symmetry: Symmetry| {
        let mut hasher = DefaultHasher::new();
        size.hash(&mut hasher);
        for square in size.squares() {
            let ([file, rank], _) =
                symmetry.apply([square.file(), square.rank()], [size.width(), size.height()]);
            position.stone(Square::new(file, rank)).map(|colour| colour == position.turn()).hash(&mut hasher);
        }
        hasher.finish()
    };
    let fits = |symmetry: &Symmetry| size.width() == size.height() || !symmetry.transposes();
    Symmetry::all().filter(fits).map(view).fold(u64::MAX, u64::min)
}
