//! How much of the clock a move gets.

use std::time::Duration;

use super::Limits;
use crate::parallel::Budget;
use crate::rules::Position;

/// The time for one move. `overhead` is what the runner may add to each move's time.
pub fn budget(limits: &Limits, position: &Position, overhead: Duration) -> Budget {
    let Some(clock) = limits.clock else { return Budget { soft: None, hard: limits.time } };
    let until_refill = clock.moves_to_go.unwrap_or(u32::MAX).max(1);
    let available = clock.remaining.saturating_sub(overhead);
    let share =
        (available / moves_to_plan_for(position).min(until_refill)).saturating_add(clock.increment / 4 * 3);

    // The reserve only caps a move, and takes nothing off its share, as most of it is never needed.
    let least_cost = overhead.saturating_add(LEAST_TIME_A_SQUARE * position.size().area() as u32);
    let later_moves = most_moves(position).min(until_refill) - 1;
    let spare =
        available.saturating_sub(least_cost.saturating_sub(clock.increment).saturating_mul(later_moves));
    // A stall of the machine must not lose the game, so no move may come close to emptying the clock.
    let ceiling = if until_refill == 1 { spare / 10 * 9 } else { spare / 2 };
    let hard = (share.saturating_mul(5) / 2).min(ceiling);
    Budget { soft: Some(share / 4 * 3), hard: Some(hard.min(limits.time.unwrap_or(Duration::MAX))) }
}

/// A move with no time to think still looks one ply ahead, which takes longer on a larger board.
const LEAST_TIME_A_SQUARE: Duration = Duration::from_micros(1);

/// The mover's turns that need thought. Between strong players a game ends with about a sixth of the squares still
/// full, and a search sees that end 23 stones before it. A move by each side captures up to 9/4 stones.
fn moves_to_plan_for(position: &Position) -> u32 {
    let area = position.size().area();
    let (settled, margin) = (area / 6 + 23, 4 + area / 100);
    (position.stone_count().saturating_sub(settled) * 4 / 9 + margin) as u32
}

/// The mover's turns in the longest of games, where each move captures one stone until a twelfth of the squares is full.
fn most_moves(position: &Position) -> u32 {
    (position.stone_count().saturating_sub(position.size().area() / 12) / 2 + 2) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{DarkCorner, Opening, Square};
    use crate::search::Clock;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn full_board(side: usize) -> Position {
        Position::start(side.to_string().parse().unwrap(), DarkCorner::BottomLeft, Opening::Standard)
    }

    fn budget(limits: Limits) -> (u128, u128) {
        let budget = super::budget(&limits, &full_board(8), OVERHEAD);
        (budget.soft.map_or(0, |soft| soft.as_millis()), budget.hard.unwrap().as_millis())
    }

    fn clock(remaining: u64, increment: u64) -> Clock {
        Clock::new(Duration::from_millis(remaining), Duration::from_millis(increment))
    }

    /// The mover's positions in a game of single captures that ends with `1 / part` of the squares full.
    fn turns(side: usize, part: usize) -> impl Iterator<Item = Position> {
        let full = full_board(side);
        let squares = (0..side * side).map(|index| Square::new((index % side) as u8, (index / side) as u8));
        let stones: Vec<_> = squares.map(|square| (square, full.stone(square).unwrap())).collect();
        let counts = (stones.len() / part..=stones.len()).rev().step_by(2);
        counts.map(move |count| Position::new(full.size(), &stones[..count], full.turn()).unwrap())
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

    #[test]
    fn the_longest_game_is_not_lost_though_every_move_takes_its_limit_and_the_whole_overhead() {
        for side in [6, 8, 10, 18, 25] {
            let moves = turns(side, 12).count() as u64;
            for (each, increment, period) in
                [(11, 0, None), (30, 0, None), (900, 0, None), (7, 5, None), (11, 0, Some(20))]
            {
                let mut start = clock(each * period.map_or(moves + 2, u64::from) + increment, increment);
                start.moves_to_go = period;
                turns(side, 12).fold(start, |clock, position| {
                    let hard = super::budget(&Limits::default().with_clock(clock), &position, OVERHEAD).hard;
                    let left = clock.remaining.checked_sub(hard.unwrap() + OVERHEAD).expect("the flag is up");
                    let moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
                    let next = Clock { remaining: left + clock.increment, moves_to_go, ..clock };
                    if moves_to_go == Some(0) { start } else { next }
                });
            }
        }
    }

    #[test]
    fn a_usual_game_uses_most_of_the_clock() {
        for (side, time) in [(10, 1000), (18, 1000), (25, 1000), (25, 60_000)] {
            let end = turns(side, 5).fold(clock(time, 0), |clock, position| {
                let Budget { soft, hard } =
                    super::budget(&Limits::default().with_clock(clock), &position, OVERHEAD);
                Clock { remaining: clock.remaining - soft.min(hard).unwrap(), ..clock }
            });
            assert!(end.remaining.as_millis() < u128::from(time) / 2, "{side} {time}: {end:?}");
        }
    }
}
