//! The positions that games hand to the learner.

use std::ops::Range;

use crate::eval::layout::Block;

/// A position, less its window indexes, and what the weights should say of it.
#[derive(Clone, Copy)]
pub struct Sample {
    pub stage: usize,
    pub mobility: usize,
    pub target: f32,
}

#[derive(Default)]
pub struct Samples {
    samples: Vec<Sample>,
    indexes: Vec<Block>,
}

impl Samples {
    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    pub fn push(&mut self, sample: Sample, indexes: &[Block]) {
        self.samples.push(sample);
        self.indexes.extend_from_slice(indexes);
    }

    /// The samples from this index on.
    pub fn since(&mut self, first: usize) -> &mut [Sample] {
        &mut self.samples[first..]
    }

    pub fn remove(&mut self, range: Range<usize>) {
        let blocks = self.indexes.len() / self.samples.len().max(1);
        self.indexes.drain(range.start * blocks..range.end * blocks);
        self.samples.drain(range);
    }

    pub fn get(&self, index: usize) -> Option<(Sample, &[Block])> {
        let sample = *self.samples.get(index)?;
        let blocks = self.indexes.len() / self.samples.len();
        Some((sample, &self.indexes[index * blocks..][..blocks]))
    }
}
