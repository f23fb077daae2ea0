//! All that one search is given.

use crate::parallel::SearchControl;
use crate::parallel::table::Table;
use crate::platform::Threads;
use crate::rules::grid::State;
use crate::rules::packed::PackedMove;

#[derive(Clone, Copy)]
pub struct SearchContext<'a, const N: usize> {
    pub root: State<N>,
    /// The root's moves that are searched, in the order that breaks ties in value.
    pub moves: &'a [PackedMove],
    /// How many of them get an exact value.
    pub lines: usize,
    pub max_depth: u8,
    pub table: Table<'a, N>,
    pub threads: &'a Threads,
    pub control: &'a SearchControl<'a>,
}
