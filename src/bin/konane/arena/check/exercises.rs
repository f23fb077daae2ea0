//! Positions that show up the usual mistakes of a new engine. They are found in seeded random games, so they exist on
//! any board that has room for them, and can be given as moves.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use konane::rules::{Game, Move, Position, Square};

/// The positions that are looked at before a board is taken to have none of a kind.
const MAX_POSITIONS: usize = 200_000;

/// The engine is to move after `opening`.
pub struct Exercise {
    pub title: &'static str,
    pub opening: Game,
    pub sequel: Sequel,
}

/// What follows the engine's move.
#[derive(Clone, Copy)]
pub enum Sequel {
    Nothing,
    /// Its move was forced. It hears this reply, and must move again.
    Reply(Move),
    /// The game is played to its end.
    WholeGame,
}

pub fn first_move(start: Position, title: &'static str) -> Exercise {
    Exercise { title, opening: Game::new(start), sequel: Sequel::Nothing }
}

/// Courses open only in the centre, so their agents need no answer `at_edge`.
pub fn removals(start: Position, at_edge: bool) -> Vec<Exercise> {
    let (moves, size) = (start.legal_moves(), start.size());
    let answer = |title, in_centre: bool| {
        let removal = moves.iter().find(|removal| size.is_centre(removal.from()) == in_centre)?;
        let opening = after(Game::new(start), *removal);
        opening.position().winner().is_none().then_some(Exercise { title, opening, sequel: Sequel::Nothing })
    };
    let answers = [
        answer("light's removal at the centre", true),
        answer("light's removal at the edge", false).filter(|_| at_edge),
    ];
    [first_move(start, "dark's removal")].into_iter().chain(answers.into_iter().flatten()).collect()
}

pub fn game_as_dark(start: Position) -> Vec<Exercise> {
    vec![Exercise { sequel: Sequel::WholeGame, ..first_move(start, "a whole game as dark") }]
}

pub fn game_as_light(start: Position) -> Vec<Exercise> {
    let answer = removals(start, true).into_iter().nth(1);
    let (title, sequel) = ("a whole game as light", Sequel::WholeGame);
    Vec::from_iter(answer.map(|answer| Exercise { title, sequel, ..answer }))
}

pub fn chains(start: Position) -> Vec<Exercise> {
    // An engine that has lost track of one of a chain's squares sees none of these answers.
    let answering = |title, square: fn(Move) -> Option<Square>| {
        find(start, title, |position, moves| {
            let &[forced] = moves else { return None };
            let next = position.after(forced);
            let is_telling = |&chain: &Move| {
                let touches = |answer: &Move| {
                    answer.stops().chain(answer.captures()).any(|at| Some(at) == square(chain))
                };
                is_chain(chain) && all_of(&next.after(chain).legal_moves(), touches)
            };
            next.legal_moves().into_iter().find(is_telling).map(Sequel::Reply)
        })
    };
    let own = find(start, "a chain of its own, which it may cut short", |_, moves| {
        matches!(moves, [one, other] if one.from() == other.from() && is_chain(*one) != is_chain(*other))
            .then_some(Sequel::Nothing)
    });
    let corner = find(start, "a jump that could go on only round a corner", |position, moves| {
        let &[forced] = moves else { return None };
        let turns = |more: &Move| more.from() == forced.to();
        let more = position.after(forced).with_turn(position.turn()).legal_moves();
        more.iter().any(turns).then_some(Sequel::Nothing)
    });
    let heard = [
        answering("a chain, whose stone it must then capture", |chain| Some(chain.to())),
        answering("a chain, on whose first capture it must then land", |chain| chain.captures().next()),
        answering("a chain, on whose last capture it must then land", |chain| chain.captures().last()),
    ];
    [own, corner].into_iter().chain(heard).flatten().collect()
}

/// Whatever the engine plays, the other side then has no move.
pub fn last_move(start: Position) -> Option<Exercise> {
    find(start, "the last move of a game", |position, moves| {
        all_of(moves, |&last| position.after(last).winner().is_some()).then_some(Sequel::Nothing)
    })
}

/// The opponent in a whole game. It plays its longest jump, so that the engine hears chains.
pub fn greedy_move(position: &Position) -> Option<Move> {
    position.legal_moves().into_iter().max_by_key(|legal| legal.captures().count())
}

pub fn after(mut game: Game, legal: Move) -> Game {
    game.play(&legal.into()).expect("a generated move is legal");
    game
}

/// The first position for which `fits`, given its legal moves, has a sequel.
fn find(
    start: Position,
    title: &'static str,
    fits: impl Fn(&Position, &[Move]) -> Option<Sequel>,
) -> Option<Exercise> {
    let (mut opening, mut rng) = (Game::new(start), Xoshiro256PlusPlus::seed_from_u64(0));
    for _ in 0..MAX_POSITIONS {
        let moves = opening.position().legal_moves();
        if let Some(sequel) = fits(opening.position(), &moves) {
            return Some(Exercise { title, opening, sequel });
        }
        opening = moves.choose(&mut rng).map_or(Game::new(start), |&chosen| after(opening, chosen));
    }
    None
}

fn is_chain(played: Move) -> bool {
    played.captures().count() > 1
}

/// Whether there are moves, and all of them pass.
fn all_of(moves: &[Move], test: impl Fn(&Move) -> bool) -> bool {
    !moves.is_empty() && moves.iter().all(test)
}
