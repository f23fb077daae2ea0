//! Takes results from files into the fact stores, and refuses those that contradict one another.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::checkpoint::{is_checkpoint, undamage};
use super::{Book, Canonicalizer, Fact, FactStore, Facts, ResultLine, Source, retrograde};
use crate::files::SIZE_LIMIT;
use crate::notation::{BAD_BYTES, LineError, Lines};
use crate::rules::bitboard::with_words;
use crate::rules::{Colour, Position, Size};

/// The facts that may be derived from the results of one board. The fullest boards get theirs first, as they
/// are nearest the root.
const MOST_CONSEQUENCES: usize = 2_000_000;
/// The inner positions of a finished part get this part of as many. What follows from them is only a short cut
/// through other lines of play.
const INNER_PART: usize = 10;

/// For one file. That many finished parts are years of work.
const MAX_RESULTS: usize = 10_000_000;

#[derive(Debug, thiserror::Error)]
pub enum Contradiction {
    #[error("the known results give both sides the win in {0}, or in a mirror image of it")]
    AmongKnown(Box<Position>),
    #[error("the known results and the book give both sides the win in {0}, or in a mirror image of it")]
    WithBook(Box<Position>),
    #[error("a known result is wrong: both sides win {0}")]
    WithProof(Box<Position>),
}

impl Contradiction {
    /// The winner that either of two sources names.
    pub fn check(
        position: Position,
        one: Option<Colour>,
        other: Option<Colour>,
    ) -> Result<Option<Colour>, Self> {
        match (one, other) {
            (Some(one), Some(other)) if one != other => Err(Contradiction::WithProof(position.into())),
            _ => Ok(one.or(other)),
        }
    }
}

/// Which results of a text are taken on trust, beside those that are marked so. What rests on them is marked too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// No others.
    Marked,
    /// All, unless the text is a checkpoint.
    Output,
    /// All.
    All,
}

/// Results that have been read, and not yet compared with those of the positions next to them.
#[derive(Default)]
pub struct KnownResults(FxHashMap<Size, (FactStore, Vec<Position>)>);

impl KnownResults {
    /// Reads another run's output, proof or checkpoint, which that run may still be adding to.
    pub fn read(&mut self, text: impl Read, trust: Trust) -> anyhow::Result<()> {
        // A run may have been given earlier results as its checkpoint, so the header can be anywhere.
        let mut bytes = SIZE_LIMIT.read(text)?;
        let is_checkpoint = is_checkpoint(&bytes);
        if is_checkpoint {
            undamage(&mut bytes);
        }
        let is_trusted = trust == Trust::All || trust == Trust::Output && !is_checkpoint;
        self.read_lines(&bytes, if is_trusted { Source::TRUSTED } else { Source::OWN })
    }

    /// The results count as no better than `source`. A comment runs from `#` or `;`.
    pub(super) fn read_lines(&mut self, text: &[u8], source: Source) -> anyhow::Result<()> {
        fn uncommented(line: &str) -> &str {
            line.split(['#', ';']).next().unwrap_or_default().trim()
        }
        let mut count = 0;
        let mut add = |text: &str| {
            let line: ResultLine = text.parse()?;
            count += (line.winning.len() + line.losing.len()).max(1);
            ensure!(count <= MAX_RESULTS, "the limit is {MAX_RESULTS} results");
            Ok(self.add(&ResultLine { source: source.and(line.source), ..line })?)
        };
        for line in Lines::new(text) {
            let (number, text) = match line {
                Err(LineError::NotText { number, text }) if !uncommented(&text).contains(BAD_BYTES) => {
                    (number, text)
                }
                other => other?,
            };
            let text = Some(uncommented(&text)).filter(|text| !text.is_empty());
            text.map_or(Ok(()), &mut add).with_context(|| format!("line {number}"))?;
        }
        Ok(())
    }

    /// The positions whose mover loses, in the order in which they came for each board.
    pub(super) fn lost(&self) -> impl Iterator<Item = (Position, Source)> {
        self.0.values().flat_map(|(store, positions)| {
            positions.iter().filter_map(|position| {
                store.fact(position).filter(|fact| !fact.mover_wins).map(|fact| (*position, fact.source))
            })
        })
    }

    pub(super) fn sizes(&self) -> Vec<Size> {
        self.0.keys().copied().collect()
    }

    pub(crate) fn add(&mut self, line: &ResultLine) -> Result<(), Contradiction> {
        let size = line.position.size();
        let (store, positions) = self.0.entry(size).or_insert_with(|| (FactStore::new(size), Vec::new()));
        store.add(line, |new| positions.push(new)).map_err(Contradiction::AmongKnown).map(drop)
    }

    /// The store of each board, with all that follows from its results.
    pub(crate) fn into_stores(self, own_book: bool) -> Result<HashMap<Size, FactStore>, Contradiction> {
        self.complete(own_book, MOST_CONSEQUENCES)
    }

    /// Only compares each result with those after its moves.
    pub(crate) fn check(self) -> Result<(), Contradiction> {
        self.complete(false, 0).map(drop)
    }

    /// The fewest lines that say as much: the lost positions, the wins that do not follow from those, and the
    /// latest attempts that are still open.
    pub(crate) fn into_lines(self) -> Result<Vec<ResultLine>, Contradiction> {
        let mut lines = Vec::new();
        for (size, (store, mut positions)) in self.0 {
            complete(size, None, &store, &mut positions, 0).map_err(Contradiction::AmongKnown)?;
            let (canonicalizer, kept) = (Canonicalizer::new(size), FactStore::new(size));
            let facts = Facts { store: Some(&store), ..Facts::none(&canonicalizer) };
            let needed = positions.into_iter().filter_map(|position| needed_line(facts, position));
            lines.extend(needed.filter(|line| kept.add(line, drop) == Ok(true)));
        }
        Ok(lines)
    }

    fn complete(self, own_book: bool, room: usize) -> Result<HashMap<Size, FactStore>, Contradiction> {
        let complete = |(size, (store, mut positions)): (_, (_, Vec<_>))| {
            let book = Book::built_in(size).filter(|_| own_book);
            let contradiction =
                if book.is_some() { Contradiction::WithBook } else { Contradiction::AmongKnown };
            complete(size, book, &store, &mut positions, room).map_err(contradiction)?;
            Ok((size, store))
        };
        self.0.into_iter().map(complete).collect()
    }
}

fn complete(
    size: Size,
    book: Option<Book>,
    store: &FactStore,
    positions: &mut [Position],
    mut room: usize,
) -> Result<(), Box<Position>> {
    let facts = Facts { canonicalizer: &Canonicalizer::new(size), book, store: Some(store) };
    positions.sort_by_cached_key(|position| Reverse(position.stone_count()));
    with_words!(size, N => {
        let (mut inner, mut inner_room) = (FxHashSet::default(), room / INNER_PART);
        positions.iter().try_for_each(|position| {
            let (grid, state) = position.unpack::<N>();
            let image = |state| facts.canonicalizer.least_image(state);
            let own = store.get(&grid, state);
            let by_moves = facts.probe_moves(&grid, state, |(after, reply)| {
                if own.is_some_and(|own| own.mover_wins != reply.mover_wins) {
                    inner.insert(image(after));
                }
            });
            // A result that also follows from our own needs no trust.
            let others = [book.and_then(|_| facts.get(&grid, state)), by_moves.map(|hit| hit.fact)];
            for fact in others.into_iter().flatten().filter(|&fact| Some(fact) != own) {
                store.insert(&grid, state, fact).map_err(|_| *position)?;
            }
            let room = if inner.remove(&image(state)) { &mut inner_room } else { &mut room };
            retrograde::propagate(&grid, facts, store, state, room)
                .map_err(|both| position.with_state(both).into())
        })
    })
}

fn needed_line(facts: Facts, position: Position) -> Option<ResultLine> {
    with_words!(position.size(), N => {
        let (grid, state) = position.unpack::<N>();
        let Some(fact) = facts.get(&grid, state) else {
            return Some(ResultLine::trying(position, grid.to_move(state, facts.attempt(&grid, state)?)));
        };
        let follows = fact.mover_wins && facts.probe_moves(&grid, state, drop).is_some_and(|by| by.fact == fact);
        let winner = if fact.mover_wins { position.turn() } else { !position.turn() };
        (!follows).then(|| ResultLine::solved(position, winner, None, fact.source))
    })
}

impl FactStore {
    fn fact(&self, position: &Position) -> Option<Fact> {
        with_words!(position.size(), N => {
            let (grid, state) = position.unpack::<N>();
            self.get(&grid, state)
        })
    }

    /// The winner, if the store has the position.
    pub fn winner(&self, position: &Position) -> Option<Colour> {
        self.fact(position).map(|fact| if fact.mover_wins { position.turn() } else { !position.turn() })
    }

    /// Keeps all that a line says, tells `on_new` each position with news, and says whether there was
    /// any. The error is a position for which the store has the opposite result.
    pub fn add(&self, line: &ResultLine, mut on_new: impl FnMut(Position)) -> Result<bool, Box<Position>> {
        with_words!(line.position.size(), N => {
            let (grid, state) = line.position.unpack::<N>();
            let packed = |trying| grid.moves(state).into_iter().find(|&mv| grid.to_move(state, mv) == trying);
            let tried = line.trying.and_then(packed);
            let mut is_news = tried.is_some_and(|mv| self.set_attempt(&grid, state, mv));
            if is_news {
                on_new(line.position);
            }
            for (position, mover_wins) in line.results() {
                let fact = Fact { mover_wins, source: line.source };
                if self.insert(&grid, position.state(), fact).map_err(|_| position)? {
                    on_new(position);
                    is_news = true;
                }
            }
            Ok(is_news)
        })
    }
}
