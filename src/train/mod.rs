//! Makes weights from self-play alone.
//!
//! Training goes in rounds. All threads play games with the weights as they stood at the start of the round,
//! rounded as the engine has them. Then the games are learned from in a fixed order. So the result depends
//! on the settings and the seed, and not on the threads or on where a run was interrupted.

mod boards;
mod checkpoint;
mod games;
mod learner;
mod samples;
mod target;
mod teacher;
#[cfg(test)]
mod tests;
mod tuner;

use std::fmt::{self, Display, Formatter};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use self::boards::Boards;
use self::checkpoint::Checkpoint;
use self::samples::Samples;
pub use self::teacher::Teaching;
pub use self::tuner::Tuning;
use crate::eval::file::FileError;
use crate::eval::network::layout::Tables;
use crate::eval::pattern::spec::PatternSpec;
use crate::eval::scope::{Goal, Scope};
use crate::eval::weights::Weights;
use crate::files;
use crate::parallel::Stop;
use crate::rules::Size;

/// The jobs of a round. Each plays on one size of board.
const JOBS: u64 = 32;
/// About how many table indexes a job collects. With `JOBS` it bounds the memory of a round.
const JOB_INDEXES: usize = 300_000;
/// The pace of a later generation. Its sums of squared gradients start afresh, so full steps would undo much of
/// what the earlier one learned.
const LATER_PACE: f32 = 0.25;
/// How often the checkpoint is written.
const SAVE_EVERY: Duration = Duration::from_secs(30);

/// The model that is trained.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Design {
    /// Holds the shapes of the windows, of up to 18 squares each.
    Patterns(Vec<Size>),
    Network,
}

impl Design {
    pub fn of(weights: &Weights) -> Design {
        match weights {
            Weights::Patterns(weights) => Design::Patterns(weights.spec.shapes.clone()),
            Weights::Network(_) => Design::Network,
        }
    }
}

/// Its flag, without the dashes.
impl Display for Design {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Design::Patterns(shapes) = self else { return f.write_str("network") };
        write!(f, "windows {}", shapes.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
    }
}

/// The settings of a training run.
#[derive(Clone, Debug, PartialEq)]
pub struct Training {
    pub scope: Scope,
    pub design: Design,
    pub teaching: Teaching,
    /// An earlier generation, which the run goes on from.
    pub start: Option<Arc<Weights>>,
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
        Training {
            scope: Scope { goal: Goal::Play, boards: [size; 2] },
            design: Design::Patterns(windows),
            teaching: Teaching::default(),
            start: None,
            positions,
            seed: 0,
        }
    }

    /// Trains on the current rayon pool. It goes on from `checkpoint` if that exists, and writes it now and
    /// then. If `stop` is raised it writes the checkpoint and returns `None`.
    pub fn run(
        &self,
        checkpoint: &Path,
        stop: &Stop,
        progress: &mut dyn FnMut(TrainingProgress),
    ) -> Result<Option<Weights>, TrainingError> {
        self.check()?;
        let mut state = Checkpoint::new(
            self,
            learner::new(
                self.scope,
                &self.design,
                self.teaching.target(self.scope.goal),
                &mut rng(self.seed, u64::MAX),
            ),
        );
        if files::has_contents(checkpoint) {
            state.load(checkpoint)?;
        }
        // A path that cannot be written should fail now, and not after the first half minute.
        state.save(checkpoint)?;
        let (mut weights, mut saved) = (state.learner.rounded(), Instant::now());
        let boards = Boards::new(&weights);
        while state.positions < self.positions && !stop.is_raised() {
            let (before, samples) =
                (state.positions, self.play_round(&weights, &boards, state.rounds, false));
            if samples.iter().all(|job| job.is_empty()) {
                return Err(TrainingError::Settings("games on so small a board have no jumps to learn from"));
            }
            let pace = (2.0 * (1.0 - before as f32 / self.positions as f32)).clamp(0.05, 1.0);
            let pace = if self.start.is_some() { LATER_PACE * pace } else { pace };
            state.rounds += 1;
            state.positions += samples.iter().map(Samples::len).sum::<usize>() as u64;
            state.learner.learn(&samples, pace, &mut rng(self.seed, u64::MAX - state.rounds));
            weights = state.learner.rounded();
            let tenth = |positions: u64| u128::from(positions) * 10 / u128::from(self.positions);
            let held_out_loss = (tenth(before) != tenth(state.positions)).then(|| {
                learner::loss(
                    &*state.learner,
                    self.teaching.target(self.scope.goal),
                    &self.play_round(&weights, &boards, 0, true),
                )
            });
            progress(TrainingProgress { positions: state.positions, held_out_loss });
            if saved.elapsed() >= SAVE_EVERY {
                state.save(checkpoint)?;
                saved = Instant::now();
            }
        }
        state.save(checkpoint)?;
        Ok((state.positions >= self.positions).then_some(weights))
    }

    /// Refuses settings that cannot be trained.
    pub fn check(&self) -> Result<(), TrainingError> {
        let is_other = |start: &Arc<Weights>| {
            start.scope().goal != self.scope.goal
                || Design::of(start) != self.design
                || match self.design {
                    Design::Patterns(_) => start.scope() != self.scope,
                    Design::Network => Tables::of(start.scope()) != Tables::of(self.scope),
                }
        };
        Err(TrainingError::Settings(match &self.design {
            _ if self.scope.sizes().next().is_none() => "the smallest board must fit inside the largest",
            Design::Patterns(shapes) if !(1..=PatternSpec::MAX_SHAPES).contains(&shapes.len()) => {
                "give 1 to 8 window shapes"
            }
            Design::Patterns(shapes) if shapes.iter().any(|s| s.area() > PatternSpec::MAX_WINDOW) => {
                "a window has at most 18 squares"
            }
            Design::Patterns(_) if self.teaching.spare_moves.is_some() => {
                "only a network can count spare moves"
            }
            _ if self.start.as_ref().is_some_and(is_other) => {
                "the weights to start from need the same goal and model. Pattern tables need the same boards too, and \
                 a network for boards of up to 8x8 cannot be used for larger ones or made from one"
            }
            _ => return Ok(()),
        }))
    }

    fn play_round<'b>(
        &self,
        weights: &Weights,
        boards: &'b Boards,
        round: u64,
        held_out: bool,
    ) -> Vec<Samples<'b>> {
        let job = |job: u64| {
            let mut rng = rng(self.seed, (round * JOBS + job) << 1 | u64::from(held_out));
            games::play(weights, self.teaching, boards.choose(&mut rng), JOB_INDEXES, held_out, &mut rng)
        };
        (0..JOBS).into_par_iter().map(job).collect()
    }
}

/// One of the many streams of random numbers that a seed gives.
fn rng(seed: u64, stream: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(40) ^ stream)
}
