//! Makes weights from self-play alone.
//!
//! Training goes in rounds. All threads play games with the weights as they stood at the start of the round,
//! rounded as the engine has them. Then the games are learned from in a fixed order. So the result depends
//! on the settings and the seed, and not on the threads or on where a run was interrupted.

mod checkpoint;
mod games;
mod learner;
mod samples;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use self::learner::Learner;
use self::samples::Samples;
use crate::eval::file::FileError;
use crate::eval::layout::Layout;
use crate::eval::spec::{Goal, PatternSpec};
use crate::eval::weights::Weights;
use crate::files;
use crate::parallel::Stop;
use crate::rules::Size;

/// The jobs of a round. Each plays on one size of board.
const JOBS: u64 = 32;
/// About how many table indexes a job collects. With `JOBS` it bounds the memory of a round.
const JOB_INDEXES: usize = 300_000;
/// How often the checkpoint is written.
const SAVE_EVERY: Duration = Duration::from_secs(30);
/// Every kind of window occurs on a board with sides this long, and larger boards only cost time.
const LONGEST_SIDE: u8 = 18;

/// The settings of a training run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Training {
    /// What the weights will predict.
    pub goal: Goal,
    /// The smallest and the largest board that they will serve, either way round.
    pub boards: [Size; 2],
    /// The shapes of the windows, of up to 18 squares each.
    pub windows: Vec<Size>,
    /// How many positions to learn from.
    pub positions: u64,
    /// Fixes every game.
    pub seed: u64,
}

/// How far a training run has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrainingProgress {
    /// The positions learned from.
    pub positions: u64,
    /// The loss on games that are never learned from, if it was measured in this round: the cross-entropy
    /// against their results for [`Goal::Play`], and the squared error for [`Goal::Proof`].
    pub held_out_loss: Option<f64>,
}

/// Why training failed.
#[derive(Debug, thiserror::Error)]
pub enum TrainingError {
    /// The settings cannot be trained, for the reason given.
    #[error("{0}")]
    Settings(&'static str),
    /// The checkpoint could not be read or written.
    #[error("cannot use its .checkpoint file")]
    Checkpoint(#[from] FileError),
}

impl Training {
    /// A run for one board, with windows that suit any size.
    pub fn new(size: Size, positions: u64) -> Training {
        let windows =
            [(3, 5), (1, 11)].into_iter().flat_map(|(width, height)| Size::new(width, height)).collect();
        Training { goal: Goal::Play, boards: [size; 2], windows, positions, seed: 0 }
    }

    /// Trains on the current rayon pool. It goes on from `checkpoint` if that exists, and writes it now and
    /// then. If `stop` is raised it writes the checkpoint and returns `None`.
    pub fn run(
        &self,
        checkpoint: &Path,
        stop: &Stop,
        progress: &mut dyn FnMut(TrainingProgress),
    ) -> Result<Option<Weights>, TrainingError> {
        let mut learner = Learner::new(self.spec()?);
        if files::has_contents(checkpoint) {
            checkpoint::load(checkpoint, self, &mut learner)?;
        }
        // A path that cannot be written should fail now, and not after the first half minute.
        checkpoint::save(checkpoint, self, &learner)?;
        let (mut weights, mut saved) = (learner.rounded(), Instant::now());
        let layouts = layouts(&weights);
        while learner.positions < self.positions && !stop.is_raised() {
            let before = learner.positions;
            let samples = self.play_round(&weights, &layouts, learner.rounds, false);
            if samples.iter().all(|job| job.is_empty()) {
                return Err(TrainingError::Settings("games on so small a board have no jumps to learn from"));
            }
            learner.learn(&samples, before as f32 / self.positions as f32);
            weights = learner.rounded();
            let tenth = |positions: u64| u128::from(positions) * 10 / u128::from(self.positions);
            let held_out = (tenth(before) != tenth(learner.positions))
                .then(|| self.play_round(&weights, &layouts, 0, true));
            progress(TrainingProgress {
                positions: learner.positions,
                held_out_loss: held_out.map(|s| learner.loss(&s)),
            });
            if saved.elapsed() >= SAVE_EVERY {
                checkpoint::save(checkpoint, self, &learner)?;
                saved = Instant::now();
            }
        }
        checkpoint::save(checkpoint, self, &learner)?;
        Ok((learner.positions >= self.positions).then_some(weights))
    }

    /// The design of the weights that it makes.
    pub fn spec(&self) -> Result<PatternSpec, TrainingError> {
        let spec = PatternSpec { goal: self.goal, boards: self.boards, shapes: self.windows.clone() };
        Err(TrainingError::Settings(match () {
            () if spec.sizes().next().is_none() => "the smallest board must fit inside the largest",
            () if !(1..=PatternSpec::MAX_SHAPES).contains(&spec.shapes.len()) => "give 1 to 8 window shapes",
            () if spec.shapes.iter().any(|s| s.area() > PatternSpec::MAX_WINDOW) => {
                "a window has at most 18 squares"
            }
            () => return Ok(spec),
        }))
    }

    fn play_round(&self, weights: &Weights, layouts: &[Layout], round: u64, held_out: bool) -> Vec<Samples> {
        let job = |job: u64| {
            let stream = (round * JOBS + job) << 1 | u64::from(held_out);
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed.rotate_left(40) ^ stream);
            let layout = layouts.choose(&mut rng).expect("the spec has a size");
            games::play(weights, layout, JOB_INDEXES, held_out, &mut rng)
        };
        (0..JOBS).into_par_iter().map(job).collect()
    }
}

/// The boards to play on. A job has a fixed number of indexes, so smaller boards give more positions.
fn layouts(weights: &Weights) -> Vec<Layout> {
    let spec = &weights.spec;
    let longest = spec.sizes().map(|size| size.height()).min().unwrap_or(0).max(LONGEST_SIDE);
    // Long sides all look alike, and the even ones among them are the ones that people play on.
    let wanted = |side: u8| side <= 13 || side == longest || spec.boards[0] == spec.boards[1];
    let sizes =
        spec.sizes().filter(|size| size.height() <= longest && wanted(size.width()) && wanted(size.height()));
    let mut sizes: Vec<_> = sizes.collect();
    if sizes.is_empty() {
        sizes.extend(spec.sizes().next());
    }
    sizes.into_iter().map(|size| Layout::new(spec, &weights.windows, size)).collect()
}
