//! Follows a proof, and keeps its finished parts in the fact store and the checkpoint.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::thread::ThreadId;
use std::time::Duration;

use anyhow::{Context, Result};

use super::checkpoint::Checkpoint;
use super::{Contradiction, FactStore, KnownResults, ResultLine, Solution, Source};
use crate::files::Journal;
use crate::notation::printable;
use crate::parallel::{Stop, lock};
use crate::platform::Instant;
use crate::rules::{Position, Size};

/// The most work that a power cut should cost. To sync each line would slow a proof down.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);
const PULSE_MILLISECONDS: u64 = 250;
/// A quicker proof is not worth a line in a checkpoint.
const WORTH_A_LINE: u64 = 1000;

/// Gives a proof its facts, and follows it. It is called from any thread.
pub trait Observer: Sync {
    /// The facts of the current position's board.
    fn store(&self) -> &FactStore;

    /// A large part is done, or has been started.
    fn found(&self, line: &ResultLine);

    /// Called every few microseconds. `share_done` takes milliseconds.
    fn poll(&self, nodes: u64, share_done: &dyn Fn() -> Option<f64>);
}

/// How far one proof has come.
#[non_exhaustive]
pub struct Pulse<'a> {
    /// The positions entered.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
    /// Works out the share that is done, from 0 to 1, by predicted costs. That takes milliseconds.
    pub share_done: &'a dyn Fn() -> Option<f64>,
}

/// Hears of a proof four times a second, from any of its threads.
pub type Watcher<'a> = &'a (dyn Fn(&Pulse) + Sync);

/// All that a run knows, and the checkpoint that keeps it.
pub struct Ledger {
    stores: HashMap<Size, FactStore>,
    checkpoint: Option<Checkpoint>,
}

impl Ledger {
    pub fn open(mut known: KnownResults, checkpoint: Option<&Path>, own_book: bool) -> Result<Ledger> {
        let read = checkpoint.map(|path| {
            let failure = || format!("cannot use the checkpoint {}", printable(&path.to_string_lossy()));
            Checkpoint::read(path, |text| known.read_lines(text, Source::OWN)).with_context(failure)
        });
        let (read, stores) = (read.transpose()?, known.into_stores(own_book)?);
        if let Some((checkpoint, kept, joint)) = &read {
            checkpoint.write(|journal| journal.mend(*kept, joint))?;
        }
        Ok(Ledger { stores, checkpoint: read.map(|(checkpoint, ..)| checkpoint) })
    }

    pub fn start_checkpoint(&mut self, path: &Path) -> Result<()> {
        Ledger::open(KnownResults::default(), Some(path), false).map(|new| self.checkpoint = new.checkpoint)
    }

    pub fn store(&mut self, size: Size) -> &FactStore {
        self.stores.entry(size).or_insert_with(|| FactStore::new(size))
    }

    pub fn sync(&self) -> Result<()> {
        self.checkpoint.iter().try_for_each(|file| file.write(|journal| journal.sync_after(Duration::ZERO)))
    }

    /// A failure raises `stop`.
    pub fn recorder<'a>(&'a mut self, size: Size, stop: &'a Stop, watcher: Watcher<'a>) -> Recorder<'a> {
        self.store(size);
        Recorder {
            store: &self.stores[&size],
            checkpoint: self.checkpoint.as_ref(),
            attempts: Attempts::default(),
            watcher,
            started: Instant::now(),
            next_pulse: PULSE_MILLISECONDS.into(),
            stop,
            failure: OnceLock::new(),
        }
    }
}

/// Follows one proof.
pub struct Recorder<'a> {
    store: &'a FactStore,
    checkpoint: Option<&'a Checkpoint>,
    attempts: Attempts,
    watcher: Watcher<'a>,
    started: Instant,
    /// In milliseconds from the start.
    next_pulse: AtomicU64,
    stop: &'a Stop,
    failure: OnceLock<anyhow::Error>,
}

impl Recorder<'_> {
    /// Keeps the result of the root.
    pub fn conclude(&self, root: Position, solution: Solution) -> Result<Solution, Contradiction> {
        // A win that is known without its move stands even if the time ran out before one was found.
        let winner = Contradiction::check(root, solution.winner, self.store.winner(&root))?;
        if let Some(winner) = solution.winner.filter(|_| solution.nodes >= WORTH_A_LINE) {
            self.found(&ResultLine::solved(root, winner, solution.winning_move, self.store.source()));
        }
        Ok(Solution { winner, ..solution })
    }

    pub fn finish(self) -> Result<()> {
        self.write(|journal| journal.sync_after(SYNC_INTERVAL));
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    /// To go on without a checkpoint that was asked for would put hours at risk.
    fn write(&self, write: impl FnOnce(&mut Journal) -> std::io::Result<()>) {
        if let Some(Err(error)) = self.checkpoint.map(|checkpoint| checkpoint.write(write)) {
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
                Ok(true) => self.write(|journal| journal.append(&format!("{line}\n"))),
                Ok(false) => {}
                Err(position) => self.fail(Contradiction::WithProof(position).into()),
            }
        }
    }

    fn poll(&self, nodes: u64, share_done: &dyn Fn() -> Option<f64>) {
        let time = self.started.elapsed();
        let (now, due) = (time.as_millis() as u64, self.next_pulse.load(Relaxed));
        // One thread takes each pulse.
        if now >= due
            && self.next_pulse.compare_exchange(due, now + PULSE_MILLISECONDS, Relaxed, Relaxed).is_ok()
        {
            self.write(|journal| journal.sync_after(SYNC_INTERVAL));
            (self.watcher)(&Pulse { nodes, time, share_done });
        }
    }
}

/// Holds back the moves that each thread is trying, until a finished part makes them worth going back to. Most
/// attempts end before that, and would be nine lines in ten of a checkpoint.
#[derive(Default)]
struct Attempts(Mutex<HashMap<ThreadId, Vec<ResultLine>>>);

impl Attempts {
    /// Takes the next line of a proof, and gives those that are now worth keeping, the root's first.
    fn due(&self, line: &ResultLine) -> Vec<ResultLine> {
        let (mut threads, stones) = (lock(&self.0), line.position.stone_count());
        let is_above = |attempt: &ResultLine| attempt.position.stone_count() > stones;
        // A proof is depth-first, so this thread's attempts with no more stones are over.
        let own = threads.entry(std::thread::current().id()).or_default();
        own.retain(is_above);
        if line.trying.is_some() {
            own.push(line.clone());
            return Vec::new();
        }
        // The line of play may have started on another thread.
        let above = threads.values_mut().flat_map(|held| held.extract_if(.., |attempt| is_above(attempt)));
        let mut due: Vec<_> = above.chain([line.clone()]).collect();
        due.sort_by_key(|line| Reverse(line.position.stone_count()));
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_attempts_above_a_finished_part_are_kept_and_only_once() {
        let start = Position::start("6".parse().unwrap(), Default::default(), Default::default());
        let next = |position: &Position| Some(position.after(position.legal_moves()[0]));
        let game: Vec<_> = std::iter::successors(Some(start), next).take(4).collect();
        let trying = |ply: usize, index: usize| ResultLine::trying(game[ply], game[ply].legal_moves()[index]);
        let attempts = Attempts::default();
        for line in [trying(0, 0), trying(1, 1), trying(2, 0), trying(1, 0), trying(3, 0)] {
            assert_eq!(attempts.due(&line), []);
        }
        let lost = ResultLine::solved(game[3], !game[3].turn(), None, Source::OWN);
        let elsewhere = std::thread::scope(|scope| scope.spawn(|| attempts.due(&lost)).join().unwrap());
        assert_eq!(elsewhere, [trying(0, 0), trying(1, 0), lost.clone()]);
        assert_eq!(attempts.due(&lost), [lost]);
    }
}
