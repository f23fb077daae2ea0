//! A training run, which goes in rounds. All threads play games with the weights as they stood at the start of the
//! round, rounded as the engine has them. Then the games are learned from in a fixed order. So the result depends
//! on the settings and the seed, and not on the threads or on where a run was interrupted.

use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::checkpoint::{self, Checkpoint};
use super::games;
use super::learner::network::NetworkLearner;
use super::learner::patterns::PatternLearner;
use super::learner::{Learner, Samples};
use super::target::Target;
use super::teacher::Teaching;
use crate::eval::network::layout::Tables;
use crate::eval::pattern::layout::PatternSpec;
use crate::eval::scope::{Goal, Scope};
use crate::eval::weights::Weights;
use crate::files::{Replacement, keep_apart};
use crate::parallel::Stop;
use crate::rules::Size;

/// The jobs of a round. Each plays on one size of board.
const JOBS: u64 = 32;
/// The pace of a later generation. Its sums of squared gradients start afresh, so full steps would undo much of
/// what the earlier one learned.
const LATER_PACE: f32 = 0.25;
/// How often the checkpoint is written.
const SAVE_EVERY: Duration = Duration::from_secs(30);

/// The model that is trained.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Design {
    /// Pattern tables. Holds the shapes of the windows: up to 8, of up to 18 squares each.
    Patterns(Vec<Size>),
    /// A network, which plays better.
    Network,
}

impl Design {
    fn of(weights: &Weights) -> Design {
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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The smallest and the largest board that the weights serve, either way round.
    pub boards: [Size; 2],
    /// Learns the cost of proofs, for the solver, in place of who is ahead.
    pub proof: bool,
    /// The model.
    pub design: Design,
    /// The labels of a model for play.
    pub teaching: Teaching,
    /// The file of an earlier generation, which the run goes on from.
    pub start: Option<PathBuf>,
    /// How many positions to learn from.
    pub positions: u64,
    /// Fixes every game.
    pub seed: u64,
    /// How many games are played at once, or 0 for one on each core. It does not change the result.
    pub threads: usize,
}

/// How far a training run has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrainingProgress {
    /// The positions learned from.
    pub positions: u64,
    /// The loss on games that are never learned from, if it was measured in this round: the cross-entropy
    /// against their results for play, and the squared error for proofs.
    pub held_out_loss: Option<f64>,
}

/// Why training or tuning failed. Its message names the file, and its sources give the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct TrainingError(#[from] anyhow::Error);

impl Training {
    /// A run of pattern tables for one board, with windows that suit any size.
    pub fn new(size: Size, positions: u64) -> Training {
        let windows = [Size::new(3, 5), Size::new(1, 11)].into_iter().flatten().collect();
        Training {
            boards: [size; 2],
            proof: false,
            design: Design::Patterns(windows),
            teaching: Teaching::default(),
            start: None,
            positions,
            seed: 0,
            threads: 0,
        }
    }

    /// Where a run for `file` keeps its state.
    pub fn checkpoint(file: &Path) -> PathBuf {
        let mut name = file.as_os_str().to_owned();
        name.push(".checkpoint");
        name.into()
    }

    /// Trains and writes `file`, which may be replaced only if it is empty or has weights like these. The run goes on
    /// from its [checkpoint](Training::checkpoint), and writes that now and then. Returns `false` if `stop` ended it
    /// early, and then only the checkpoint is written.
    pub fn run(
        &self,
        file: &Path,
        stop: &Stop,
        mut progress: impl FnMut(TrainingProgress) + Send,
    ) -> Result<bool, TrainingError> {
        let load = |from: &Path| Weights::load(from).with_context(|| format!("cannot start from {from:?}"));
        let start = self.start.as_deref().map(load).transpose()?;
        let failed = || format!("cannot train {file:?}");
        self.check(start.as_ref()).with_context(failed)?;
        keep_apart(&self.start, [file, &Training::checkpoint(file)])?;
        let mut old = None;
        let output =
            Replacement::claim(file.into(), |_| self.load_alike(file).map(|alike| old = Some(alike)))?;
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build().with_context(failed)?;
        let learned = pool.install(|| self.learn(self.begin(file, start)?, stop, &mut progress));
        let Some(mut weights) = learned.with_context(failed)? else { return Ok(false) };
        // A checkpoint knows nothing of what tuning has found since.
        if let (Some(Weights::Network(old)), Weights::Network(new)) = (old, &mut weights)
            && old.scale == new.scale
        {
            new.margins = old.margins;
        }
        output.save_or_keep(|file| file.write_all(&weights.to_bytes()?))?;
        Ok(true)
    }

    fn scope(&self) -> Scope {
        Scope { goal: if self.proof { Goal::Proof } else { Goal::Play }, boards: self.boards }
    }

    fn target(&self) -> Target {
        if self.proof { Target::Work } else { self.teaching.target() }
    }

    /// Refuses settings that cannot be trained.
    fn check(&self, start: Option<&Weights>) -> anyhow::Result<()> {
        let scope = self.scope();
        ensure!(scope.sizes().next().is_some(), "the smallest board must fit inside the largest");
        if let Design::Patterns(shapes) = &self.design {
            if let Some(flaw) = (PatternSpec { scope, shapes: shapes.clone() }).flaw() {
                bail!(flaw);
            }
            ensure!(self.teaching.spare_moves == 0, "only a network can count spare moves");
        }
        let has_same_tables = |other: Scope| match self.design {
            Design::Patterns(_) => other == scope,
            Design::Network => other.goal == scope.goal && Tables::of(other) == Tables::of(scope),
        };
        ensure!(
            start.is_none_or(|start| Design::of(start) == self.design && has_same_tables(start.scope())),
            "the weights to start from need the same goal and model. Pattern tables need the same boards too, and \
             a network for boards of up to 8x8 cannot be used for larger ones or made from one"
        );
        Ok(())
    }

    /// Only whole weights of the design that is being trained may be replaced.
    fn load_alike(&self, file: &Path) -> anyhow::Result<Weights> {
        let old = Weights::load(file)?;
        ensure!(old.scope() == self.scope(), "it has weights for other boards or another goal");
        ensure!(Design::of(&old) == self.design, "it has weights with --{}", Design::of(&old));
        Ok(old)
    }

    /// The state that the run starts or goes on from.
    fn begin(&self, file: &Path, start: Option<Weights>) -> anyhow::Result<Checkpoint> {
        let Training { boards: [least, most], design, teaching, seed, .. } = self;
        let (scope, target) = (self.scope(), self.target());
        let mut learner: Box<dyn Learner> = match design.clone() {
            Design::Patterns(shapes) => Box::new(PatternLearner::new(PatternSpec { scope, shapes }, target)),
            Design::Network => Box::new(NetworkLearner::new(scope, target, &mut rng(*seed, u64::MAX))),
        };
        let goal = if self.proof { "proof" } else { "play" };
        let mut settings = format!("{goal}, {least} to {most}, {design}, seed {seed}");
        if *teaching != Teaching::default() {
            let Teaching { depth, proof_nodes, spare_moves } = teaching;
            settings += &format!(", depth {depth}, solve {proof_nodes}, spare moves {spare_moves}");
        }
        if let Some(start) = start {
            learner.start_from(&start);
            settings += &format!(", from {:08x}", crc32fast::hash(&checkpoint::bytes_of(&mut *learner)));
        }
        Checkpoint::open(&Training::checkpoint(file), settings + "\n", learner)
    }

    fn learn(
        &self,
        mut state: Checkpoint,
        stop: &Stop,
        progress: &mut dyn FnMut(TrainingProgress),
    ) -> anyhow::Result<Option<Weights>> {
        let (mut weights, mut saved) = (state.learner.rounded(), Instant::now());
        let boards = games::boards(&weights);
        let play_round = |weights: &Weights, round: u64, held_out: bool| -> Vec<Samples> {
            let job = |job: u64| {
                let mut rng = rng(self.seed, (round * JOBS + job) << 1 | u64::from(held_out));
                games::play(weights, self.teaching, &boards, held_out, &mut rng)
            };
            (0..JOBS).into_par_iter().map(job).collect()
        };
        while state.positions < self.positions && !stop.is_raised() {
            let samples = play_round(&weights, state.rounds, false);
            let (before, new) = (state.positions, samples.iter().map(Samples::len).sum::<usize>());
            ensure!(new > 0, "games on so small a board have no jumps to learn from");
            let pace = (2.0 * (1.0 - before as f32 / self.positions as f32)).clamp(0.05, 1.0);
            let pace = if self.start.is_some() { LATER_PACE * pace } else { pace };
            state.rounds += 1;
            state.positions += new as u64;
            state.learner.learn(&samples, pace, &mut rng(self.seed, u64::MAX - state.rounds));
            weights = state.learner.rounded();
            let tenth = |positions: u64| u128::from(positions) * 10 / u128::from(self.positions);
            let held_out_loss = (tenth(before) != tenth(state.positions))
                .then(|| state.learner.loss(self.target(), &play_round(&weights, 0, true)));
            progress(TrainingProgress { positions: state.positions, held_out_loss });
            if saved.elapsed() >= SAVE_EVERY {
                state.save()?;
                saved = Instant::now();
            }
        }
        state.save()?;
        Ok((state.positions >= self.positions).then_some(weights))
    }
}

/// One of the many streams of random numbers that a seed gives.
pub fn rng(seed: u64, stream: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(40) ^ stream)
}
