//! What a move does, read from the board alone.

use crate::rules::{Colour, Move, Opening, Position, Square};
use crate::solve::untouchable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    // These speak against a move, and the weightiest is first.
    /// The same stone does better to stop on the square.
    ChainTooLong,
    /// The same stone does better to go on to the square.
    ChainTooShort,
    /// The first hop could not have been stopped, and another move could.
    SpendsSafeMove,
    /// The other side's new moves capture the stone where it lands.
    Exposes,
    /// The other side's new moves land where a captured stone stood.
    OpensLanding,
    /// Own stones that had a jump have no enemy beside them now.
    StrandsOwn,
    /// Own moves that are gone.
    GivesUp,
    // These speak for it.
    /// New single jumps that the other side cannot stop.
    MakesSafeMove,
    /// The other side's stones that had a jump have no enemy beside them now.
    StrandsEnemy,
    /// The other side's moves that are gone.
    TakesAway,
    /// New own moves.
    Gains,
    /// Single jumps that were there before, and that the other side cannot stop.
    KeepsSafeMove,
}

impl Kind {
    pub fn is_good(self) -> bool {
        self >= Kind::MakesSafeMove
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub kind: Kind,
    pub squares: Vec<Square>,
    pub moves: Vec<Move>,
}

/// The jumps that `side` would have on its turn.
pub fn jumps(position: &Position, side: Colour) -> Vec<Move> {
    position.with_opening(Opening::None).with_turn(side).legal_moves()
}

/// The other side's jumps that a jump makes possible.
pub fn opened(position: &Position, played: Move) -> Vec<Move> {
    let [before, after] = [*position, position.after(played)].map(|board| jumps(&board, !position.turn()));
    only(&after, |mv| !played.is_removal() && !before.contains(&mv))
}

/// All that a jump does, in the order of [`Kind`]. `better` is a move that is known to be better.
pub fn of(position: &Position, played: Move, better: Option<Move>) -> Vec<Reason> {
    if played.is_removal() {
        return Vec::new();
    }
    let (side, reached, mut found) = (position.turn(), position.after(played), Vec::new());
    let mut add = |kind, squares: Vec<Square>, moves: Vec<Move>| found.push(Reason { kind, squares, moves });
    let [own, own_after] = [position, &reached].map(|position| jumps(position, side));
    let [enemy, enemy_after] = [position, &reached].map(|position| jumps(position, !side));

    if let Some(other) = better.filter(|&other| is_same_chain(played, other)) {
        let is_shorter = other.stops().count() < played.stops().count();
        add(if is_shorter { Kind::ChainTooLong } else { Kind::ChainTooShort }, vec![other.to()], vec![other]);
    }
    let safe = safe_jumps(position, side);
    if own.iter().any(|&other| !safe.iter().any(|&safe| is_same_chain(safe, other))) {
        add(Kind::SpendsSafeMove, vec![], only(&safe, |safe| is_same_chain(safe, played)));
    }

    let opened = opened(position, played);
    let capturing = only(&opened, |mv| mv.captures().any(|square| square == played.to()));
    add(Kind::Exposes, capturing.first().map(|_| played.to()).into_iter().collect(), capturing);
    for square in played.captures() {
        let landing = only(&opened, |mv| mv.to() == square);
        add(Kind::OpensLanding, landing.first().map(|_| square).into_iter().collect(), landing);
    }
    add(Kind::StrandsOwn, stranded(&own, &reached), vec![]);
    add(Kind::GivesUp, vec![], only(&own, |mv| mv.from() != played.from() && !own_after.contains(&mv)));

    // What is left of a chain that stopped early is no gain.
    let was_there = |mv: Move| {
        let is_rest =
            |&chain: &Move| is_same_chain(chain, played) && mv.from() == played.to() && mv.to() == chain.to();
        own.contains(&mv) || own.iter().any(is_rest)
    };
    let safe_after = safe_jumps(&reached, side);
    add(Kind::MakesSafeMove, vec![], apart(only(&safe_after, |mv| !was_there(mv))));
    add(Kind::StrandsEnemy, stranded(&enemy, &reached), vec![]);
    add(Kind::TakesAway, vec![], only(&enemy, |mv| !enemy_after.contains(&mv)));
    add(Kind::Gains, vec![], only(&own_after, |mv| !was_there(mv) && !safe_after.contains(&mv)));
    add(Kind::KeepsSafeMove, vec![], apart(only(&safe_after, was_there)));

    found.retain(|reason| !reason.squares.is_empty() || !reason.moves.is_empty());
    found
}

fn only(moves: &[Move], is_wanted: impl Fn(Move) -> bool) -> Vec<Move> {
    moves.iter().copied().filter(|&mv| is_wanted(mv)).collect()
}

/// Leaves out each move that shares a square with an earlier one, as only one of the two could be played.
fn apart(mut moves: Vec<Move>) -> Vec<Move> {
    let mut used = Vec::new();
    moves.retain(|mv| {
        let squares: Vec<_> = mv.stops().chain(mv.captures()).collect();
        let is_free = !squares.iter().any(|square| used.contains(square));
        used.extend(squares.into_iter().filter(|_| is_free));
        is_free
    });
    moves
}

/// Whether both start with the same hop.
fn is_same_chain(one: Move, other: Move) -> bool {
    one.stops().take(2).eq(other.stops().take(2))
}

/// The single jumps that stay legal however many moves the other side makes. Its stones never stand on a
/// landing of `side`, so it can stop a jump only by capturing the stone or by moving the one to be captured.
fn safe_jumps(position: &Position, side: Colour) -> Vec<Move> {
    let fixed = untouchable(&position.with_turn(!side));
    let is_safe =
        |mv: Move| mv.stops().count() == 2 && mv.captures().chain([mv.from()]).all(|at| fixed.contains(&at));
    only(&jumps(position, side), is_safe)
}

/// The stones that had one of the `earlier` jumps, and now stand alone. A stone's neighbours are all enemies.
fn stranded(earlier: &[Move], reached: &Position) -> Vec<Square> {
    let is_alone = |&stone: &Square| {
        let mut neighbours = reached.size().squares().filter(|square| square.distance(stone) == 1);
        reached.stone(stone).is_some() && neighbours.all(|square| reached.stone(square).is_none())
    };
    let mut stones: Vec<_> = earlier.iter().map(|mv| mv.from()).collect();
    stones.dedup();
    stones.retain(is_alone);
    stones
}
