//! Finding the verdicts of a game, by proof where that is quick enough and by search elsewhere.

use std::time::Duration;

use super::{Review, ReviewedMove, Verdict};
use crate::engine::{Engine, Limits, Options, ResourceError, Stop, Style};
use crate::notation::Record;
use crate::rules::{Move, Position};
use crate::solve::is_always_solved;

/// Earlier positions are harder, so after this many failed proofs in a row no more are tried. That is one for
/// each side, as a win is often much quicker to prove than the loss after it.
const FAILED_PROOFS: u8 = 2;

pub struct Judge {
    engine: Engine,
    /// For each proof and each search.
    time: Duration,
    failed_proofs: u8,
}

impl Judge {
    pub fn new(mut options: Options, time: Duration) -> Judge {
        // Only this style knows chances of winning.
        options.style = Style::Strong;
        Judge { engine: Engine::new(options), time, failed_proofs: 0 }
    }

    /// Works from the end backwards: the tables then hold what follows each position, and the verdict after
    /// each move is known before the other moves are weighed against it. `progress` hears of each move.
    pub fn review(&mut self, record: &Record, mut progress: impl FnMut()) -> anyhow::Result<Review> {
        let game = record.game();
        self.engine.set_option("Opening", &game.start().opening().to_string())?;
        self.failed_proofs = 0;
        let (end, _) = self.examine(game.position(), None)?;
        let (mut moves, mut after) = (Vec::new(), end);
        for (position, played) in game.history().collect::<Vec<_>>().into_iter().rev() {
            let side = position.turn();
            let is_best = after.winner() == Some(side) || position.legal_moves().len() == 1;
            let (before, best) =
                if is_best { (after, None) } else { self.examine(position, Some((played, after)))? };
            let rival = best.filter(|&best| best != played);
            moves.push(ReviewedMove { side, played, rival, reached: position.after(played), before, after });
            after = before;
            progress();
        }
        moves.reverse();
        Ok(Review::new(moves, end, record.winner()))
    }

    /// The verdict on a position, and the move that it rests on. `played` is the game's move there, with the
    /// verdict after it.
    fn examine(
        &mut self,
        position: &Position,
        played: Option<(Move, Verdict)>,
    ) -> Result<(Verdict, Option<Move>), ResourceError> {
        self.engine.set_position(*position);
        if self.failed_proofs < FAILED_PROOFS {
            let time = (!is_always_solved(position.size())).then_some(self.time);
            let solution = self.engine.solve(time, &Stop::new())?;
            self.failed_proofs = if solution.winner.is_some() { 0 } else { self.failed_proofs + 1 };
            if let Some(winner) = solution.winner {
                return Ok((Verdict::Proven(winner), solution.winning_move));
            }
        }
        // The game's move has been seen a ply deeper than this search sees it, so only its best rival is wanted.
        let side = position.turn();
        let report = self.engine.analyse(&Limits::default().with_time(self.time), 2, &Stop::new(), |_| {})?;
        let mut searched = report.lines.iter().map(|line| (line.moves[0], Verdict::of(line, side)));
        let rival = searched.find(|&(first, _)| played.is_none_or(|(played, _)| played != first));
        let best =
            rival.into_iter().chain(played).max_by(|a, b| a.1.chance(side).total_cmp(&b.1.chance(side)));
        Ok(best.map_or((Verdict::Proven(!side), None), |(best, verdict)| (verdict, Some(best))))
    }
}
