//! Hands out the work on a game to the threads.
//!
//! A move is judged by what follows it, so the last comes first. A thread that finds that one in hand guesses how it
//! will turn out, and goes on to earlier moves. A wrong guess costs time and changes nothing, as each job starts from
//! empty tables and a move's finding takes only the answers that it asks for.

use std::sync::{Condvar, Mutex, PoisonError};

use super::analyst::{Analyst, CoachError, Result};
use super::assessment::MainLine;
use super::judged::JudgedMove;
use super::ply::{Answer, Finding, Ply, Question};
use crate::engine::Limits;
use crate::parallel::lock;

enum Job {
    Ask(Question),
    /// Holds the play after the move.
    Judge(Finding, MainLine),
}

enum Outcome {
    Answer(Question, Answer),
    Judged(Box<JudgedMove>),
}

struct Item {
    ply: Ply,
    asked: Vec<Question>,
    answers: Vec<(Question, Answer)>,
    judged: Option<JudgedMove>,
}

struct State {
    items: Vec<Item>,
    /// The moves from this one on have all the proofs that they will get.
    opened: usize,
    /// The moves from this one on have their findings.
    settled: usize,
    /// The play from there. It is missing until the first proofs are in.
    line: Option<MainLine>,
    judged: usize,
    error: Option<CoachError>,
}

pub struct Agenda {
    state: Mutex<State>,
    news: Condvar,
}

impl Agenda {
    pub fn new(plies: &[Ply]) -> Agenda {
        let item =
            |ply: &Ply| Item { ply: ply.clone(), asked: Vec::new(), answers: Vec::new(), judged: None };
        let (items, count) = (plies.iter().map(item).collect(), plies.len());
        let state = State { items, opened: count, settled: count, line: None, judged: 0, error: None };
        Agenda { state: Mutex::new(state), news: Condvar::new() }
    }

    /// Takes the game's last plies with their proofs, and the play after them. Later calls bring more plies, and the
    /// same `end`.
    pub fn open(&self, plies: &[Ply], end: &MainLine) {
        self.update(|state| {
            state.opened = state.items.len() - plies.len();
            state.items[state.opened..].iter_mut().zip(plies).for_each(|(item, ply)| item.ply = ply.clone());
            state.line.get_or_insert_with(|| end.clone());
        });
    }

    /// Works until all moves are judged, or a job fails. `progress` hears how many are.
    pub fn work(&self, analyst: &mut Analyst, search: &Limits, mut progress: impl FnMut(usize)) {
        let _guard = self.closed_on_panic();
        loop {
            let (mut next, mut state) = (None, lock(&self.state));
            while state.error.is_none() && state.judged < state.items.len() && next.is_none() {
                // Timed proofs use every thread, so nothing runs beside them.
                if search.nodes.is_some() || state.opened == 0 {
                    let job = state.next_job().or_else(|| state.early_job());
                    next = job.map(|(index, job)| (index, state.items[index].ply.clone(), job));
                }
                if next.is_none() {
                    state = self.news.wait(state).unwrap_or_else(PoisonError::into_inner);
                }
            }
            let judged = state.judged;
            drop(state);
            progress(judged);
            let Some((index, ply, job)) = next else { return };
            analyst.forget();
            let outcome = match job {
                Job::Ask(question) => {
                    ply.answer(question, analyst, search).map(|it| Outcome::Answer(question, it))
                }
                Job::Judge(found, after) => {
                    JudgedMove::new(&ply, found, &after, analyst).map(|it| Outcome::Judged(it.into()))
                }
            };
            self.update(|state| match outcome {
                Ok(Outcome::Answer(question, answer)) => state.items[index].answers.push((question, answer)),
                Ok(Outcome::Judged(mv)) => {
                    (state.items[index].judged, state.judged) = (Some(*mv), state.judged + 1)
                }
                Err(error) => state.error = Some(error),
            });
        }
    }

    /// Ends the work of all threads.
    pub fn close(&self, error: CoachError) {
        self.update(|state| state.error = Some(error));
    }

    /// Keeps the other threads from waiting for one that has panicked.
    pub fn closed_on_panic(&self) -> impl Sized {
        scopeguard::guard_on_unwind((), |()| self.close(CoachError::Stopped))
    }

    pub fn into_moves(self) -> Result<Vec<JudgedMove>> {
        let State { items, error, .. } = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        error.map_or(Ok(items.into_iter().filter_map(|item| item.judged).collect()), Err)
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        self.news.notify_all();
    }
}

impl State {
    /// The most urgent job that nobody has taken, with its move's index.
    fn next_job(&mut self) -> Option<(usize, Job)> {
        let mut after = self.line.clone()?;
        for (index, item) in self.items[..self.settled].iter_mut().enumerate().skip(self.opened).rev() {
            let (found, question) = item.ply.finding(&after, &item.answers);
            if question.is_none() && index + 1 == self.settled {
                (self.settled, self.line) = (index, Some(found.line.clone()));
                return Some((index, Job::Judge(found, after)));
            }
            if let Some(job) = question.and_then(|question| item.ask(question)) {
                return Some((index, job));
            }
            after = found.line;
        }
        None
    }

    /// A first look at a move whose proof is not in. The first moves are the least likely to get one.
    fn early_job(&mut self) -> Option<(usize, Job)> {
        let mut items = self.items[..self.opened].iter_mut().enumerate();
        items.find_map(|(index, item)| Some((index, item.ask(Question::BestRival { look: 0 })?)))
    }
}

impl Item {
    fn ask(&mut self, question: Question) -> Option<Job> {
        (!self.asked.contains(&question)).then(|| {
            self.asked.push(question);
            Job::Ask(question)
        })
    }
}
