//! What is worked out once for a size of board.

use std::sync::OnceLock;

use super::Options;
use super::options::WeightsFile;
use crate::eval::scope::Goal;
use crate::eval::weights::Weights;
use crate::eval::{Evaluator, Model};
use crate::rules::Size;
use crate::rules::cpu::Cpu;
use crate::rules::grid::Grid;
use crate::solve::Canonicalizer;

pub struct SizeCache {
    pub size: Size,
    file: Option<WeightsFile>,
    /// The weights for each goal, fitted to this size on first use, which takes milliseconds on a large board.
    models: [OnceLock<Model>; 2],
    pub canonicalizer: Canonicalizer,
}

impl SizeCache {
    pub fn new(options: &Options, size: Size) -> SizeCache {
        SizeCache {
            size,
            file: options.weights.clone(),
            models: Default::default(),
            canonicalizer: Canonicalizer::new(size),
        }
    }

    pub fn suits(&self, options: &Options, size: Size) -> bool {
        self.size == size && self.file == options.weights
    }

    pub fn model(&self, goal: Goal) -> &Model {
        let custom = self.file.as_ref().map(|file| &file.weights);
        self.models[goal as usize]
            .get_or_init(|| Model::new(Weights::choose(custom, self.size, goal), self.size))
    }

    pub fn evaluator<const N: usize, C: Cpu>(
        &self,
        goal: Goal,
        cpu: C,
        grid: Grid<N>,
    ) -> Evaluator<'_, N, C> {
        let model = self.model(goal);
        Evaluator::new(cpu, grid, &model.weights, &model.layout)
    }
}
