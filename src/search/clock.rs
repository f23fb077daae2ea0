//! How much of the clock a move gets.

use std::time::Duration;

use super::Limits;
use crate::parallel::Budget;
use crate::rules::Position;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time that each move adds.
    pub increment: Duration,
    /// The moves, this one included, after which the clock is refilled, as in byo-yomi.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that has to last the game.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, moves_to_go: None }
    }

    /// The same clock, refilled after `moves` more moves.
    #[must_use]
    pub fn with_moves_to_go(self, moves: u32) -> Clock {
        Clock { moves_to_go: Some(moves), ..self }
    }
}

/// The time for one move.
pub fn budget(limits: &Limits, position: &Position, overhead: Duration) -> Budget {
    let Some(clock) = limits.clock else { return Budget { soft: None, hard: limits.time } };
    let usable = clock.remaining.saturating_sub(overhead);
    let moves = moves_to_plan_for(position).min(clock.moves_to_go.unwrap_or(u32::MAX).max(1));
    let share = (usable / moves).saturating_add(clock.increment / 4 * 3);
    // A stall of the machine must not lose the game, so no move may come close to emptying the clock.
    let ceiling = if clock.moves_to_go == Some(1) { usable / 10 * 9 } else { usable / 2 };
    let hard = share.saturating_mul(5).min(ceiling * 2) / 2;
    Budget { soft: Some(share / 4 * 3), hard: Some(hard.min(limits.time.unwrap_or(Duration::MAX))) }
}

/// The mover's turns until a search can see the end, after which moves take almost no time. That happens with
/// about 12 stones more than a third of the squares. A move by each side captures about 9/4 stones.
fn moves_to_plan_for(position: &Position) -> u32 {
    const RESERVE: usize = 4;
    let settled = position.size().area() / 3 + 12;
    (position.stone_count().saturating_sub(settled) * 4 / 9 + RESERVE) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{DarkCorner, Opening};

    fn budget(limits: Limits) -> (u128, u128) {
        let start = Position::start("8".parse().unwrap(), DarkCorner::BottomLeft, Opening::Standard);
        let budget = super::budget(&limits, &start, Duration::from_millis(10));
        (budget.soft.map_or(0, |soft| soft.as_millis()), budget.hard.unwrap().as_millis())
    }

    fn clock(remaining: u64, increment: u64) -> Clock {
        Clock::new(Duration::from_millis(remaining), Duration::from_millis(increment))
    }

    #[test]
    fn a_move_gets_its_share_and_never_the_whole_clock() {
        let none = Limits::default();
        assert_eq!(budget(none.with_clock(clock(17_010, 0))), (750, 2500));
        assert_eq!(budget(none.with_clock(clock(110, 5000))).1, 50);
        assert_eq!(budget(none.with_clock(clock(5, 5000))).1, 0);
        assert_eq!(budget(none.with_clock(clock(1010, 0).with_moves_to_go(1))), (750, 900));
        assert!(budget(none.with_clock(Clock::new(Duration::MAX, Duration::MAX))).1 > 1 << 40);
    }

    #[test]
    fn a_fixed_time_is_used_whole_and_caps_a_clock() {
        let fixed = Limits::default().with_time(Duration::from_millis(20));
        assert_eq!(budget(fixed), (0, 20));
        assert_eq!(budget(fixed.with_clock(clock(60_000, 0))).1, 20);
    }
}
