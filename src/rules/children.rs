//! The moves of a node, each with both sides' numbers of moves after it.

use super::batch::{LANES, count_jumps};
use super::cpu::Cpu;
use super::grid::{Grid, State};
use super::packed::PackedMove;

/// A move, and what is known of the position after it without a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))]
pub struct Child {
    pub mv: PackedMove,
    /// The moves that the opponent then has.
    pub replies: u16,
    /// The jumps that the mover would then have.
    pub own: u16,
    /// The evaluation with the opponent to move, once the child is rated. The lowest is the best move.
    pub score: i16,
}

impl Child {
    /// A child that is not yet counted or rated.
    pub fn new(mv: PackedMove) -> Child {
        Child { mv, replies: 0, own: 0, score: 0 }
    }
}

/// Puts the best first. It is not generic, as each copy of a sort adds kilobytes to the page's download.
pub fn sort_by_score(children: &mut [Child]) {
    children.sort_unstable_by_key(|child| child.score);
}

/// Empty lists for a thread's nodes. They are used again, so a search soon stops allocating.
#[derive(Default)]
pub struct ListPool(Vec<Vec<Child>>);

impl ListPool {
    #[inline]
    pub fn take(&mut self) -> Vec<Child> {
        self.0.pop().unwrap_or_default()
    }

    #[inline]
    pub fn give_back(&mut self, mut list: Vec<Child>) {
        list.clear();
        self.0.push(list);
    }
}

impl<const N: usize> Grid<N> {
    /// Every move of any position, removals included, counted.
    pub fn children(&self, cpu: impl Cpu, state: State<N>) -> Vec<Child> {
        let mut children = Vec::new();
        if self.in_opening(state.stones) {
            children.extend(self.moves(state).into_iter().map(|mv| {
                let after = self.play(state, mv);
                let (replies, own) =
                    (self.moves(after).len() as u16, self.count_jumps(after.passed()) as u16);
                Child { mv, replies, own, score: 0 }
            }));
        } else {
            children.reserve(16 * N);
            cpu.run(
                #[inline(always)]
                || self.list_children(cpu, state, &mut children),
            );
        }
        children
    }

    /// Lists the moves of a position past the opening, counted.
    #[inline(always)]
    pub fn list_children(&self, cpu: impl Cpu, state: State<N>, children: &mut Vec<Child>) {
        self.list_jumps(state, children);
        self.count_moves(cpu, state, children);
    }

    /// Lists the moves of a position past the opening, not counted.
    #[inline(always)]
    pub fn list_jumps(&self, state: State<N>, children: &mut Vec<Child>) {
        debug_assert!(children.is_empty() && !self.in_opening(state.stones));
        self.each_jump(
            state,
            #[inline(always)]
            |mv| children.push(Child::new(mv)),
        );
    }

    /// The first of some jumps after which the opponent has no move.
    #[inline(always)]
    #[expect(clippy::manual_find, reason = "`find` may not be inlined")]
    pub fn final_jump(&self, state: State<N>, children: &[Child]) -> Option<PackedMove> {
        let replies =
            self.single_jumps(state.passed(), 0).count() + self.single_jumps(state.passed(), 1).count();
        for &Child { mv, .. } in children {
            // A captured stone had at most four single jumps, and two went over the stone that moved.
            if replies as usize <= 4 * mv.hops() + 2 && !self.can_jump(self.play(state, mv)) {
                return Some(mv);
            }
        }
        None
    }

    /// Fills in both sides' numbers of moves after some jumps of `state`.
    #[inline(always)]
    pub fn count_moves(&self, cpu: impl Cpu, state: State<N>, children: &mut [Child]) {
        for chunk in children.chunks_mut(LANES) {
            let mut group = [state.stones; LANES];
            for lane in 0..LANES {
                group[lane] = self.play(state, chunk[lane.min(chunk.len() - 1)].mv).stones;
            }
            let replies = count_jumps(cpu, self, &group, state.side ^ 1);
            let own = count_jumps(cpu, self, &group, state.side);
            for (lane, child) in chunk.iter_mut().enumerate() {
                (child.replies, child.own) = (replies[lane % LANES] as u16, own[lane % LANES] as u16);
            }
        }
    }
}
