//! What a model's output stands for, and how it is held against a label.

/// The output for each move that the winner has to spare. Near the end of a game that is about its log-odds.
const MOVE_WORTH: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// The log-odds of a win. A label is the chance.
    Winner,
    /// The moves to spare at the end, which say more than the winner does on a large board, where most games are
    /// soon lopsided. A label is the logistic of those moves over this number.
    Margin(f32),
    /// The logarithm of the work of a proof, as is a label.
    Work,
}

impl Target {
    /// The output that is 1 in the log-odds of a label.
    #[inline]
    fn spread(self) -> f32 {
        if let Target::Margin(moves) = self { MOVE_WORTH * moves } else { 1.0 }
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
            Target::Winner | Target::Margin(_) => (label - self.label(output)) * self.spread(),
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
