//! Runs proofs, with what is known going in and the finished parts coming out.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use super::attempts::Attempts;
use super::checkpoint::Checkpoint;
use super::progress::Progress;
use konane::engine::{Engine, Observer, Options, Solution, Stop};
use konane::rules::{Colour, Position, Size};
use konane::solve::{Answer, Breadth, Contradiction, Extent, FactStore, ResultLine, Source, Strategy};

/// A quicker proof is not worth a line in a checkpoint.
const WORTH_A_LINE: u64 = 1000;

pub struct Job {
    engine: Engine,
    stores: HashMap<Size, FactStore>,
    checkpoint: Option<Checkpoint>,
    /// For each proof.
    time: Option<Duration>,
    /// What stands before the progress.
    pub label: String,
}

/// Follows one proof.
struct Recorder<'a> {
    store: &'a FactStore,
    checkpoint: Option<&'a Checkpoint>,
    attempts: Attempts,
    progress: Progress,
    stop: Stop,
    failure: OnceLock<anyhow::Error>,
}

impl Job {
    pub fn new(
        options: Options,
        stores: HashMap<Size, FactStore>,
        checkpoint: Option<Checkpoint>,
        time: Option<Duration>,
    ) -> Job {
        Job { engine: Engine::new(options), stores, checkpoint, time, label: String::new() }
    }

    pub fn split(
        &mut self,
        position: &Position,
        plies: u32,
        breadth: Breadth,
    ) -> anyhow::Result<Vec<Position>> {
        self.observed(position, |engine, recorder| Ok(engine.split(recorder.store, plies, breadth)?))
    }

    /// Solves a position, and with `every_move` each of its moves too.
    pub fn answer(&mut self, position: Position, every_move: bool) -> anyhow::Result<Answer> {
        // An answer must not inherit the trust that an earlier one has left in the table.
        if let Some(store) =
            self.stores.get(&position.size()).filter(|store| store.source() == Source::Trusted)
        {
            self.engine.new_game();
            store.reset_source();
        }
        let mut solution = self.solve(&position)?;
        let moves = every_move.then(|| {
            let (mover, mut moves) = (position.turn(), Vec::new());
            for legal in position.legal_moves() {
                let after = self.solve(&position.after(legal))?;
                (solution.nodes, solution.time) = (solution.nodes + after.nodes, solution.time + after.time);
                moves.push((legal, after.winner));
            }
            // The moves may have settled what the first proof had no time for.
            let winning = moves.iter().find(|(_, winner)| *winner == Some(mover)).map(|&(legal, _)| legal);
            let all_lose = moves.iter().all(|(_, winner)| *winner == Some(!mover));
            let implied = winning.map(|_| mover).or(all_lose.then_some(!mover));
            solution.winner = agreed(&position, solution.winner, implied)?;
            solution.winning_move = solution.winning_move.or(winning);
            anyhow::Ok(moves)
        });
        Ok(Answer { position, moves: moves.transpose()?, solution, source: self.source(&position) })
    }

    /// The strategy behind an answer, with its source, unless the answer is not whole.
    pub fn strategy(
        &mut self,
        answer: &Answer,
        extent: Extent,
    ) -> anyhow::Result<Option<(Strategy, Source)>> {
        let (Solution { winner, winning_move, .. }, time) = (answer.solution.clone(), self.time);
        if winning_move.is_none() && winner != Some(!answer.position.turn()) {
            return Ok(None);
        }
        let strategy = self.observed(&answer.position, |engine, recorder| {
            Ok(engine.strategy(winning_move, extent, time, &recorder.stop, recorder)??)
        })?;
        // A strategy that reaches the end of every game takes nothing on trust.
        let source = if strategy.open_count() == 0 { Source::Own } else { self.source(&answer.position) };
        Ok(Some((strategy, source)))
    }

    /// Puts the last lines of the checkpoint on the disk.
    pub fn sync(&self) -> anyhow::Result<()> {
        self.checkpoint.as_ref().map_or(Ok(()), Checkpoint::sync)
    }

    fn source(&self, position: &Position) -> Source {
        self.stores.get(&position.size()).map_or(Source::Own, FactStore::source)
    }

    fn solve(&mut self, position: &Position) -> anyhow::Result<Solution> {
        let time = self.time;
        self.observed(position, |engine, recorder| {
            let solution = engine.solve_observed(time, &recorder.stop, Some(recorder))?;
            // A win that is known without its move stands even if the time ran out before one was found.
            let winner = agreed(position, solution.winner, recorder.store.winner(position))?;
            if let Some(winner) = solution.winner.filter(|_| solution.nodes >= WORTH_A_LINE) {
                let source = recorder.store.source();
                recorder.found(&ResultLine::solved(*position, winner, solution.winning_move, source));
            }
            let mut solution = solution;
            solution.winner = winner;
            Ok(solution)
        })
    }

    fn observed<T>(
        &mut self,
        position: &Position,
        work: impl FnOnce(&mut Engine, &Recorder) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        self.engine.set_position(*position);
        let recorder = Recorder {
            store: self.stores.entry(position.size()).or_insert_with(|| FactStore::new(position.size())),
            checkpoint: self.checkpoint.as_ref(),
            attempts: Attempts::default(),
            progress: Progress::new(self.label.clone()),
            stop: Stop::new(),
            failure: OnceLock::new(),
        };
        let output = work(&mut self.engine, &recorder)?;
        recorder.write(Checkpoint::sync_if_due);
        recorder.failure.into_inner().map_or(Ok(output), Err)
    }
}

impl Recorder<'_> {
    /// To go on without a checkpoint that was asked for would put hours at risk.
    fn write(&self, write: impl FnOnce(&Checkpoint) -> anyhow::Result<()>) {
        if let Some(Err(error)) = self.checkpoint.map(write) {
            self.fail(error);
        }
    }

    fn fail(&self, error: anyhow::Error) {
        self.failure.get_or_init(|| error);
        self.stop.raise();
    }
}

impl Observer for Recorder<'_> {
    fn store(&self) -> &FactStore {
        self.store
    }

    fn found(&self, line: &ResultLine) {
        for line in self.attempts.due(line) {
            match self.store.add(&line, drop) {
                Ok(true) => self.write(|checkpoint| checkpoint.add(&line)),
                Ok(false) => {}
                Err(position) => self.fail(Contradiction::WithProof(position).into()),
            }
        }
    }

    fn poll(&self, nodes: u64, share_done: &dyn Fn() -> Option<f64>) {
        if self.progress.ticks() {
            self.write(Checkpoint::sync_if_due);
            self.progress.show(nodes, share_done);
        }
    }
}

/// The winner that either source names.
fn agreed(
    position: &Position,
    one: Option<Colour>,
    other: Option<Colour>,
) -> Result<Option<Colour>, Contradiction> {
    match (one, other) {
        (Some(one), Some(other)) if one != other => Err(Contradiction::WithProof(Box::new(*position))),
        _ => Ok(one.or(other)),
    }
}
