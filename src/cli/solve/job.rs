//! Runs proofs, with what is known going in and the finished parts coming out.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::answer::{Answer, Fact};
use super::checkpoint::Checkpoint;
use crate::engine::{Breadth, Engine, Milestone, Options, Solution, Stop};
use crate::rules::{Colour, Position, Size};

/// A quicker proof is not worth a line in a checkpoint.
const WORTH_A_LINE: u64 = 1000;

pub struct Solver {
    engine: Engine,
    known: Vec<Fact>,
    /// The known results with a removal due. They depend on the opening rule, so the engine's table has none.
    openings: HashMap<Position, Colour>,
    /// The board whose known results the engine has.
    taught: Option<Size>,
    checkpoint: Option<Checkpoint>,
    time: Option<Duration>,
}

impl Solver {
    pub fn new(
        options: Options,
        known: Vec<Fact>,
        checkpoint: Option<Checkpoint>,
        time: Option<Duration>,
    ) -> Solver {
        let openings = known.iter().copied().filter(|(position, _)| position.is_removal_turn()).collect();
        Solver { engine: Engine::new(options), known, openings, taught: None, checkpoint, time }
    }

    pub fn split(
        &mut self,
        position: &Position,
        plies: u32,
        breadth: Breadth,
    ) -> anyhow::Result<Vec<Position>> {
        self.enter(position)?;
        Ok(self.engine.split(plies, breadth)?)
    }

    /// `label` stands before the progress bar.
    pub fn answer(&mut self, position: &Position, every_move: bool, label: &str) -> anyhow::Result<Answer> {
        let Solution { winner, winning_move, nodes, time, .. } = self.solve(position, label)?;
        let mut answer = Answer { position: *position, winner, winning_move, moves: None, nodes, time };
        if every_move {
            let moves = answer.moves.insert(Vec::new());
            for legal in position.legal_moves() {
                let after = self.solve(&position.after(legal), &format!("{label} {legal}"))?;
                (answer.nodes, answer.time) = (answer.nodes + after.nodes, answer.time + after.time);
                moves.push((legal, after.winner));
            }
            // The moves may have settled what the first proof had no time for.
            let mover = position.turn();
            let winning = moves.iter().find(|(_, winner)| *winner == Some(mover)).map(|&(legal, _)| legal);
            let all_lose = moves.iter().all(|(_, winner)| *winner == Some(!mover));
            let implied = winning.map(|_| mover).or(all_lose.then_some(!mover));
            ensure!(
                winner.zip(implied).is_none_or(|(a, b)| a == b),
                "a known result is wrong: both sides win {position}"
            );
            (answer.winner, answer.winning_move) = (winner.or(implied), winning_move.or(winning));
        }
        Ok(answer)
    }

    fn enter(&mut self, position: &Position) -> anyhow::Result<()> {
        self.engine.set_position(*position);
        if self.taught.replace(position.size()) != Some(position.size()) {
            self.known.iter().try_for_each(|(position, winner)| self.engine.remember(position, *winner))?;
        }
        Ok(())
    }

    /// Goes through the removals here if a result is known after some, and leaves all else to the engine.
    fn solve(&mut self, position: &Position, label: &str) -> anyhow::Result<Solution> {
        let (mover, mut moves) = (position.turn(), position.legal_moves());
        let mut whole = Solution { winner: Some(!mover), winning_move: None, nodes: 0, time: Duration::ZERO };
        let known = |position: &Position| self.openings.get(position).copied();
        if known(position) == Some(!mover) {
            return Ok(whole);
        }
        if let Some(&winning) = moves.iter().find(|&&legal| known(&position.after(legal)) == Some(mover)) {
            return Ok(Solution { winner: Some(mover), winning_move: Some(winning), ..whole });
        }
        if moves.extract_if(.., |legal| known(&position.after(*legal)).is_some()).count() == 0 {
            return self.prove(position, label);
        }
        for legal in moves {
            let part = self.solve(&position.after(legal), label)?;
            (whole.nodes, whole.time) = (whole.nodes + part.nodes, whole.time + part.time);
            if part.winner == Some(mover) {
                return Ok(Solution { winner: Some(mover), winning_move: Some(legal), ..whole });
            }
            whole.winner = whole.winner.and(part.winner);
        }
        Ok(whole)
    }

    fn prove(&mut self, position: &Position, label: &str) -> anyhow::Result<Solution> {
        self.enter(position)?;
        let style = ProgressStyle::with_template(
            "{msg} {wide_bar} {human_pos} of about {human_len} nodes, {elapsed}",
        )?;
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_message(label.to_owned())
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
        let progress = |part: Milestone| {
            keep((part.position, part.winner));
            bar.set_length(bar.length().unwrap_or(0).max(part.nodes + part.nodes / 8));
            bar.set_position(part.nodes);
        };
        let solution = self.engine.solve_reporting(self.time, &stop, &progress)?;
        // A win rests on the position after the winning move.
        let basis = solution.winning_move.map_or(*position, |winning| position.after(winning));
        if let Some(winner) =
            solution.winner.filter(|_| solution.nodes >= WORTH_A_LINE && !basis.is_removal_turn())
        {
            keep((basis, winner));
        }
        failure.into_inner().map_or(Ok(solution), Err)
    }
}
