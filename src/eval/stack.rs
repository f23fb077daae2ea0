//! What is kept from move to move along a line of play.

use super::indexes::Block;
use super::network::layers::{Pooled, UnitOutput};
use crate::rules::grid::State;

/// What one thread knows of each position on the line that it is on.
#[derive(Default)]
pub struct EvalStack {
    pub indexes: Plies<Block>,
    pub(super) outputs: Plies<UnitOutput>,
    pub(super) pooled: Plies<Pooled>,
}

/// A position that is on an [`EvalStack`]. It holds until that ply is entered again.
#[derive(Clone, Copy)]
pub struct Frame<const N: usize> {
    pub state: State<N>,
    pub ply: usize,
}

/// A row of equal length for each ply of the line that a thread is on.
#[derive(Default)]
pub struct Plies<T>(Vec<T>);

impl<T: Copy + Default> Plies<T> {
    #[inline]
    pub fn at(&self, ply: usize, length: usize) -> &[T] {
        &self.0[ply * length..][..length]
    }

    #[inline]
    pub fn at_mut(&mut self, ply: usize, length: usize) -> &mut [T] {
        self.reserve((ply + 1) * length);
        &mut self.0[ply * length..][..length]
    }

    /// The rows of `ply` and of the ply after it.
    #[inline]
    pub fn with_next(&mut self, ply: usize, length: usize) -> (&[T], &mut [T]) {
        debug_assert!(self.0.len() >= (ply + 1) * length, "the parent has been entered");
        self.reserve((ply + 2) * length);
        let (parent, child) = self.0[ply * length..][..2 * length].split_at_mut(length);
        (parent, child)
    }

    #[inline]
    fn reserve(&mut self, length: usize) {
        if self.0.len() < length {
            self.grow(length);
        }
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.0.resize(length, T::default());
    }
}
