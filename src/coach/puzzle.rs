//! Positions in which exactly one move wins.

use std::str::FromStr;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::SplitMix64;

use super::analyst::{Analyst, CoachError, Result};
use crate::engine::{Engine, Limits, Options, Report, Score, Solution, Stop, Style};
use crate::notation::excerpt;
use crate::rules::{Move, Opening, Position};
use crate::search::Level;

/// The plies that grading looks ahead.
const HORIZON: u8 = 12;
/// For each grade, the most that its two depths add up to, and the nodes that a proof of a new puzzle may take.
const GRADES: [(u8, u64); 5] = [(4, 300), (8, 1_000), (13, 3_000), (19, 8_000), (u8::MAX, 20_000)];
/// The level of the games that new puzzles come from. Its positions look like those of people.
const PLAYERS: u8 = 6;
/// With fewer moves to choose from, a guess does too well.
const FEWEST_MOVES: usize = 4;
/// The search for a new puzzle ends after this many games. On 25×25 few games have one of grade 1.
const MOST_GAMES: usize = 500;

/// How hard the winning move is to see, from 1 to 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Grade(u8);

impl FromStr for Grade {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Grade, String> {
        let number = text.parse().ok().filter(|number| (1..=GRADES.len() as u8).contains(number));
        number
            .map(Grade)
            .ok_or_else(|| format!("'{}' is not a grade from 1 to {}", excerpt(text), GRADES.len()))
    }
}

impl std::fmt::Display for Grade {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// A position in which exactly one move wins.
#[derive(Clone, Copy, Debug)]
pub struct Puzzle {
    /// Every move in it is proven.
    pub position: Position,
    /// The move that wins.
    pub solution: Move,
    /// How hard that is to see.
    pub grade: Grade,
}

enum Wins {
    One(Move),
    NoneOrSeveral,
    Unproven,
}

impl Puzzle {
    /// The puzzle of the `Seed` option, on the board of a new game. No other option, and no clock, has a say.
    pub fn from_seed(options: &Options, grade: Option<Grade>, stop: &Stop) -> Result<Puzzle> {
        let start = options.start_position().with_opening(Opening::Standard);
        let (mut analyst, mut rng) =
            (Analyst::new(plain_options(), stop), SplitMix64::seed_from_u64(options.seed));
        let nodes = GRADES[grade.map_or(GRADES.len(), |grade| grade.0.into()) - 1].1;
        let proof = Limits::default().with_nodes(nodes);
        for _ in 0..MOST_GAMES {
            let mut found = Vec::new();
            for position in game(&mut analyst, start, &mut rng)?.into_iter().rev() {
                if position.is_removal_turn() || position.legal_moves().len() < FEWEST_MOVES {
                    continue;
                }
                match wins(&position, |next| analyst.prove_within(next, &proof))? {
                    Wins::One(solution) => found.push((position, solution)),
                    Wins::NoneOrSeveral => {}
                    Wins::Unproven => break,
                }
            }
            found.shuffle(&mut rng);
            for (position, solution) in found {
                let puzzle = Puzzle::graded(position, solution, stop)?;
                if grade.is_none_or(|grade| grade == puzzle.grade) {
                    return analyst.check_stop().map(|()| puzzle);
                }
            }
        }
        let wanted = grade.map_or(String::new(), |grade| format!(" of grade {grade}"));
        Err(CoachError::NoPuzzle(format!("{MOST_GAMES} games on {} had none{wanted}", start.size())))
    }

    /// The position as a puzzle, if it is proven to be one.
    pub(super) fn from_position(
        analyst: &mut Analyst,
        position: &Position,
        proof: &Limits,
    ) -> Result<Option<Puzzle>> {
        // A FEN does not carry the rule for removals.
        if position.with_opening(Opening::Any).is_removal_turn() {
            return Ok(None);
        }
        match wins(position, |next| analyst.prove(next, proof))? {
            Wins::One(solution) => Puzzle::graded(*position, solution, analyst.stop).map(Some),
            Wins::NoneOrSeveral | Wins::Unproven => Ok(None),
        }
    }

    /// Goes by a player who counts moves, as people do. It adds two depths: the last at which another move looks
    /// as good as the solution, and the first at which the win is in sight.
    fn graded(position: Position, solution: Move, stop: &Stop) -> Result<Puzzle> {
        let mut engine = Engine::new(Options { style: Style::Classic, ..plain_options() });
        engine.set_position(position);
        let (mut hidden, mut seen) = (0, HORIZON + 1);
        let limits = Limits::default().with_depth(HORIZON).with_nodes(2_000_000);
        engine.analyse(&limits, 2, stop, |Report { depth, lines, .. }| match &lines[..] {
            [best, ..] if matches!(best.score, Score::Win(_)) => seen = seen.min(*depth),
            [best, next] if best.moves[0] == solution && best.score != next.score => {}
            _ => hidden = *depth,
        })?;
        let grade = GRADES.partition_point(|&(most, _)| most < hidden + seen) as u8 + 1;
        Ok(Puzzle { position, solution, grade: Grade(grade) })
    }
}

fn plain_options() -> Options {
    Options { threads: 1, hash: 2, own_book: false, ..Options::default() }
}

/// The positions of a game in which a move was made.
fn game(analyst: &mut Analyst, mut position: Position, rng: &mut SplitMix64) -> Result<Vec<Position>> {
    let (level, mut positions) = (Level::new(PLAYERS).expect("it is not full strength"), Vec::new());
    while let Ok(&(mv, _)) = analyst.odds_at(&position, level)?.choose_weighted(rng, |&(_, odds)| odds) {
        positions.push(position);
        position = position.after(mv);
    }
    Ok(positions)
}

fn wins(position: &Position, mut prove: impl FnMut(&Position) -> Result<Solution>) -> Result<Wins> {
    let mut found = Wins::NoneOrSeveral;
    for mv in position.legal_moves() {
        found = match (prove(&position.after(mv))?.winner, found) {
            (None, _) => return Ok(Wins::Unproven),
            (Some(winner), found) if winner != position.turn() => found,
            (_, Wins::One(_)) => return Ok(Wins::NoneOrSeveral),
            _ => Wins::One(mv),
        };
    }
    Ok(found)
}
