//! Fits pattern tables by AdaGrad.

use std::borrow::Cow;

use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Learner, Sample, Samples, to_byte};
use crate::eval::Layout;
use crate::eval::indexes::Block;
use crate::eval::pattern::PatternWeights;
use crate::eval::pattern::layout::{PatternSpec, STAGES, weight_count};
use crate::eval::pattern::window::Window;
use crate::eval::weights::Weights;
use crate::rules::symmetry::Symmetry;
use crate::train::target::Target;

/// A weight of 1 is stored as this whole number.
const UNIT: f32 = 64.0;
/// The same for a gain, which turns sums of those into 256ths of hundredths.
const GAIN_UNIT: f32 = 100.0 * 256.0 / UNIT;
const LIMIT: f32 = 127.0 / UNIT;
const RATE: f32 = 0.1;
/// The rate of the stages' gains, which every position moves.
const GAIN_RATE: f32 = 2e-5;

pub struct PatternLearner {
    spec: PatternSpec,
    target: Target,
    windows: Vec<Window>,
    /// Entries that are images of one another in a symmetric window, as lists that end in `u32::MAX`.
    twins: Vec<u32>,
    /// Each weight, and the sum of its squared gradients. Rare patterns take larger steps (AdaGrad).
    cells: Vec<[f32; 2]>,
    gains: [f32; STAGES],
}

impl Learner for PatternLearner {
    fn rounded(&self) -> Weights {
        let values = Cow::Owned(self.cells.iter().map(|cell| to_byte(cell[0] * UNIT)).collect());
        let gains = self.gains.map(|gain| (gain * GAIN_UNIT).round() as i16);
        Weights::Patterns(PatternWeights {
            spec: self.spec.clone(),
            windows: self.windows.clone(),
            gains,
            values,
        })
    }

    fn start_from(&mut self, weights: &Weights) {
        let Weights::Patterns(PatternWeights { gains, values, .. }) = weights else { return };
        self.cells = values.iter().map(|&value| [f32::from(value) / UNIT, 1.0]).collect();
        self.gains = gains.map(|gain| f32::from(gain) / GAIN_UNIT);
    }

    fn learn(&mut self, jobs: &[Samples], pace: f32, _: &mut Xoshiro256PlusPlus) {
        // Taking the jobs in turn keeps the positions of one game apart.
        for index in 0..jobs.iter().map(Samples::len).max().unwrap_or(0) {
            for (sample, blocks) in jobs.iter().filter_map(|job| job.get(index)) {
                self.step(sample, blocks, pace);
            }
        }
        for twins in self.twins.split(|&entry| entry == u32::MAX) {
            let mean =
                twins.iter().map(|&entry| self.cells[entry as usize][0]).sum::<f32>() / twins.len() as f32;
            twins.iter().for_each(|&entry| self.cells[entry as usize][0] = mean);
        }
    }

    fn output(&self, sample: Sample, blocks: &[Block]) -> f32 {
        let (stage, mobility) = stage_and_mobility(sample);
        self.gains[stage] * self.sum(mobility, blocks)
    }

    fn numbers(&mut self) -> Vec<&mut [f32]> {
        vec![&mut self.gains, self.cells.as_flattened_mut()]
    }
}

fn stage_and_mobility(sample: Sample) -> (usize, usize) {
    let Layout::Patterns(layout) = sample.layout else { unreachable!("the samples are for pattern tables") };
    layout.stage_and_mobility(sample.stones, sample.moves)
}

impl PatternLearner {
    pub fn new(spec: PatternSpec, target: Target) -> PatternLearner {
        let windows = spec.windows();
        let cells = vec![[0.0, 1.0]; weight_count(&windows)];
        PatternLearner { twins: twins(&windows), spec, target, windows, cells, gains: [1.0; STAGES] }
    }

    fn sum(&self, mobility: usize, blocks: &[Block]) -> f32 {
        let mut lanes = [0.0; 8];
        for block in blocks {
            lanes = std::array::from_fn(|lane| lanes[lane] + self.cells[block.0[lane] as usize][0]);
        }
        lanes.iter().sum::<f32>() + self.cells[mobility][0]
    }

    fn step(&mut self, sample: Sample, blocks: &[Block], pace: f32) {
        let (stage, mobility) = stage_and_mobility(sample);
        let (sum, gain) = (self.sum(mobility, blocks), self.gains[stage]);
        let error = self.target.error(sample.target, gain * sum);
        self.gains[stage] = (gain + pace * GAIN_RATE * error * sum).clamp(0.1, 8.0);
        let (push, square) = (pace * RATE * error, error * error);
        let mut nudge = |entries: [u32; 8]| {
            let cells = entries.map(|entry| self.cells[entry as usize]);
            let (weights, squares) = (cells.map(|cell| cell[0]), cells.map(|cell| cell[1] + square));
            let moved: [f32; 8] =
                std::array::from_fn(|i| (weights[i] + push / squares[i].sqrt()).clamp(-LIMIT, LIMIT));
            (0..8).for_each(|i| self.cells[entries[i] as usize] = [moved[i], squares[i]]);
        };
        blocks.iter().for_each(|block| nudge(block.0));
        nudge([mobility as u32; 8]);
        // Idle lanes point here, and must read zero.
        let zero = self.cells.len() - 4;
        self.cells[zero][0] = 0.0;
    }
}

fn twins(windows: &[Window]) -> Vec<u32> {
    let (mut lists, mut start) = (Vec::new(), 0);
    for &window in windows {
        let own: Vec<_> = Symmetry::all().filter(|&symmetry| window.image(symmetry) == window).collect();
        for pattern in (0..window.patterns() as u32).take_while(|_| own.len() > 1) {
            let mut images: Vec<_> =
                own.iter().map(|&symmetry| map_pattern(window, pattern, symmetry)).collect();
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

/// The image of a whole pattern.
fn map_pattern(window: Window, pattern: u32, symmetry: Symmetry) -> u32 {
    let width = window.sides()[0];
    let stones = (0..window.squares() as u8).filter(|bit| pattern >> bit & 1 == 1);
    let turn = window.turn_bit((pattern >> window.squares()) as usize, symmetry);
    stones.fold(turn, |image, bit| image | window.bit([bit % width, bit / width], symmetry))
}
