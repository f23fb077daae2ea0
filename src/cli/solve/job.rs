//! Runs proofs, with what is known going in and the finished parts coming out.

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::answer::{Answer, Fact};
use super::checkpoint::Checkpoint;
use super::removals::{Outlook, Removals};
use crate::engine::{Breadth, Engine, Milestone, Options, Solution, Stop};
use crate::rules::{Colour, Position, Size};

/// A quicker proof is not worth a line in a checkpoint.
const WORTH_A_LINE: u64 = 1000;

pub struct Solver {
    engine: Engine,
    known: Vec<Fact>,
    removals: Removals,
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
        Solver {
            engine: Engine::new(options),
            removals: Removals::new(&known),
            known,
            taught: None,
            checkpoint,
            time,
        }
    }

    pub fn split(
        &mut self,
        position: &Position,
        plies: u32,
        breadth: Breadth,
    ) -> anyhow::Result<Vec<Position>> {
        let mut jobs = Vec::new();
        match self.removals.outlook(position) {
            Outlook::Won(_) => {}
            Outlook::Open(moves) => {
                for legal in moves {
                    jobs.extend(self.split(&position.after(legal), plies - 1, breadth)?);
                }
            }
            Outlook::Silent => {
                self.enter(position)?;
                jobs = self.engine.split(plies, breadth)?;
            }
        }
        Ok(jobs)
    }

    /// `label` stands before the progress bar.
    pub fn answer(&mut self, position: &Position, every_move: bool, label: &str) -> anyhow::Result<Answer> {
        let Solution { winner, winning_move, nodes, time, .. } = self.solve(position, self.time, label)?;
        let mut answer = Answer { position: *position, winner, winning_move, moves: None, nodes, time };
        if every_move {
            let moves = answer.moves.insert(Vec::new());
            for legal in position.legal_moves() {
                let after = self.solve(&position.after(legal), self.time, &format!("{label} {legal}"))?;
                (answer.nodes, answer.time) = (answer.nodes + after.nodes, answer.time + after.time);
                moves.push((legal, after.winner));
            }
            // The moves may have settled what the first proof had no time for.
            let mover = position.turn();
            let winning = moves.iter().find(|(_, winner)| *winner == Some(mover)).map(|&(legal, _)| legal);
            let all_lose = moves.iter().all(|(_, winner)| *winner == Some(!mover));
            let implied = winning.map(|_| mover).or(all_lose.then_some(!mover));
            check_winner(position, winner, implied)?;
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
    fn solve(
        &mut self,
        position: &Position,
        time: Option<Duration>,
        label: &str,
    ) -> anyhow::Result<Solution> {
        let mover = position.turn();
        let mut whole = Solution { winner: Some(!mover), winning_move: None, nodes: 0, time: Duration::ZERO };
        match self.removals.outlook(position) {
            Outlook::Silent => whole = self.prove(position, time, label)?,
            Outlook::Won(winning) => (whole.winner, whole.winning_move) = (Some(mover), Some(winning)),
            Outlook::Open(moves) => {
                for legal in moves {
                    let left = time.map(|time| time.saturating_sub(whole.time));
                    let part = self.solve(&position.after(legal), left, label)?;
                    (whole.nodes, whole.time) = (whole.nodes + part.nodes, whole.time + part.time);
                    if part.winner != Some(!mover) {
                        (whole.winner, whole.winning_move) = (part.winner, part.winner.and(Some(legal)));
                        break;
                    }
                }
            }
        }
        let known = self.removals.winner(position);
        check_winner(position, known, whole.winner)?;
        Ok(Solution { winner: whole.winner.or(known), ..whole })
    }

    fn prove(
        &mut self,
        position: &Position,
        time: Option<Duration>,
        label: &str,
    ) -> anyhow::Result<Solution> {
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
        let solution = self.engine.solve_reporting(time, &stop, &progress)?;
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

fn check_winner(position: &Position, one: Option<Colour>, other: Option<Colour>) -> anyhow::Result<()> {
    ensure!(one.zip(other).is_none_or(|(a, b)| a == b), "a known result is wrong: both sides win {position}");
    Ok(())
}
