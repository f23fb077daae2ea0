//! GTP's clocks: main time, then Canadian byo-yomi. They run here too, as many clients never send `time_left`.

use std::time::Duration;

use crate::engine::Clock;
use crate::rules::Colour;

/// A time for some moves. With no moves it is main time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period {
    pub time: Duration,
    pub moves: u32,
}

#[derive(Debug, Default)]
pub struct Clocks {
    /// The main time of a new game, once `time_settings` has given one.
    main: Option<Duration>,
    byo_yomi: Option<Period>,
    /// What each move adds to the main time.
    pub increment: Duration,
    /// `time_settings` said that there is no clock, so `time_left` means nothing.
    off: bool,
    /// What dark and light have left.
    left: [Option<Period>; 2],
    /// That is our own reckoning, as the side has moved since the client last gave its time.
    is_reckoned: [bool; 2],
}

impl Clocks {
    fn new(main: Duration, byo_yomi: Period) -> Clocks {
        let off = byo_yomi.moves == 0 && !byo_yomi.time.is_zero();
        let byo_yomi = Some(byo_yomi).filter(|period| period.moves > 0 && !period.time.is_zero());
        let mut clocks = Clocks { main: (!off).then_some(main), byo_yomi, off, ..Clocks::default() };
        clocks.reset();
        clocks
    }

    /// New times, with the same increment.
    pub fn set(&mut self, main: Duration, byo_yomi: Period) {
        *self = Clocks { increment: self.increment, ..Clocks::new(main, byo_yomi) };
    }

    /// Winds both clocks back for a new game.
    pub fn reset(&mut self) {
        self.left = [self.main.map(|time| Period { time, moves: 0 }); 2];
        self.is_reckoned = [false; 2];
    }

    pub fn set_left(&mut self, side: Colour, left: Period) {
        self.left[side as usize] = (!self.off).then_some(left);
        self.is_reckoned[side as usize] = false;
    }

    pub fn clock(&self, side: Colour) -> Option<Clock> {
        let left = self.left(side)?;
        let each = self.byo_yomi.map(|period| period.time / period.moves);
        let period = |time, moves| Clock::new(time, Duration::ZERO).with_moves_to_go(moves);
        Some(match each {
            // Byo-yomi to come is as good as an increment: a move that overruns the main time starts on it.
            _ if left.moves == 0 => {
                Clock::new(left.time + each.unwrap_or_default(), each.unwrap_or_default().max(self.increment))
            }
            // The client's periods may have begun a few moves after ours. An even pace is safe wherever they end.
            Some(each) if self.is_reckoned[side as usize] => period(each.min(left.time / left.moves), 1),
            _ => period(left.time, left.moves),
        })
    }

    /// Charges one move to `side`.
    pub fn spend(&mut self, side: Colour, mut time: Duration) {
        let Some(mut left) = self.left(side) else { return };
        self.is_reckoned[side as usize] = true;
        if let Some(byo_yomi) = self.byo_yomi.filter(|_| left.moves == 0 && time > left.time) {
            (time, left) = (time - left.time, byo_yomi);
        }
        self.left[side as usize] = Some(match (left.moves, self.byo_yomi) {
            (1, Some(byo_yomi)) => byo_yomi,
            _ => Period { time: left.time.saturating_sub(time), moves: left.moves.saturating_sub(1) },
        });
    }

    /// Gives `side` its increment for a whole move, which may have taken several replies.
    pub fn add_increment(&mut self, side: Colour) {
        if let Some(left) = self.left[side as usize].as_mut().filter(|left| left.moves == 0) {
            left.time += self.increment;
        }
    }

    pub fn left(&self, side: Colour) -> Option<Period> {
        let left = self.left[side as usize]?;
        Some(self.byo_yomi.filter(|_| left == Period::default()).unwrap_or(left))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(seconds: u64, moves: u32) -> Period {
        Period { time: Duration::from_secs(seconds), moves }
    }

    /// Dark's seconds, increment and moves to go after each move.
    fn readings(mut clocks: Clocks, spent: &[u64]) -> Vec<(u64, u64, Option<u32>)> {
        let read = |&seconds: &u64| {
            clocks.spend(Colour::Dark, Duration::from_secs(seconds));
            let clock = clocks.clock(Colour::Dark).unwrap();
            (clock.remaining.as_secs(), clock.increment.as_secs(), clock.moves_to_go)
        };
        spent.iter().map(read).collect()
    }

    #[test]
    fn main_time_runs_into_byo_yomi_which_is_refilled() {
        let clocks = Clocks::new(Duration::from_secs(10), period(30, 3));
        let wanted = [(14, 10, None), (10, 0, Some(1)), (7, 0, Some(1)), (10, 0, Some(1))];
        assert_eq!(readings(clocks, &[6, 6, 21, 6]), wanted);
        let sudden_death = Clocks::new(Duration::from_secs(10), period(0, 0));
        assert_eq!(readings(sudden_death, &[6, 6]), [(4, 0, None), (0, 0, None)]);
        assert_eq!(readings(Clocks::new(Duration::ZERO, period(5, 1)), &[4]), [(5, 0, Some(1))]);
    }

    #[test]
    fn a_period_that_the_client_has_given_is_planned_as_a_whole() {
        let mut clocks = Clocks::new(Duration::ZERO, period(30, 3));
        clocks.spend(Colour::Dark, Duration::from_secs(1));
        clocks.set_left(Colour::Dark, period(28, 2));
        let wanted = Clock::new(Duration::from_secs(28), Duration::ZERO).with_moves_to_go(2);
        assert_eq!(clocks.clock(Colour::Dark), Some(wanted));
    }

    #[test]
    fn time_left_sets_one_clock_unless_clocks_are_off() {
        let mut clocks = Clocks::default();
        clocks.set_left(Colour::Light, period(7, 0));
        assert_eq!(clocks.clock(Colour::Light), Some(Clock::new(Duration::from_secs(7), Duration::ZERO)));
        assert_eq!(clocks.clock(Colour::Dark), None);
        let mut off = Clocks::new(Duration::ZERO, period(1, 0));
        off.set_left(Colour::Light, period(7, 0));
        assert_eq!(off.clock(Colour::Light), None);
    }
}
