//! Holds back the moves that a proof is trying, until a finished part makes them worth going back to.
//! Most attempts end before that, and would be nine lines in ten of a checkpoint.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Mutex;
use std::thread::ThreadId;

use konane::parallel::lock;
use konane::solve::ResultLine;

/// Each thread's line of play.
#[derive(Default)]
pub struct Attempts(Mutex<HashMap<ThreadId, Vec<ResultLine>>>);

impl Attempts {
    /// Takes the next line of a proof, and gives those that are now worth keeping, the root's first.
    pub fn due(&self, line: &ResultLine) -> Vec<ResultLine> {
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
    use konane::rules::Position;
    use konane::solve::Source;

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
        let lost = ResultLine::solved(game[3], !game[3].turn(), None, Source::Own);
        let elsewhere = std::thread::scope(|scope| scope.spawn(|| attempts.due(&lost)).join().unwrap());
        assert_eq!(elsewhere, [trying(0, 0), trying(1, 0), lost.clone()]);
        assert_eq!(attempts.due(&lost), [lost]);
    }
}
