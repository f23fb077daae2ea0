//! The positions that games hand to the learner.

use std::ops::Range;

use crate::eval::Layout;
use crate::eval::indexes::Block;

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

    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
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
