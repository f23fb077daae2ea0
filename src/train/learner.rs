//! The weights at full precision, and the gradient steps that fit them.

use std::borrow::Cow;

use super::games::logistic;
use super::samples::{Sample, Samples};
use crate::eval::layout::Block;
use crate::eval::spec::{Goal, PatternSpec, STAGES, weight_count};
use crate::eval::weights::Weights;
use crate::eval::window::Window;
use crate::rules::symmetry::Symmetry;

/// A weight of 1 is stored as this whole number.
const UNIT: f32 = 64.0;
const LIMIT: f32 = 127.0 / UNIT;
const RATE: f32 = 0.1;
/// The rate of the stages' gains, which every position moves.
const GAIN_RATE: f32 = 2e-5;

pub struct Learner {
    spec: PatternSpec,
    windows: Vec<Window>,
    /// Entries that are images of one another in a symmetric window, as lists that end in `u32::MAX`.
    twins: Vec<u32>,
    /// Each weight, and the sum of its squared gradients. Rare patterns take larger steps (AdaGrad).
    pub cells: Vec<[f32; 2]>,
    pub gains: [f32; STAGES],
    pub positions: u64,
    pub rounds: u64,
}

impl Learner {
    pub fn new(spec: PatternSpec) -> Learner {
        let windows = spec.windows();
        let cells = vec![[0.0, 1.0]; weight_count(&windows)];
        Learner {
            twins: twins(&windows),
            spec,
            windows,
            cells,
            gains: [1.0; STAGES],
            positions: 0,
            rounds: 0,
        }
    }

    /// The weights as the engine has them.
    pub fn rounded(&self) -> Weights {
        // The offset makes the cast's truncation round, which is much quicker than `round`.
        let values = self.cells.iter().map(|cell| ((cell[0] * UNIT + 128.5) as i32 - 128) as i8).collect();
        let gains = self.gains.map(|gain| (gain * 100.0 * 256.0 / UNIT).round() as i16);
        Weights { spec: self.spec.clone(), windows: self.windows.clone(), gains, values: Cow::Owned(values) }
    }

    /// Takes a step for each sample. `done` is the share of the run that lies behind.
    pub fn learn(&mut self, jobs: &[Samples], done: f32) {
        let pace = (2.0 * (1.0 - done)).clamp(0.05, 1.0);
        // Taking the jobs in turn keeps the positions of one game apart.
        for index in 0..jobs.iter().map(Samples::len).max().unwrap_or(0) {
            for (sample, blocks) in jobs.iter().filter_map(|job| job.get(index)) {
                self.step(sample, blocks, pace);
                self.positions += 1;
            }
        }
        for twins in self.twins.split(|&entry| entry == u32::MAX) {
            let mean =
                twins.iter().map(|&entry| self.cells[entry as usize][0]).sum::<f32>() / twins.len() as f32;
            twins.iter().for_each(|&entry| self.cells[entry as usize][0] = mean);
        }
        self.rounds += 1;
    }

    fn sum(&self, sample: Sample, blocks: &[Block]) -> f32 {
        let mut lanes = [0.0; 8];
        for block in blocks {
            lanes = std::array::from_fn(|lane| lanes[lane] + self.cells[block.0[lane] as usize][0]);
        }
        lanes.iter().sum::<f32>() + self.cells[sample.mobility][0]
    }

    fn step(&mut self, sample: Sample, blocks: &[Block], pace: f32) {
        let (sum, gain) = (self.sum(sample, blocks), self.gains[sample.stage]);
        let error = match self.spec.goal {
            Goal::Play => sample.target - logistic(gain * sum),
            // Work adds up, so a guess that is too low does more harm than one that is too high.
            Goal::Proof => (((sample.target - gain * sum) / 2.0).exp_m1() / 2.0).min(1.25),
        };
        self.gains[sample.stage] = (gain + pace * GAIN_RATE * error * sum).clamp(0.1, 8.0);
        let (push, square) = (pace * RATE * error, error * error);
        let mut nudge = |entries: [u32; 8]| {
            let cells = entries.map(|entry| self.cells[entry as usize]);
            let (weights, squares) = (cells.map(|cell| cell[0]), cells.map(|cell| cell[1] + square));
            let moved: [f32; 8] =
                std::array::from_fn(|i| (weights[i] + push / squares[i].sqrt()).clamp(-LIMIT, LIMIT));
            (0..8).for_each(|i| self.cells[entries[i] as usize] = [moved[i], squares[i]]);
        };
        blocks.iter().for_each(|block| nudge(block.0));
        nudge([sample.mobility as u32; 8]);
        // Idle lanes point here, and must read zero.
        let zero = self.cells.len() - 4;
        self.cells[zero][0] = 0.0;
    }

    /// The mean loss over samples, with no learning.
    pub fn loss(&self, jobs: &[Samples]) -> f64 {
        let samples = jobs.iter().flat_map(|job| (0..job.len()).filter_map(|index| job.get(index)));
        let losses = samples.map(|(sample, blocks)| {
            let (output, target) =
                (f64::from(self.gains[sample.stage] * self.sum(sample, blocks)), f64::from(sample.target));
            match self.spec.goal {
                Goal::Play => output.exp().ln_1p() - target * output,
                Goal::Proof => (output - target).powi(2),
            }
        });
        losses.sum::<f64>() / jobs.iter().map(Samples::len).sum::<usize>().max(1) as f64
    }
}

fn twins(windows: &[Window]) -> Vec<u32> {
    let (mut lists, mut start) = (Vec::new(), 0);
    for &window in windows {
        let own: Vec<_> = Symmetry::all().filter(|&symmetry| window.image(symmetry) == window).collect();
        for pattern in (0..window.patterns() as u32).take_while(|_| own.len() > 1) {
            let mut images: Vec<_> =
                own.iter().map(|&symmetry| window.map_pattern(pattern, symmetry)).collect();
            images.sort_unstable();
            images.dedup();
            if images[0] == pattern && images.len() > 1 {
                lists.extend(images.iter().map(|image| start + image).chain([u32::MAX]));
            }
        }
        start += window.patterns() as u32;
    }
    lists
}
