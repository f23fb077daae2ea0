//! How far the search trusts a set of weights. The figures depend on their scale and their accuracy, so a
//! network's file has its own, which `konane tune` finds.

use bytemuck::{Pod, Zeroable};

/// Values are in the weights' hundredths, and reductions in 256ths of a ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Margins {
    /// How far a search may move a rating: a base, a part for each ply, and 16ths for each ply squared.
    pub futility: i16,
    pub futility_per_ply: i16,
    pub futility_per_ply_squared: i16,
    /// The 16,384ths that futility grows by for each hundredth that a position is lopsided.
    pub lopsided: i16,
    /// Late move reductions: the base, and what is taken off it at a PV node.
    pub reduction: i16,
    pub pv_relief: i16,
    /// What is added for a move's place in the order and for its rating's deficit to alpha, in 64ths.
    pub late_move: i16,
    pub deficit: i16,
    pub deficit_per_ply: i16,
    /// How far a move's rating may be above a forecast, at the last ply and before it, and how far below.
    pub leaf_slack: i16,
    pub slack: i16,
    pub cutoff_slack: i16,
    /// What a move's history can add to its rating when moves are ordered.
    pub history: i16,
    /// Half the width of the root's first window.
    pub aspiration: i16,
}

impl Margins {
    pub const COUNT: usize = size_of::<Margins>() / size_of::<i16>();

    /// No margin is above this, or below zero.
    pub const MOST: i16 = 1000;

    /// For all pattern tables. They were tuned on 8×8. The tables make no forecasts, so they need no slack.
    pub const PATTERNS: Margins = Margins {
        futility: 35,
        futility_per_ply: 9,
        futility_per_ply_squared: 20,
        lopsided: 10,
        reduction: 45,
        pv_relief: 270,
        late_move: 25,
        deficit: 165,
        deficit_per_ply: 9,
        leaf_slack: 0,
        slack: 0,
        cutoff_slack: 0,
        history: 0,
        aspiration: 24,
    };
}
