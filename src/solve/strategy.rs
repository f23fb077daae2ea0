//! Spells out a winner's strategy to the end of every game, so that it can be checked by the rules alone.

use std::collections::{BinaryHeap, HashSet};

use super::estimate::Costs;
use super::{Contradiction, Outcome, ProofMark, Prover, ResultLine, Source};
use crate::rules::bitboard::MAX_WORDS;
use crate::rules::children::Child;
use crate::rules::cpu::Cpu;
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;
use crate::rules::{Colour, Move, Position};

/// The limit on lines if none is given.
const USUAL_LINES: usize = 20_000_000;
/// A proof that is expected to take more nodes than this is far too large to write whole.
const MOST_NODES: f64 = 1e8;

// Predicted costs: natural logarithms of work, in hundredths.

/// From this on, a proof that is at hand is better than a search for a shorter one.
const COSTLY: i16 = 900;
/// The usual prediction for a proof that is just large enough to be stored. One that was stored costs no less.
const STORED: i16 = 1400;
/// What each defence adds whose answer is stored too, as measured on 8×8.
const STORED_PART: i16 = 70;
/// A proof that is predicted to cost less than this takes about a fiftieth of a second.
const QUICK: i16 = 1300;
/// A move is a candidate if it is predicted to cost no more than this above the cheapest.
const SLACK: i16 = 200;

/// How much of a strategy is wanted.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// All of it if that is within reach, and otherwise as much as the facts have.
    Natural,
    /// The costliest positions, in at most this many lines.
    Lines(usize),
    /// The costliest positions, with at most this many moves, and none that a game could find in a moment.
    Book(usize),
}

/// The positions that the winner can be to move in, the costliest first. Mirror images come once.
pub struct Strategy {
    root: Position,
    winner: Colour,
    /// The words of each position's stones.
    stones: Vec<u64>,
    /// The winning move of each position, or `None` if it is left open.
    moves: Vec<Option<PackedMove>>,
}

impl Strategy {
    pub fn line_count(&self) -> usize {
        self.moves.len() + usize::from(self.root.turn() != self.winner)
    }

    pub fn open_count(&self) -> usize {
        self.moves.iter().filter(|mv| mv.is_none()).count()
    }

    /// The lines of the proof file, the root first.
    pub fn lines(&self, source: Source) -> impl Iterator<Item = ResultLine> {
        let (grid, mut state) = self.root.with_turn(self.winner).unpack::<MAX_WORDS>();
        let words = self.stones.len() / self.moves.len().max(1);
        let line = move |(stones, mv): (&[u64], &Option<PackedMove>)| {
            state.stones.0[..words].copy_from_slice(stones);
            let winning_move = mv.map(|mv| grid.to_move(state, mv));
            let line = ResultLine::solved(self.root.with_state(state), self.winner, winning_move, source);
            ResultLine { proof: mv.is_none().then_some(ProofMark::Open), ..line }
        };
        let lost_root = ResultLine::solved(self.root, self.winner, None, source);
        let mut lines = (self.root.turn() != self.winner)
            .then_some(lost_root)
            .into_iter()
            .chain(self.stones.chunks(words.max(1)).zip(&self.moves).map(line));
        lines.next().map(|root| ResultLine { proof: Some(ProofMark::Root), ..root }).into_iter().chain(lines)
    }

    fn push<const N: usize>(&mut self, state: State<N>, mv: Option<PackedMove>) {
        self.stones.extend(state.stones.0);
        self.moves.push(mv);
    }
}

struct Expansion<'p, 'a, const N: usize, C> {
    prover: &'p Prover<'a, N, C>,
    /// The least image of every position that has a line, or is waiting for one.
    listed: HashSet<State<N>>,
    /// The positions that are waiting, by predicted cost.
    waiting: BinaryHeap<(i16, State<N>)>,
}

impl<const N: usize, C: Cpu> Prover<'_, N, C> {
    /// The strategy from `root`, where the mover wins by `winning_move`, or else loses. It has at least the
    /// root's move, any removal, and the defences to those. After an interruption it goes on only as far as the
    /// facts do. `on_progress` hears what share of `extent` is used.
    pub fn strategy(
        &self,
        root: &Position,
        winning_move: Option<Move>,
        extent: Extent,
        on_progress: impl Fn(Option<f64>),
    ) -> Result<Strategy, Contradiction> {
        let (grid, state) = root.unpack::<N>();
        let winning_move =
            grid.moves(state).into_iter().find(|&mv| winning_move == Some(grid.to_move(state, mv)));
        let (most_lines, mut may_search) = match extent {
            Extent::Lines(lines) => (lines, true),
            Extent::Book(_) => (usize::MAX, true),
            Extent::Natural => {
                let Costs { loss, win } = self.estimator.full_costs(state, 1);
                (USUAL_LINES, loss.min(win) <= MOST_NODES)
            }
        };
        let winner = if winning_move.is_some() { root.turn() } else { !root.turn() };
        let mut strategy = Strategy { root: *root, winner, stones: Vec::new(), moves: Vec::new() };
        let mut expansion = Expansion { prover: self, listed: HashSet::new(), waiting: BinaryHeap::new() };
        winning_move.inspect(|&mv| strategy.push(state, Some(mv)));
        expansion
            .add(&expansion.new_defences(winning_move.map_or(state, |mv| self.estimator.after(state, mv))));

        let mut has_room = true;
        while let Some((urgency, state)) = expansion.waiting.pop() {
            let mut chosen = None;
            if let Extent::Book(most_moves) = extent {
                has_room = urgency >= QUICK && strategy.moves.len() < most_moves;
            }
            // An open position is passed on as a FEN, so it must not depend on the opening rule.
            let is_needed = grid.in_opening(state.stones);
            if is_needed || has_room && (may_search || expansion.has_stored_move(state)) {
                match expansion.choose(state) {
                    Outcome::Win(mv) => {
                        let defences = expansion.new_defences(self.estimator.after(state, mv));
                        has_room = 1 + expansion.listed.len() + defences.len() <= most_lines;
                        if has_room || is_needed {
                            expansion.add(&defences);
                            chosen = Some(mv);
                        }
                    }
                    Outcome::Loss => return Err(Contradiction::WithProof(root.with_state(state).into())),
                    Outcome::Interrupted => {}
                }
                on_progress(match extent {
                    Extent::Natural => None,
                    Extent::Lines(most) => Some((1 + expansion.listed.len()) as f64 / most as f64),
                    Extent::Book(most) => Some(strategy.moves.len() as f64 / most as f64),
                });
                may_search &= !self.workers.control.expired();
            }
            strategy.push(state, chosen);
        }
        Ok(strategy)
    }
}

impl<const N: usize, C: Cpu> Expansion<'_, '_, N, C> {
    fn image(&self, state: State<N>) -> State<N> {
        self.prover.estimator.proofs.canonicalizer.least_image(state)
    }

    /// The positions after the loser's moves that are not listed yet.
    fn new_defences(&self, lost: State<N>) -> Vec<State<N>> {
        let grid = &self.prover.estimator.evaluator.grid;
        let (mut images, mut defences) = (Vec::new(), Vec::new());
        for after in grid.sorted_moves(lost).into_iter().map(|mv| grid.play(lost, mv)) {
            let image = self.image(after);
            if !self.listed.contains(&image) && !images.contains(&image) {
                images.push(image);
                defences.push(after);
            }
        }
        defences
    }

    fn add(&mut self, defences: &[State<N>]) {
        for &state in defences {
            self.listed.insert(self.image(state));
            self.waiting.push((self.urgency(state), state));
        }
    }

    /// What it would cost to leave a position open. Where the move that looks cheapest is not the one that was
    /// found to win, it may well lose, and then a solver pays for the other. Stored parts show a large proof
    /// that the prediction has missed.
    fn urgency(&self, state: State<N>) -> i16 {
        let estimator = &self.prover.estimator;
        let (grid, facts) = (&estimator.evaluator.grid, &estimator.proofs.facts);
        let cost = |child: &Child| {
            let lost = estimator.after(state, child.mv);
            facts.get(grid, lost).filter(|fact| !fact.mover_wins)?;
            let parts = grid.moves(lost).into_iter().filter(|&mv| self.has_stored_move(grid.play(lost, mv)));
            Some(child.score.max(STORED).saturating_add(STORED_PART.saturating_mul(parts.count() as i16)))
        };
        let children = if facts.may_have(state) { estimator.children(state) } else { Vec::new() };
        children.iter().filter_map(cost).min().unwrap_or_else(|| self.cost_to_win(state))
    }

    fn cost_to_win(&self, state: State<N>) -> i16 {
        let cost = |child: &Child| if child.replies == 0 { 0 } else { child.score.max(0) };
        self.prover.estimator.children(state).iter().map(cost).min().unwrap_or(i16::MAX)
    }

    fn has_stored_move(&self, state: State<N>) -> bool {
        let estimator = &self.prover.estimator;
        let hit = estimator.proofs.facts.probe(&estimator.evaluator.grid, state);
        hit.is_some_and(|hit| hit.winning_move.is_some())
    }

    /// The winning move that promises the fewest further lines.
    fn choose(&self, state: State<N>) -> Outcome {
        let estimator = &self.prover.estimator;
        let (grid, facts) = (&estimator.evaluator.grid, &estimator.proofs.facts);
        let mut children = estimator.children(state);
        if let Some(last) = children.iter().find(|child| child.replies == 0) {
            return Outcome::Win(last.mv);
        }
        let after = |child: &Child| estimator.after(state, child.mv);
        let cheapest = children.iter().map(|child| child.score).min().unwrap_or(0);
        if self.has_stored_move(state) {
            children
                .retain(|child| facts.probe(grid, after(child)).is_some_and(|lost| !lost.fact.mover_wins));
        } else if cheapest >= COSTLY {
            children.retain(|child| estimator.proofs.get(after(child)) == Some(false));
        } else {
            children.retain(|child| child.score <= cheapest + SLACK);
        }
        if children.len() > 1 {
            children.sort_by_cached_key(|child| {
                let lines = |&defence: &State<N>| (0.01 * f64::from(self.cost_to_win(defence))).exp();
                (10.0 * self.new_defences(after(child)).iter().map(lines).sum::<f64>()) as u64
            });
        }
        for child in &children {
            match self.prover.wins(after(child)) {
                Some(true) => {}
                Some(false) => return Outcome::Win(child.mv),
                None => return Outcome::Interrupted,
            }
        }
        self.prover.solve(state)
    }
}
