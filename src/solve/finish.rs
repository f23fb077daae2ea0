//! The last plies of a proof, where most of its nodes are. Here the weights and the table would cost more
//! time than they save, so this is a plain search with the moves ordered by their counts.

use crate::rules::batch::{LANES, count_jumps};
use crate::rules::bitboard::Bitboard;
use crate::rules::cpu::Cpu;
use crate::rules::grid::{Grid, State};

/// A position with more moves than this is no finish.
const MOST_MOVES: usize = 16;
/// Nor is one that takes more nodes than this.
const MOST_NODES: i32 = 200;

pub struct Finish<'a, const N: usize, C> {
    cpu: C,
    grid: &'a Grid<N>,
    nodes: i32,
}

impl<const N: usize, C: Cpu> Finish<'_, N, C> {
    /// Whether the mover wins a position past the opening, unless that takes too much work, and the nodes
    /// that were entered.
    #[inline(always)]
    pub fn run(cpu: C, grid: &Grid<N>, state: State<N>) -> (Option<bool>, u64) {
        let mut finish = Finish { cpu, grid, nodes: 0 };
        (finish.loses(state).map(|loses| !loses), finish.nodes as u64)
    }

    /// The mover is expected to lose, so its moves come in any order.
    #[inline(always)]
    fn loses(&mut self, state: State<N>) -> Option<bool> {
        self.cpu.run(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let (children, count) = self.children(state).filter(|_| self.nodes < MOST_NODES)?;
                for &stones in &children[..count] {
                    if !self.wins(State { stones, side: state.side ^ 1 })? {
                        return Some(false);
                    }
                }
                Some(true)
            },
        )
    }

    #[inline(always)]
    fn wins(&mut self, state: State<N>) -> Option<bool> {
        self.nodes += 1;
        let (children, count) = self.children(state)?;
        // Each key has a move's promise above its index.
        let mut keys = [i32::MAX; MOST_MOVES];
        for (index, group) in children.as_chunks().0[..count.div_ceil(LANES)].iter().enumerate() {
            let replies = count_jumps(self.cpu, self.grid, group, state.side ^ 1);
            let own = count_jumps(self.cpu, self.grid, group, state.side);
            for lane in 0..LANES {
                let (place, promise) =
                    (LANES * index + lane, 3 * replies[lane] as i32 - 2 * own[lane] as i32);
                let key = if replies[lane] == 0 { i32::MIN } else { promise << 8 | place as i32 };
                keys[place] = if place < count { key } else { i32::MAX };
            }
        }
        for _ in 0..count {
            let least = keys.iter().fold(i32::MAX, |least, &key| least.min(key));
            let place = least as usize % MOST_MOVES;
            if least == i32::MIN || self.loses(State { stones: children[place], side: state.side ^ 1 })? {
                return Some(true);
            }
            keys[place] = i32::MAX;
        }
        Some(false)
    }

    #[inline(always)]
    fn children(&self, state: State<N>) -> Option<([Bitboard<N>; MOST_MOVES], usize)> {
        let (mut children, mut count) = ([state.stones; MOST_MOVES], 0);
        self.grid.each_jump(
            state,
            #[inline(always)]
            |step| {
                children[count % MOST_MOVES] = self.grid.play(state, step).stones;
                count += 1;
            },
        );
        (count <= MOST_MOVES).then_some((children, count))
    }
}
