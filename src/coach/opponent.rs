//! The opponents of the streak game.

use std::time::Duration;

use super::analyst::Result;
use crate::engine::{Engine, Limits, Report, Score, SearchHandle, SearchRequest, Stop};

/// Up to 6x6 every depth is within reach, so the ladder there is the same on any machine.
const LARGEST_UNCAPPED_AREA: usize = 36;
const TIME_CAP: Duration = Duration::from_secs(3);
const FULL_STRENGTH: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub enum Opponent {
    /// A rung of the ladder.
    Depth(u8),
    /// 0 is full strength.
    Level(u8),
}

impl Opponent {
    /// Finds its move, whatever the `Style` and `Level` options say. Also returns whether the search ended before
    /// its depth with more to learn.
    pub fn search(self, engine: &mut Engine, stop: &Stop) -> Result<(Report, bool)> {
        let position = *engine.game().position();
        let cap = (position.size().area() > LARGEST_UNCAPPED_AREA).then_some(TIME_CAP);
        let (style, level, depth, time) = match self {
            Opponent::Depth(depth) => ("classic", 0, Some(depth), cap),
            Opponent::Level(0) => ("strong", 0, None, Some(FULL_STRENGTH)),
            Opponent::Level(level) => ("strong", level, None, cap),
        };
        let request =
            SearchRequest { level, ..engine.move_request(&Limits { depth, time, ..Limits::default() }) };
        let own_style = engine.options().style.to_string();
        engine.set_option("Style", style).expect("it is a style");
        let report = engine.search(&request, &SearchHandle::new(stop), |_| {});
        engine.set_option("Style", &own_style).expect("it is a style");
        let report = report?;
        let is_open = position.legal_moves().len() > 1 && matches!(report.lines[0].score, Score::Estimate(_));
        let fell_short = is_open && depth.is_some_and(|depth| report.depth < depth);
        Ok((report, fell_short))
    }
}
