//! Runs proofs with a progress bar, with what is known going in and the finished parts coming out.

use std::sync::OnceLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::checkpoint::Checkpoint;
use crate::engine::{Engine, Options, Solution, Stop};
use crate::rules::{Position, Size};
use crate::solve::{Breadth, Fact, Solver};

/// A quicker proof is not worth a line in a checkpoint.
const WORTH_A_LINE: u64 = 1000;

pub struct Job {
    engine: Engine,
    known: Vec<Fact>,
    /// The board whose known results the engine has.
    remembered: Option<Size>,
    checkpoint: Option<Checkpoint>,
    /// What stands before the progress bar.
    pub label: String,
}

impl Job {
    pub fn new(options: Options, known: Vec<Fact>, checkpoint: Option<Checkpoint>) -> Job {
        Job { engine: Engine::new(options), known, remembered: None, checkpoint, label: String::new() }
    }

    fn enter(&mut self, position: &Position) -> anyhow::Result<()> {
        self.engine.set_position(*position);
        if self.remembered.replace(position.size()) != Some(position.size()) {
            self.known.iter().try_for_each(|&fact| self.engine.remember(fact))?;
        }
        Ok(())
    }
}

impl Solver for Job {
    type Error = anyhow::Error;

    fn split(&mut self, position: &Position, plies: u32, breadth: Breadth) -> anyhow::Result<Vec<Position>> {
        self.enter(position)?;
        Ok(self.engine.split(plies, breadth)?)
    }

    fn prove(&mut self, position: &Position, time: Option<Duration>) -> anyhow::Result<Solution> {
        self.enter(position)?;
        let style = ProgressStyle::with_template(
            "{msg} {wide_bar} {human_pos} of about {human_len} nodes, {elapsed}",
        )?;
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_message(self.label.clone())
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.set_length(self.engine.expected_nodes()?);
        }
        // To go on without a checkpoint that was asked for would put hours at risk.
        let (stop, failure) = (Stop::new(), OnceLock::new());
        let keep = |fact: Fact| {
            if let Some(Err(error)) = self.checkpoint.as_ref().map(|checkpoint| checkpoint.add(&fact)) {
                failure.get_or_init(|| error);
                stop.raise();
            }
        };
        let solution = self.engine.solve_reporting(time, &stop, &|fact, nodes| {
            keep(fact);
            bar.set_length(bar.length().unwrap_or(0).max(nodes + nodes / 8));
            bar.set_position(nodes);
        })?;
        // A win rests on the position after the winning move.
        let position = solution.winning_move.map_or(*position, |winning| position.after(winning));
        if let Some(winner) =
            solution.winner.filter(|_| solution.nodes >= WORTH_A_LINE && !position.is_removal_turn())
        {
            keep(Fact { position, winner });
        }
        failure.into_inner().map_or(Ok(solution), Err)
    }
}
