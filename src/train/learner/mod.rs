//! A model's weights at full precision, and the gradient steps that fit them.

mod network;
mod patterns;

use rand_xoshiro::Xoshiro256PlusPlus;

use self::network::NetworkLearner;
use self::patterns::PatternLearner;
use super::Design;
use super::samples::{Sample, Samples};
use super::target::Target;
use crate::eval::indexes::Block;
use crate::eval::pattern::spec::PatternSpec;
use crate::eval::scope::Scope;
use crate::eval::weights::Weights;

pub trait Learner: Send {
    /// The weights as the engine has them.
    fn rounded(&self) -> Weights;

    /// Takes up weights of the same design.
    fn start_from(&mut self, weights: &Weights);

    /// Takes a step for each sample, at a `pace` of up to 1.
    fn learn(&mut self, jobs: &[Samples], pace: f32, rng: &mut Xoshiro256PlusPlus);

    fn output(&self, sample: Sample, indexes: &[Block]) -> f32;

    /// All that it has learned, in the order of a checkpoint.
    fn numbers(&mut self) -> Vec<&mut [f32]>;
}

pub fn new(scope: Scope, design: &Design, target: Target, rng: &mut Xoshiro256PlusPlus) -> Box<dyn Learner> {
    match design {
        Design::Patterns(shapes) => {
            Box::new(PatternLearner::new(PatternSpec { scope, shapes: shapes.clone() }, target))
        }
        Design::Network => Box::new(NetworkLearner::new(scope, target, rng)),
    }
}

/// The mean loss over samples, with no learning.
pub fn loss(learner: &dyn Learner, target: Target, jobs: &[Samples]) -> f64 {
    let samples = jobs.iter().flat_map(Samples::iter);
    let losses = samples.map(|(sample, indexes)| target.loss(sample.target, learner.output(sample, indexes)));
    losses.sum::<f64>() / jobs.iter().map(Samples::len).sum::<usize>().max(1) as f64
}

/// The nearest byte. The offset makes the cast's truncation round, which is much quicker than `round`.
#[inline]
fn to_byte(number: f32) -> i8 {
    ((number + 128.5) as i32 - 128) as i8
}
