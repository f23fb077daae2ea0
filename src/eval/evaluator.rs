//! Evaluates the children of the positions along a line of play.

use std::sync::Arc;

use super::layout::{Block, Layout};
use super::spec::{STAGES, mobility_entry};
use super::sum::sum;
use super::weights::Weights;
use crate::rules::Size;
use crate::rules::batch::{LANES, count_jumps};
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};
use crate::rules::packed::PackedMove;

/// Outputs are held within this many hundredths, well clear of the values that stand for proofs.
const MAX_OUTPUT: i32 = 20_000;

/// A move, and what is known of the position after it without a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))]
pub struct Child {
    pub mv: PackedMove,
    /// The moves that the opponent then has.
    pub replies: u16,
    /// The jumps that the mover would then have.
    pub own: u16,
    /// The weights' output in hundredths with the opponent to move, once the child is rated.
    pub score: i16,
}

impl Child {
    #[inline(always)]
    pub fn unrated(mv: PackedMove) -> Child {
        Child { mv, replies: 0, own: 0, score: 0 }
    }
}

/// One thread's window indexes for each ply of the line that it is on, and spare lists for its moves.
#[derive(Default)]
pub struct EvalStack {
    plies: Vec<Block>,
    lists: Vec<Vec<Child>>,
}

impl EvalStack {
    /// An empty list. Lists that are given back are used again, so a search soon stops allocating.
    #[inline(always)]
    pub fn borrow_list(&mut self) -> Vec<Child> {
        self.lists.pop().unwrap_or_default()
    }

    #[inline(always)]
    pub fn return_list(&mut self, mut list: Vec<Child>) {
        list.clear();
        self.lists.push(list);
    }
}

/// Weights and their layout for one board.
pub struct Model {
    pub weights: Arc<Weights>,
    pub layout: Layout,
}

impl Model {
    pub fn new(weights: Arc<Weights>, size: Size) -> Model {
        Model { layout: Layout::new(&weights.spec, &weights.windows, size), weights }
    }
}

/// A model at work on one board.
pub struct Evaluator<'a, const N: usize, C> {
    pub cpu: C,
    pub grid: Grid<N>,
    layout: &'a Layout,
    values: &'a [i8],
    gains: &'a [i16; STAGES],
}

impl<'a, const N: usize, C: Cpu> Evaluator<'a, N, C> {
    pub fn new(cpu: C, grid: Grid<N>, weights: &'a Weights, layout: &'a Layout) -> Self {
        assert_eq!(grid.size, layout.size);
        Evaluator { cpu, grid, layout, values: &weights.values, gains: &weights.gains }
    }

    /// Makes `state` the position at `ply`, whatever came before it.
    pub fn enter(&self, stack: &mut EvalStack, ply: usize, state: State<N>) {
        self.cpu.run(
            #[inline(always)]
            || self.fill(stack, ply, state),
        );
    }

    #[inline(always)]
    fn fill(&self, stack: &mut EvalStack, ply: usize, state: State<N>) {
        let (blocks, stones) = (self.layout.blocks(), state.stones.count() as usize);
        make_room(&mut stack.plies, (ply + 1) * blocks);
        let indexes = &mut stack.plies[ply * blocks..][..blocks];
        indexes.copy_from_slice(&self.layout.full);
        (self.grid.all ^ state.stones).for_each(
            #[inline(always)]
            |index| toggle(indexes, self.layout.square(index)),
        );
        if (stones ^ state.side) & 1 == 1 {
            toggle(indexes, &self.layout.turn);
        }
    }

    /// Makes the position at `ply + 1` the one after a move at `ply`.
    #[inline(always)]
    pub fn descend(&self, stack: &mut EvalStack, ply: usize, mv: PackedMove) {
        self.advance(&mut stack.plies, ply, mv);
    }

    #[inline(always)]
    fn advance<'p>(&self, plies: &'p mut Vec<Block>, ply: usize, mv: PackedMove) -> &'p [Block] {
        let blocks = self.layout.blocks();
        make_room(plies, (ply + 2) * blocks);
        let (parent, child) = plies[ply * blocks..][..2 * blocks].split_at_mut(blocks);
        if mv.hops() == 1 {
            let [parent, low, middle, high] = self.single_jump_rows(parent, mv);
            for i in 0..blocks {
                child[i] = parent[i] ^ low[i] ^ middle[i] ^ high[i];
            }
        } else {
            child.copy_from_slice(parent);
            self.grid.each_change(
                mv,
                #[inline(always)]
                |index| toggle(child, self.layout.square(index)),
            );
            if mv.hops() > 0 && mv.hops().is_multiple_of(2) {
                toggle(child, &self.layout.turn);
            }
        }
        child
    }

    /// The rows whose XOR is the indexes after a jump of one hop.
    #[inline(always)]
    fn single_jump_rows<'p>(&'p self, parent: &'p [Block], mv: PackedMove) -> [&'p [Block]; 4] {
        let (layout, low, stride) = (self.layout, mv.low(), self.grid.stride(mv.axis()) as usize);
        [
            &parent[..layout.blocks()],
            layout.square(low),
            layout.square(low + stride),
            layout.square(low + 2 * stride),
        ]
    }

    /// The table indexes of the position at `ply`.
    pub fn indexes<'p>(&self, stack: &'p EvalStack, ply: usize) -> &'p [Block] {
        &stack.plies[ply * self.layout.blocks()..][..self.layout.blocks()]
    }

    /// The stage of a position, and the index of its weight in the mobility table.
    #[inline(always)]
    pub fn stage_and_mobility(&self, state: State<N>) -> (usize, usize) {
        let stage = usize::from(self.layout.stages[state.stones.count() as usize]);
        let [own, other] = [state, state.passed()].map(|state| self.grid.count_jumps(state));
        (stage, self.layout.mobility + mobility_entry(stage, own, other))
    }

    /// The weights' output in hundredths for `state`, which is the position at `ply`.
    pub fn score(&self, stack: &EvalStack, ply: usize, state: State<N>) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || {
                let (stage, mobility) = self.stage_and_mobility(state);
                self.scale(stage, mobility, sum(self.values, [self.indexes(stack, ply)]))
            },
        )
    }

    #[inline(always)]
    fn scale(&self, stage: usize, mobility: usize, windows: i32) -> i32 {
        let scaled =
            i64::from(windows + i32::from(self.values[mobility])) * i64::from(self.gains[stage]) >> 8;
        scaled.clamp((-MAX_OUTPUT).into(), MAX_OUTPUT.into()) as i32
    }

    /// Lists the jumps of `state`, not yet rated, in an empty list.
    #[inline(always)]
    pub fn list_jumps(&self, state: State<N>, children: &mut Vec<Child>) {
        self.grid.each_jump(
            state,
            #[inline(always)]
            |mv| children.push(Child::unrated(mv)),
        );
        self.count_moves(state, children);
    }

    /// Fills in both sides' numbers of moves after some jumps of `state`.
    #[inline(always)]
    pub fn count_moves(&self, state: State<N>, children: &mut [Child]) {
        for family in children.chunks_mut(LANES) {
            let mut group = [state.stones; LANES];
            for lane in 0..LANES {
                group[lane] = self.grid.play(state, family[lane.min(family.len() - 1)].mv).stones;
            }
            let replies = count_jumps(self.cpu, &self.grid, &group, state.side ^ 1);
            let own = count_jumps(self.cpu, &self.grid, &group, state.side);
            for (lane, child) in family.iter_mut().enumerate() {
                (child.replies, child.own) = (replies[lane % LANES] as u16, own[lane % LANES] as u16);
            }
        }
    }

    /// Rates a jump of `state`, which is the position at `ply`. This may overwrite `ply + 1`.
    #[inline(always)]
    pub fn rate(&self, stack: &mut EvalStack, ply: usize, state: State<N>, child: &mut Child) {
        let windows = if child.mv.hops() == 1 {
            sum(self.values, self.single_jump_rows(&stack.plies[ply * self.layout.blocks()..], child.mv))
        } else {
            sum(self.values, [self.advance(&mut stack.plies, ply, child.mv)])
        };
        let stage = usize::from(self.layout.stages[state.stones.count() as usize - child.mv.hops()]);
        let mobility = self.layout.mobility + mobility_entry(stage, child.replies.into(), child.own.into());
        child.score = self.scale(stage, mobility, windows) as i16;
    }

    /// Every move of `state`, which is the position at `ply`, rated. Removals are included.
    pub fn rate_all(&self, stack: &mut EvalStack, ply: usize, state: State<N>, children: &mut Vec<Child>) {
        children.clear();
        if !self.grid.in_opening(state.stones) {
            return self.cpu.run(
                #[inline(always)]
                || {
                    self.list_jumps(state, children);
                    for child in children {
                        self.rate(stack, ply, state, child);
                    }
                },
            );
        }
        for mv in self.grid.moves(state) {
            let after = self.grid.play(state, mv);
            self.enter(stack, ply + 1, after);
            let (replies, own) =
                (self.grid.moves(after).len() as u16, self.grid.count_jumps(after.passed()) as u16);
            children.push(Child { mv, replies, own, score: self.score(stack, ply + 1, after) as i16 });
        }
    }
}

#[inline(always)]
fn make_room(plies: &mut Vec<Block>, blocks: usize) {
    #[cold]
    fn grow(plies: &mut Vec<Block>, blocks: usize) {
        plies.resize(blocks, Block::default());
    }
    if plies.len() < blocks {
        grow(plies, blocks);
    }
}

#[inline(always)]
fn toggle(indexes: &mut [Block], changes: &[Block]) {
    let changes = &changes[..indexes.len()];
    for i in 0..indexes.len() {
        indexes[i] = indexes[i] ^ changes[i];
    }
}
