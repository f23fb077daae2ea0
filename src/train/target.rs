//! What a model's output stands for, and how it is held against a label.

use crate::eval::margins::Margins;
use crate::eval::scope::Scale;

/// The output for each move that the winner has to spare. Near the end of a game that is about its log-odds.
const MOVE_WORTH: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// The log-odds of a win. A label is the chance.
    Winner,
    /// The moves to spare at the end, which say more than the winner does on a large board, where most games are
    /// soon lopsided. A label is the logistic of those moves over this number.
    SpareMoves(f32),
    /// The logarithm of the work of a proof, as is a label.
    Work,
}

impl Target {
    /// The output that is 1 in the log-odds of a label.
    #[inline]
    fn spread(self) -> f32 {
        if let Target::SpareMoves(moves) = self { MOVE_WORTH * moves } else { 1.0 }
    }

    pub fn scale(self) -> Scale {
        if matches!(self, Target::SpareMoves(_)) { Scale::SpareMoves } else { Scale::LogOdds }
    }

    /// The search's margins for a network that is not yet tuned.
    pub fn margins(self) -> Margins {
        match self.scale() {
            Scale::LogOdds => Margins {
                futility: 23,
                futility_per_ply: 11,
                futility_per_ply_squared: 33,
                lopsided: 9,
                reduction: 36,
                pv_relief: 202,
                late_move: 19,
                deficit: 147,
                deficit_per_ply: 10,
                leaf_slack: 20,
                slack: 12,
                cutoff_slack: 38,
                history: 14,
                aspiration: 25,
            },
            Scale::SpareMoves => Margins {
                futility: 27,
                futility_per_ply: 11,
                futility_per_ply_squared: 42,
                lopsided: 2,
                reduction: 20,
                pv_relief: 270,
                late_move: 21,
                deficit: 89,
                deficit_per_ply: 6,
                leaf_slack: 24,
                slack: 7,
                cutoff_slack: 64,
                history: 40,
                aspiration: 42,
            },
        }
    }

    /// How much of a label comes from later in the game, as in TD(λ). Spare moves are the noisier.
    pub fn lambda(self) -> f32 {
        if self == Target::Winner { 0.7 } else { 0.5 }
    }

    /// The label that an output for play predicts.
    #[inline]
    pub fn label(self, output: f32) -> f32 {
        1.0 / (1.0 + (-output / self.spread()).exp())
    }

    /// The label of a position with no moves. It is lost by half a move more than the winner has to `spare`.
    pub fn loss_label(self, spare: impl FnOnce() -> usize) -> f32 {
        if self == Target::Winner { 0.0 } else { self.label(-MOVE_WORTH * (0.5 + spare() as f32)) }
    }

    /// How much, and which way, a label pushes the output.
    #[inline]
    pub fn error(self, label: f32, output: f32) -> f32 {
        match self {
            Target::Winner | Target::SpareMoves(_) => (label - self.label(output)) * self.spread(),
            // Work adds up, so a guess that is too low does more harm than one that is too high.
            Target::Work => (((label - output) / 2.0).exp_m1() / 2.0).min(1.25),
        }
    }

    /// The cross-entropy, or for work the squared error.
    pub fn loss(self, label: f32, output: f32) -> f64 {
        let (label, output) = (f64::from(label), f64::from(output / self.spread()));
        if self == Target::Work { (output - label).powi(2) } else { output.exp().ln_1p() - label * output }
    }
}
