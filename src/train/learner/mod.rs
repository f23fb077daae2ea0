//! A model's weights at full precision, the positions that games hand to it, and the gradient steps that fit it.

pub mod network;
pub mod patterns;

use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;

use super::target::Target;
use crate::eval::Layout;
use crate::eval::indexes::Block;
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

    /// The mean loss over samples, with no learning.
    fn loss(&self, target: Target, jobs: &[Samples]) -> f64 {
        let samples = jobs.iter().flat_map(Samples::iter);
        let losses =
            samples.map(|(sample, indexes)| target.loss(sample.target, self.output(sample, indexes)));
        losses.sum::<f64>() / jobs.iter().map(Samples::len).sum::<usize>().max(1) as f64
    }
}

/// A position, less its window indexes, and what the weights should say of it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub layout: &'a Layout,
    /// The parity of the mover's squares.
    pub side: usize,
    pub stones: u32,
    /// The mover's and the other side's numbers of jumps.
    pub moves: [u32; 2],
    pub target: f32,
}

/// The samples of one board.
pub struct Samples<'a> {
    samples: Vec<Sample<'a>>,
    indexes: Vec<Block>,
}

impl<'a> Samples<'a> {
    pub fn with_room(layout: &Layout, samples: usize) -> Self {
        let indexes = Vec::with_capacity(samples * layout.indexes().blocks());
        Samples { samples: Vec::with_capacity(samples), indexes }
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    pub fn push(&mut self, sample: Sample<'a>, indexes: &[Block]) {
        self.samples.push(sample);
        self.indexes.extend_from_slice(indexes);
    }

    /// The samples from this index on.
    pub fn since(&mut self, first: usize) -> &mut [Sample<'a>] {
        &mut self.samples[first..]
    }

    pub fn remove(&mut self, range: Range<usize>) {
        let blocks = self.indexes.len() / self.samples.len().max(1);
        self.indexes.drain(range.start * blocks..range.end * blocks);
        self.samples.drain(range);
    }

    pub fn get(&self, index: usize) -> Option<(Sample<'a>, &[Block])> {
        let sample = *self.samples.get(index)?;
        let blocks = sample.layout.indexes().blocks();
        Some((sample, &self.indexes[index * blocks..][..blocks]))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Sample<'a>, &[Block])> {
        (0..).map_while(|index| self.get(index))
    }
}

/// The nearest byte. The offset makes the cast's truncation round, which is much quicker than `round`.
#[inline]
fn to_byte(number: f32) -> i8 {
    ((number + 128.5) as i32 - 128) as i8
}
