//! What a proof is expected to cost.

use super::{Guide, ProofTable};
use crate::eval::{EvalStack, Evaluator};
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;

/// The weights predict the size of a proof as a tree. Transpositions make the real one smaller, by more the
/// larger it is: the nodes are about this power of the prediction.
const SHARING: f64 = 0.85;

/// Guesses at proofs, helped by what is already proven.
#[derive(Clone, Copy)]
pub struct Estimator<'a, const N: usize, C> {
    pub evaluator: &'a Evaluator<'a, N, C>,
    pub guide: &'a dyn Guide<N>,
    pub proofs: ProofTable<'a, N>,
}

/// The expected nodes to prove that the mover loses, and that it wins. A known result has 0 and infinity.
pub struct Costs {
    pub loss: f64,
    pub win: f64,
}

pub(super) fn predicted_nodes(cost: i32) -> f64 {
    (0.01 * SHARING * f64::from(cost)).exp()
}

impl<const N: usize, C: Cpu> Estimator<'_, N, C> {
    pub(super) fn children(&self, state: State<N>) -> Vec<Child> {
        let (mut stack, mut children) =
            (EvalStack::default(), self.evaluator.grid.children(self.evaluator.cpu, state));
        let frame = self.evaluator.enter(&mut stack, 0, state);
        self.evaluator.rate_all(&mut stack, frame, &mut children);
        children
    }

    /// The predicted cost of proving that the mover loses.
    pub(super) fn loss_cost(&self, state: State<N>) -> i32 {
        let mut stack = EvalStack::default();
        let frame = self.evaluator.enter(&mut stack, 0, state);
        self.evaluator.score(&stack, frame)
    }

    pub(super) fn after(&self, state: State<N>, mv: PackedMove) -> State<N> {
        self.evaluator.grid.play(state, mv)
    }

    /// Whether the mover is known to win. No proof may rest on this.
    pub(super) fn peek(&self, state: State<N>) -> Option<bool> {
        self.proofs.peek(&self.evaluator.grid, state)
    }

    pub(super) fn is_known_win(&self, state: State<N>, child: &Child) -> bool {
        child.replies == 0 || self.peek(self.after(state, child.mv)) == Some(false)
    }

    /// A winning move, followed by good defence and winning answers for as long as those are known.
    pub fn winning_line(&self, mut state: State<N>, first: PackedMove) -> Vec<PackedMove> {
        let mut line = vec![first];
        while let Some(&last) = line.last() {
            state = self.after(state, last);
            let children = self.children(state).into_iter();
            let fitting = children.filter(|child| line.len() % 2 == 1 || self.is_known_win(state, child));
            let Some(next) = fitting.min_by_key(|child| (child.replies > 0, child.score)) else { break };
            line.push(next.mv);
        }
        line
    }

    /// The nodes that it should take to find out who wins. A figure far above `ceiling` is only rough, and
    /// so is quick to find on large boards.
    pub fn nodes(&self, state: State<N>, ceiling: u64) -> u64 {
        let nodes = |plies| {
            let Costs { loss, win } = self.costs(state, plies);
            loss.min(win) as u64
        };
        let rough = nodes(0);
        if rough / 64 > ceiling { rough } else { nodes(1) }
    }

    /// Costs by looking `plies` plies ahead, and on small boards further if that is still in the opening.
    pub(super) fn costs(&self, state: State<N>, plies: u32) -> Costs {
        if let Some(wins) = self.peek(state) {
            return if wins {
                Costs { loss: f64::INFINITY, win: 0.0 }
            } else {
                Costs { loss: 0.0, win: f64::INFINITY }
            };
        }
        self.costs_by(state, plies, Self::costs)
    }

    /// As [`Estimator::costs`], as if nothing were proven yet.
    pub(super) fn full_costs(&self, state: State<N>, plies: u32) -> Costs {
        self.costs_by(state, plies, Self::full_costs)
    }

    fn costs_by(&self, state: State<N>, plies: u32, costs: impl Fn(&Self, State<N>, u32) -> Costs) -> Costs {
        let children = self.children(state);
        if plies > 0 || N == 1 && self.evaluator.grid.in_opening(state.stones) {
            let below = children
                .iter()
                .map(|child| costs(self, self.after(state, child.mv), plies.saturating_sub(1)));
            return below.fold(Costs { loss: 0.0, win: f64::INFINITY }, |sum, child| Costs {
                loss: sum.loss + child.win,
                win: sum.win.min(child.loss),
            });
        }
        let cheapest = children
            .iter()
            .map(|child| if child.replies == 0 { 0.0 } else { predicted_nodes(child.score.into()) });
        let loss = if children.is_empty() { 0.0 } else { predicted_nodes(self.loss_cost(state)) };
        Costs { loss, win: cheapest.fold(f64::INFINITY, f64::min) }
    }
}
