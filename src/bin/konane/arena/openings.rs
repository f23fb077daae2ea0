//! The starts of the games: seeded and roughly balanced, or from a list.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use konane::engine::{Engine, Limits, Options, ResourceError, Score, Stop};
use konane::rules::{DarkCorner, Game, Move, Position};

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
    Listed(Vec<ListedOpening>),
}

/// A position of a list, with the moves that lead to it if they are known. A list may be too long to keep games.
pub struct ListedOpening {
    position: Position,
    start: Position,
    moves: Box<[Move]>,
}

impl ListedOpening {
    /// `position` is the last of `game`, under the opening rule of the match.
    pub fn new(position: Position, game: &Game) -> ListedOpening {
        let start = game.start().with_opening(position.opening());
        let listed = ListedOpening { position, start, moves: game.moves().into() };
        // The game's own rule may have allowed other removals.
        let is_playable = is_full_board(&start) && *listed.game().position() == position;
        if is_playable { listed } else { ListedOpening { position, start: position, moves: Box::default() } }
    }

    fn game(&self) -> Game {
        let mut game = Game::new(self.start);
        self.moves.iter().try_for_each(|&played| game.play(&played.into()).map(drop)).ok();
        game
    }
}

/// Whether a game from here is one that `newgame` or `startpos` can start.
pub fn is_full_board(position: &Position) -> bool {
    let starts = [DarkCorner::BottomLeft, DarkCorner::TopLeft];
    starts.into_iter().any(|corner| *position == Position::start(position.size(), corner, position.opening()))
}

impl Openings {
    /// Without `plies`, enough for thousands of different games and too few to decide them.
    pub fn random(start: Position, plies: Option<usize>, seed: u64) -> Openings {
        Openings::Random { start, plies: plies.unwrap_or((start.size().area() / 6).min(10)), seed }
    }

    /// Any seed but 0 shuffles the list. An empty list gives `None`.
    pub fn listed(mut positions: Vec<ListedOpening>, seed: u64) -> Option<Openings> {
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
            Openings::Listed(all) => Box::new(all.iter().map(move |listed| describe(&listed.position))),
        }
    }

    /// An opening of each kind that an engine may be unable to play: on each board, with moves and without.
    pub fn samples(&self) -> Result<Vec<Game>, ResourceError> {
        let Openings::Listed(all) = self else { return self.games().take(1).collect() };
        let mut kinds = HashSet::new();
        let is_new_kind = |ListedOpening { start, position, .. }: &&ListedOpening| {
            kinds.insert((start.size(), is_full_board(start), position.is_removal_turn()))
        };
        Ok(all.iter().filter(is_new_kind).map(ListedOpening::game).collect())
    }

    /// A game as it is recorded, and how many of its moves are then the opening's. One from a list starts at
    /// its position.
    pub fn recorded(&self, game: Game, opening_plies: usize) -> (Game, usize) {
        if matches!(self, Openings::Random { .. }) || opening_plies == 0 {
            return (game, opening_plies);
        }
        let mut rest = Game::new(*position_after(&game, opening_plies));
        for &played in &game.moves()[opening_plies..] {
            rest.play(&played.into()).expect("it was played there");
        }
        (rest, 0)
    }

    /// One opening for each round, without end, and the same ones on every run.
    pub fn games(&self) -> Box<dyn Iterator<Item = Result<Game, ResourceError>> + Send + '_> {
        match *self {
            Openings::Random { start, plies, seed } => {
                let mut generator = Generator::new(start, plies, seed);
                Box::new(std::iter::repeat_with(move || generator.generate()))
            }
            Openings::Listed(ref positions) => {
                Box::new(positions.iter().cycle().map(|listed| Ok(listed.game())))
            }
        }
    }
}

/// The position after the first `plies` of a game, or after all of a shorter one.
pub fn position_after(game: &Game, plies: usize) -> &Position {
    game.history().nth(plies).map_or(game.position(), |(position, _)| position)
}

pub fn move_list(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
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
        let mut options = Options::default();
        (options.threads, options.hash, options.opening) = (1, 1, start.opening());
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
    let key = |image: Position| {
        let mut hasher = DefaultHasher::new();
        let own_stones = image.size().squares().map(|at| image.stone(at).map(|side| side == image.turn()));
        (image.size(), own_stones.collect::<Vec<_>>()).hash(&mut hasher);
        hasher.finish()
    };
    position.images().map(key).fold(u64::MAX, u64::min)
}
