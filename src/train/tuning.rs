//! Tunes the search's margins by SPSA: two versions that differ in all of them at once play a pair of games, and
//! the margins move towards the winner's.

use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::training::{TrainingError, rng};
use crate::eval::margins::Margins;
use crate::eval::network::NetworkWeights;
use crate::eval::scope::Goal;
use crate::eval::weights::Weights;
use crate::eval::{Evaluator, Model};
use crate::files::Replacement;
use crate::parallel::table::{EntryKind, Table, zeroed_words};
use crate::parallel::{Budget, SearchControl, SearchHandle, Stop, lock};
use crate::platform::Threads;
use crate::rules::bitboard::with_words;
use crate::rules::cpu::{Cpu, Tier, with_cpu};
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;
use crate::rules::{Opening, Size};
use crate::search::{Forecasts, Line, Report, Score, SearchContext, Strong};

/// A trial moves a margin by this share of its size, and by at least this much.
const TRIAL_SHARE: f64 = 0.3;
const LEAST_TRIAL: f64 = 3.0;
/// At first a won pair moves the margins by this many trials over the square root of the pairs, and at most by one.
const RATE: f64 = 3.0;
const OPENING_PLIES: usize = 10;
/// An opening is the most even of this many.
const OPENING_CHOICES: usize = 4;
const TABLE_SLOTS: usize = 1 << 15;

/// The settings for tuning the search's margins, which a network's file holds.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// The board that the games are played on.
    pub size: Size,
    /// How many pairs of games to play.
    pub pairs: u64,
    /// The time for each move. Nodes would not do, as the margins change what a node costs.
    pub time: Duration,
    /// Chooses the openings and the trials.
    pub seed: u64,
    /// How many games are played at once, or 0 for one on each core.
    pub threads: usize,
}

impl Tuning {
    /// Tunes the network in `file` until all pairs are played or `stop` is raised, and then writes it back.
    /// If it has changed meanwhile, the error names a new file that has the tuned network.
    /// `progress` hears of each pair. Returns the margins, for people to read.
    pub fn run(&self, file: &Path, stop: &Stop, progress: impl Fn() + Sync) -> Result<String, TrainingError> {
        let failed = || format!("cannot tune {file:?}");
        // It is read after the claim, so what is replaced is what was tuned.
        let output = Replacement::claim(file.into(), |_| Ok(()))?;
        let mut network = self.load(file).with_context(failed)?;
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build().with_context(failed)?;
        let model = Model::new(Arc::new(Weights::Network(network.clone())), self.size);
        let margins = pool.install(|| self.tune(&model, network.margins, stop, &progress));
        network.margins = margins;
        output.save_or_keep(|file| file.write_all(&Weights::Network(network).to_bytes()?))?;
        Ok(format!("{margins:#?}"))
    }

    fn load(&self, file: &Path) -> anyhow::Result<NetworkWeights> {
        match Weights::load(file)? {
            Weights::Network(network) if network.scope.goal == Goal::Play => {
                ensure!(network.scope.serves(self.size), "it does not serve {}, so give --size", self.size);
                Ok(network)
            }
            _ => bail!("only a network for play has margins of its own"),
        }
    }

    fn tune(&self, model: &Model, start: Margins, stop: &Stop, progress: &(dyn Fn() + Sync)) -> Margins {
        let numbers: [i16; Margins::COUNT] = bytemuck::cast(start);
        let (centre, played) = (Mutex::new(numbers.map(f64::from)), AtomicU64::new(0));
        let rounded =
            |numbers: [f64; Margins::COUNT]| -> Margins { bytemuck::cast(numbers.map(|n| n.round() as i16)) };
        (0..self.pairs).into_par_iter().take_any_while(|_| !stop.is_raised()).for_each(|pair| {
            let (mut rng, before) = (rng(self.seed, pair), *lock(&centre));
            let trial =
                before.map(|n| (TRIAL_SHARE * n).max(LEAST_TRIAL) * if rng.random() { 1.0 } else { -1.0 });
            let moved = |from: [f64; Margins::COUNT], by: f64| {
                std::array::from_fn(|i| (from[i] + by * trial[i]).clamp(0.0, Margins::MOST.into()))
            };
            let lead = self.play_pair(model, [1.0, -1.0].map(|by| rounded(moved(before, by))), &mut rng);
            let left = 1.0 - played.fetch_add(1, Relaxed) as f64 / self.pairs as f64;
            let mut centre = lock(&centre);
            *centre = moved(*centre, lead * left * RATE / (self.pairs as f64).sqrt().max(RATE));
            progress();
        });
        rounded(*lock(&centre))
    }

    /// The first version's wins less one, from both sides of an opening.
    fn play_pair(&self, model: &Model, versions: [Margins; 2], rng: &mut Xoshiro256PlusPlus) -> f64 {
        with_words!(self.size, N => with_cpu!(Tier::detect(), cpu => {
            let grid = Grid::<N>::new(self.size, 0, Opening::Standard);
            let players = versions.map(|margins| {
                let mut evaluator = Evaluator::new(cpu, grid.clone(), &model.weights, &model.layout);
                evaluator.margins = margins;
                Player { evaluator, words: zeroed_words(TABLE_SLOTS * (N + 1)), forecasts: Forecasts::large() }
            });
            let opening = players[0].even_opening(rng);
            (0..2).filter(|&first| winner(&players, opening, first, self.time) == 0).count() as f64 - 1.0
        }))
    }
}

struct Player<'a, const N: usize, C> {
    evaluator: Evaluator<'a, N, C>,
    words: Vec<AtomicU64>,
    forecasts: Forecasts,
}

impl<const N: usize, C: Cpu> Player<'_, N, C> {
    fn search(
        &self,
        root: State<N>,
        moves: &[PackedMove],
        age: u8,
        max_depth: u8,
        time: Option<Duration>,
    ) -> Report {
        let (handle, threads) = (SearchHandle::default(), &Threads::single());
        let control = &SearchControl::new(&handle, Instant::now(), Budget { soft: None, hard: time }, None);
        let (table, forecasts) = (Table::new(&self.words, age, EntryKind::Search), &self.forecasts);
        Strong::search(
            &self.evaluator,
            SearchContext {
                root,
                moves,
                lines: 1,
                min_depth: 1,
                max_depth,
                table,
                forecasts,
                threads,
                control,
            },
            &mut |_| {},
        )
    }

    fn even_opening(&self, rng: &mut Xoshiro256PlusPlus) -> State<N> {
        let grid = &self.evaluator.grid;
        let mut step = |state, _| grid.moves(state).choose(rng).map_or(state, |&mv| grid.play(state, mv));
        let openings = (0..OPENING_CHOICES)
            .map(|_| (0..OPENING_PLIES).fold(State { stones: grid.all, side: grid.dark }, &mut step));
        let lead = |&state: &State<N>| match self.search(state, &grid.moves(state), 0, 6, None).lines.first()
        {
            Some(&Line { score: Score::Estimate(lead), .. }) => lead.abs(),
            _ => i32::MAX,
        };
        openings.min_by_key(lead).expect("there are choices")
    }
}

/// Plays a game in which `mover` starts, until the player to move has no move or sees the end.
fn winner<const N: usize, C: Cpu>(
    players: &[Player<N, C>; 2],
    mut state: State<N>,
    mut mover: usize,
    time: Duration,
) -> usize {
    players.iter().flat_map(|player| &player.words).for_each(|word| word.store(0, Relaxed));
    let (grid, mut age) = (&players[0].evaluator.grid, 0u8);
    loop {
        let moves = grid.moves(state);
        let report = players[mover].search(state, &moves, age, u8::MAX, Some(time));
        let best = moves.iter().find(|&&mv| Some(grid.to_move(state, mv)) == report.best_move());
        match best.zip(report.lines.first().map(|line| line.score)) {
            None | Some((_, Score::Loss(_))) => return 1 - mover,
            Some((_, Score::Win(_))) => return mover,
            Some((&mv, _)) => {
                (state, mover, age) = (grid.play(state, mv), 1 - mover, age.wrapping_add(mover as u8))
            }
        }
    }
}
