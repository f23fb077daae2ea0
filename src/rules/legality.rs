//! Whether a written move is legal, and why not. This walks the board square by square, so it is also an
//! independent check on the bitboard generator.

use super::{Colour, Move, Opening, Path, Position, Size, Square};

/// The reason why a move cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The side to move has no move. Holds the winner.
    #[error("the game is over: {0} has won")]
    GameOver(Colour),
    /// The move was given for the side that is waiting. Holds the side to move.
    #[error("not your turn: {0} is to move")]
    NotYourTurn(Colour),
    /// A square lies beyond the edge.
    #[error("{0} is off the {1} board")]
    OffBoard(Square, Size),
    /// The first square is empty.
    #[error("not your stone: {0} is empty")]
    NoStone(Square),
    /// The first square has a stone of the side that is waiting.
    #[error("not your stone: {0} is {1}, and {mover} is to move", mover = !*.1)]
    NotYourStone(Square, Colour),
    /// A jump was given where a removal is due.
    #[error("the opening comes first: {0} must remove a stone")]
    RemovalDue(Colour),
    /// A single square was given where a jump is due.
    #[error("stones are removed only in the opening: give {0} a landing")]
    JumpDue(Square),
    /// Dark's removal is not one that the opening rule offers.
    #[error("{0} is not a corner or centre stone")]
    NotCornerOrCentre(Square),
    /// Light's removal, the first square, does not touch the gap, the second.
    #[error("{0} is not next to the gap at {1}")]
    NotNextToGap(Square, Square),
    /// The centre rule is in force, and a centre stone is on offer.
    #[error("{0} is not a centre stone, and the centre opening requires one")]
    NotCentre(Square),
    /// Two squares share neither file nor rank.
    #[error("{0} to {1} is diagonal, and jumps go along a file or a rank")]
    Diagonal(Square, Square),
    /// The jump changes direction on this square.
    #[error("the jump turns a corner at {0}, and it must keep one direction")]
    Turns(Square),
    /// Two squares are not a whole number of hops apart.
    #[error("nothing to jump from {0} to {1}: each hop goes two squares, over a stone")]
    WrongDistance(Square, Square),
    /// A square to be jumped has no enemy stone.
    #[error("nothing to jump on {0}")]
    NothingToJump(Square),
    /// A landing has a stone on it.
    #[error("the landing {0} is occupied")]
    LandingOccupied(Square),
}

impl Position {
    /// The legal move that `path` names, or the reason why it names none.
    pub fn check(&self, path: &Path) -> Result<Move, IllegalMove> {
        // Only a refused move pays for finding out whether the game is over.
        check_path(self, path).map_err(|reason| self.winner().map_or(reason, IllegalMove::GameOver))
    }

    /// The position after a move.
    ///
    /// # Panics
    ///
    /// If the move came from another position and is not legal in this one.
    #[must_use]
    pub fn after(&self, legal: Move) -> Position {
        assert_eq!(check_ends(self, legal), Ok(()), "{legal} is not a move in {self}");
        let mut next = self.with_turn(!self.turn());
        let landing = (!legal.is_removal()).then_some(legal.to());
        legal.captures().chain([legal.from()]).chain(landing).for_each(|square| next.flip(square));
        next
    }
}

fn check_path(position: &Position, path: &Path) -> Result<Move, IllegalMove> {
    let (start, size) = (path.start(), position.size());
    if let Some(&square) = [start].iter().chain(path.landings()).find(|&&square| !size.contains(square)) {
        return Err(IllegalMove::OffBoard(square, size));
    }
    check_stone(position, start)?;
    if position.is_removal_turn() && !path.landings().is_empty() {
        return Err(IllegalMove::RemovalDue(position.turn()));
    }
    let mut at = start;
    for &landing in path.landings() {
        match at.heading(landing) {
            (files, ranks) if files != 0 && ranks != 0 => return Err(IllegalMove::Diagonal(at, landing)),
            _ if at == landing => return Err(IllegalMove::WrongDistance(at, landing)),
            heading if at != start && heading != start.heading(at) => return Err(IllegalMove::Turns(at)),
            _ if at.distance(landing) % 2 == 1 => return Err(IllegalMove::WrongDistance(at, landing)),
            _ => at = landing,
        }
    }
    let candidate = Move::new(start, at);
    check_ends(position, candidate).map(|()| candidate)
}

/// Checks a move whose ends are known to be a whole number of hops apart on one line.
fn check_ends(position: &Position, candidate: Move) -> Result<(), IllegalMove> {
    if !position.size().contains(candidate.to()) {
        return Err(IllegalMove::OffBoard(candidate.to(), position.size()));
    }
    check_stone(position, candidate.from())?;
    if candidate.is_removal() {
        return check_removal(position, candidate.from());
    }
    for (over, landing) in candidate.captures().zip(candidate.stops().skip(1)) {
        if position.stone(over).is_none() {
            return Err(IllegalMove::NothingToJump(over));
        }
        if position.stone(landing).is_some() {
            return Err(IllegalMove::LandingOccupied(landing));
        }
    }
    Ok(())
}

fn check_stone(position: &Position, square: Square) -> Result<(), IllegalMove> {
    match position.stone(square) {
        None => Err(IllegalMove::NoStone(square)),
        Some(colour) if colour != position.turn() => Err(IllegalMove::NotYourStone(square, colour)),
        Some(_) => Ok(()),
    }
}

fn check_removal(position: &Position, square: Square) -> Result<(), IllegalMove> {
    if !position.is_removal_turn() {
        return Err(IllegalMove::JumpDue(square));
    }
    let gap = position.gap();
    let offers = |rule: Opening| rule.removals(position.size(), square.parity(), gap).contains(&square);
    match gap {
        _ if offers(position.opening()) => Ok(()),
        _ if offers(Opening::Standard) => Err(IllegalMove::NotCentre(square)),
        Some(gap) => Err(IllegalMove::NotNextToGap(square, gap)),
        None => Err(IllegalMove::NotCornerOrCentre(square)),
    }
}
