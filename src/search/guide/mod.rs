//! `strong` as the solver's guide: finds the move with the least cost of proof over chance of winning.

use super::score::is_decided;
use super::strong::{Forecasts, Strong};
use super::tree::{Node, Query, Tree};
use crate::eval::Evaluator;
use crate::parallel::table::Table;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::solve::{Advice, Guide, Question};

/// Log-odds in hundredths that a move may reach, and what the doubt that then remains adds to its predicted cost.
#[derive(Clone, Copy)]
struct Grade {
    value: i32,
    risk: i32,
}

/// Null windows at a few values cost far less than exact values, most of all in lopsided positions.
const GRADES: [Grade; 6] = [
    Grade { value: 120, risk: 0 },
    Grade { value: 60, risk: 30 },
    Grade { value: 25, risk: 80 },
    Grade { value: 0, risk: 180 },
    Grade { value: -25, risk: 350 },
    Grade { value: -60, risk: 600 },
];
/// An answer that is beyond the grades at two depths in a row needs only this part of the nodes.
const CLEAR_PART: u64 = 32;

pub struct StrongGuide<'a, const N: usize, C> {
    pub evaluator: &'a Evaluator<'a, N, C>,
    pub table: Table<'a, N>,
    pub forecasts: &'a Forecasts,
}

impl<const N: usize, C: Cpu> Guide<N> for StrongGuide<'_, N, C> {
    fn advise(&self, Question { state, moves, nodes, control, split }: Question<N>) -> Option<Advice> {
        let tree = Strong::new(self.evaluator, state, self.table, self.forecasts, control);
        let (scale, stones) = (self.evaluator.scale, state.stones.count());
        let grades = GRADES.map(|grade| Grade { value: scale.score(grade.value, stones), ..grade });
        let claims = claims(moves, grades);

        tree.workers().with_worker(|worker| {
            let (mut advice, mut was_clear) = (Advice::ExpectLoss, false);
            // Reductions shorten lines, so the depth has to go well past the length of the game.
            for depth in (4..=(2 * state.stones.count()).min(u8::MAX.into()) as i32).step_by(2) {
                let (mut ceilings, mut holds) = (vec![i32::MAX; moves.len()], None);
                for &(index, Grade { value, .. }) in &claims {
                    if ceilings[index] >= value {
                        let (mv, query) =
                            (moves[index].mv, Query { depth, ply: 0, alpha: value - 1, beta: value }.child());
                        let node = Node { state: tree.grid().play(state, mv), query, split };
                        ceilings[index] = -tree.value_below_root(worker, mv, node)?;
                        if ceilings[index] >= value {
                            holds = Some((index, value));
                            break;
                        }
                    }
                }
                advice = holds.map_or(Advice::ExpectLoss, |(index, _)| Advice::Try(index));
                let is_clear = holds.is_none_or(|(_, value)| value == grades[0].value);
                let is_proven = holds.is_some_and(|(index, _)| is_decided(ceilings[index]));
                if is_proven || worker.nodes >= if is_clear && was_clear { nodes / CLEAR_PART } else { nodes }
                {
                    break;
                }
                was_clear = is_clear;
            }
            Some(advice)
        })
    }
}

/// Each move's index with each grade. The first of these claims that holds is the answer.
fn claims(moves: &[Child], grades: [Grade; GRADES.len()]) -> Vec<(usize, Grade)> {
    let mut claims: Vec<_> = (0..moves.len()).flat_map(|index| grades.map(|grade| (index, grade))).collect();
    claims.sort_by_key(|&(index, grade)| i32::from(moves[index].score) + grade.risk);
    claims
}

#[cfg(test)]
mod tests;
