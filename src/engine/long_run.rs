//! Proofs that take hours, or several machines. `docs/solving.md` describes the files.
//!
//! ```
//! use konane::engine::Options;
//! use konane::engine::long_run::{KnownResults, LongRun};
//! use konane::rules::Colour;
//!
//! let folder = tempfile::tempdir()?;
//! let mut options = Options::default();
//! options.set("Size", "6x5")?;
//! let (start, checkpoint) = (options.start_position(), folder.path().join("6x5.txt"));
//! for is_resumed in [false, true] {
//!     let mut run = LongRun::new(options.clone(), KnownResults::default(), Some(&checkpoint))?;
//!     let solution = run.answer(start, false, &|pulse| println!("{} nodes", pulse.nodes))?.solution;
//!     assert_eq!((solution.winner, solution.nodes == 0), (Some(Colour::Light), is_resumed));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::cmp::Reverse;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::solving::Task;
use super::{Engine, Limits, Options, Solution, Stop};
use crate::rules::Position;
pub use crate::solve::{Answer, BookFile, Breadth, KnownResults, ProofFile, Pulse, Trust, Watcher};
use crate::solve::{
    Book, BookBuilder, Contradiction, Extent, Ledger, Observer, Recorder, Source, Strategy, write_checkpoint,
};

/// The solver's usual speed on one thread, times the squares of the board.
const SQUARES_A_SECOND: f64 = 160e6;
/// A proof that looks smaller than this at a glance is not worth a closer look.
const SMALL_PROOF: u64 = 1 << 20;

/// Runs proofs, with what is known going in and the finished parts coming out.
pub struct LongRun {
    engine: Engine,
    ledger: Ledger,
    /// The limit for each proof.
    pub time: Option<Duration>,
    /// Ends the proofs. The run raises it too, if it cannot write its checkpoint or finds a known result wrong.
    pub stop: Stop,
}

impl LongRun {
    /// A run that goes on from `checkpoint` and adds to it. That file is changed only if no result is refused.
    pub fn new(options: Options, known: KnownResults, checkpoint: Option<&Path>) -> Result<LongRun> {
        let ledger = Ledger::open(known, checkpoint, options.own_book)?;
        Ok(LongRun { engine: Engine::new(options), ledger, time: None, stop: Stop::new() })
    }

    /// Starts a checkpoint in a new or empty file, in place of any other.
    pub fn start_checkpoint(&mut self, path: &Path) -> Result<()> {
        self.ledger.start_checkpoint(path)
    }

    /// A guess at how long [`LongRun::answer`] will take. It can be out by a factor of ten, and by more on large boards.
    pub fn expected_time(&mut self, position: Position, every_move: bool) -> Result<Duration> {
        let (size, mut total) = (position.size(), Duration::ZERO);
        let speed = SQUARES_A_SECOND * self.engine.options().threads as f64 / size.area().max(64) as f64;
        let moves = if every_move { position.legal_moves() } else { Vec::new() };
        for position in moves.into_iter().map(|legal| position.after(legal)).chain([position]) {
            self.engine.set_position(position);
            let mut nodes = self.engine.expected_nodes(None, 0)?;
            if nodes > SMALL_PROOF {
                nodes = self.engine.expected_nodes(Some(self.ledger.store(size)), u64::MAX)?;
            }
            total += Duration::from_secs_f64(nodes as f64 / speed).min(self.time.unwrap_or(Duration::MAX));
        }
        Ok(total)
    }

    /// Solves a position, and with `every_move` each of its moves too.
    pub fn answer(&mut self, position: Position, every_move: bool, watcher: Watcher) -> Result<Answer> {
        // An answer must not inherit what an earlier one has left in the table from the book or on trust.
        if self.ledger.store(position.size()).reset_source() != Source::OWN {
            self.engine.new_game();
        }
        let (mut solution, mover) = (self.solve(position, watcher)?, position.turn());
        let mut moves = Vec::new();
        if every_move {
            for legal in position.legal_moves() {
                let after = self.solve(position.after(legal), watcher)?;
                (solution.nodes, solution.time) = (solution.nodes + after.nodes, solution.time + after.time);
                moves.push((legal, after.winner));
            }
            // The moves may have settled what the first proof had no time for.
            let winning = moves.iter().find(|(_, winner)| *winner == Some(mover)).map(|&(legal, _)| legal);
            let all_lose = moves.iter().all(|(_, winner)| *winner == Some(!mover));
            let implied = winning.map(|_| mover).or(all_lose.then_some(!mover));
            solution.winner = Contradiction::check(position, solution.winner, implied)?;
            solution.winning_move = solution.winning_move.or(winning);
        }
        let source = self.ledger.store(position.size()).source();
        Ok(Answer { position, solution, moves: every_move.then_some(moves), source })
    }

    /// Jobs for other machines: the unproven positions `plies` ahead. The work grows exponentially with `plies`.
    pub fn split(&mut self, position: Position, plies: u32, breadth: Breadth) -> Result<Vec<Position>> {
        self.engine.set_position(position);
        Ok(self.engine.split(self.ledger.store(position.size()), plies, breadth)?)
    }

    /// Writes the strategy behind an answer, or its costliest positions in at most `most_lines`. Returns how many
    /// lines it has, and how many of those are left open.
    pub fn write_proof(
        &mut self,
        answer: &Answer,
        file: &ProofFile,
        most_lines: Option<usize>,
        watcher: Watcher,
    ) -> Result<(usize, usize)> {
        let (strategy, source) =
            self.strategy(answer, most_lines.map_or(Extent::Natural, Extent::Lines), watcher)?;
        file.save(&strategy, source).map(|()| (strategy.line_count(), strategy.open_count()))
    }

    /// The costliest moves of the winner's strategy from `root`, as many as a book holds.
    pub fn book_moves(&mut self, root: Position, watcher: Watcher) -> Result<KnownResults> {
        BookBuilder::new(root.size())?;
        let (answer, mut moves) = (self.answer(root, false, watcher)?, KnownResults::default());
        let (strategy, source) = self.strategy(&answer, Extent::Book(Book::MOST_POSITIONS), watcher)?;
        strategy.lines(source).filter(|line| !line.is_open()).try_for_each(|line| moves.add(&line))?;
        Ok(moves)
    }

    /// Puts the last lines of the checkpoint on the disk.
    pub fn sync(&self) -> Result<()> {
        self.ledger.sync()
    }

    fn strategy(&mut self, answer: &Answer, extent: Extent, watcher: Watcher) -> Result<(Strategy, Source)> {
        let (&Solution { winner, winning_move, .. }, root) = (&answer.solution, answer.position);
        let is_whole = winning_move.is_some() || winner == Some(!root.turn());
        is_whole.then_some(()).context("the time ran out, so no proof is written")?;
        let strategy = self
            .record(root, watcher, |engine, task, _| Ok(engine.strategy(winning_move, extent, task)??))?;
        // A strategy that reaches the end of every game takes nothing on trust.
        let is_own = strategy.open_count() == 0;
        Ok((strategy, if is_own { Source::OWN } else { self.ledger.store(root.size()).source() }))
    }

    fn solve(&mut self, position: Position, watcher: Watcher) -> Result<Solution> {
        self.record(position, watcher, |engine, task, recorder| {
            Ok(recorder.conclude(position, engine.prove(task)?)?)
        })
    }

    fn record<T>(
        &mut self,
        position: Position,
        watcher: Watcher,
        work: impl FnOnce(&mut Engine, Task, &Recorder) -> Result<T>,
    ) -> Result<T> {
        self.engine.set_position(position);
        let recorder = self.ledger.recorder(position.size(), &self.stop, watcher);
        let (limits, observer) =
            (Limits { time: self.time, ..Limits::default() }, Some(&recorder as &dyn Observer));
        let output = work(&mut self.engine, Task { limits, stop: &self.stop, observer }, &recorder)?;
        recorder.finish().map(|()| output)
    }
}

/// Writes results as one checkpoint, sorted, and without the lines that follow from others. With `keep`, it has
/// only so many results: those that are expected to cost most to prove again.
pub fn compact(known: KnownResults, keep: Option<usize>, options: Options, out: impl Write) -> Result<()> {
    let (mut results, attempts): (Vec<_>, Vec<_>) =
        known.into_lines()?.into_iter().partition(|line| line.winner.is_some());
    if let Some(count) = keep {
        // The book would make the costliest positions look free.
        let mut engine = Engine::new(Options { own_book: false, threads: 1, ..options });
        let mut priced = Vec::new();
        for line in results {
            engine.set_position(line.position);
            priced.push((engine.expected_nodes(None, 0)?, line));
        }
        priced.sort_by_key(|&(nodes, _)| Reverse(nodes));
        results = priced.into_iter().take(count).map(|(_, line)| line).collect();
    }
    Ok(write_checkpoint(results.into_iter().chain(attempts), out)?)
}
