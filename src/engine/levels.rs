//! The moves of the `Level` option.

use super::resources::Files;
use super::searching::Search;
use super::{Engine, Limits, Report, ResourceError, SearchHandle, SearchRequest, Style};
use crate::parallel::table::zeroed_words;
use crate::platform::Threads;
use crate::rules::bitboard::MAX_WORDS;
use crate::search::{Forecasts, Level};

/// The words of a level's table. Few of its nodes are stored.
const TABLE_WORDS: (u64, u64) = (1 << 8, 1 << 19);

impl Engine {
    /// The chosen line comes first.
    pub(super) fn play_at(
        &mut self,
        level: Level,
        request: &SearchRequest,
        handle: &SearchHandle,
    ) -> Result<Report, ResourceError> {
        let mut report = self.weigh_at(level, request, handle)?;
        let state = self.game.position().state::<MAX_WORDS>();
        level
            .in_position(self.game.position())
            .choose(&mut report.lines, self.options.seed ^ state.stones.hash());
        report.lines.truncate(request.lines.max(1));
        Ok(report)
    }

    /// The moves that a level weighs, best first. It searches on one thread with an empty table of its own, so
    /// that neither the machine nor an earlier analysis changes what it sees.
    pub(crate) fn weigh_at(
        &mut self,
        level: Level,
        request: &SearchRequest,
        handle: &SearchHandle,
    ) -> Result<Report, ResourceError> {
        let position = self.game.position();
        let words = (level.nodes / 2).clamp(TABLE_WORDS.0, TABLE_WORDS.1);
        let tables = (zeroed_words(words as usize), Forecasts::small());
        let nodes = Some(request.limits.nodes.map_or(level.nodes, |most| most.min(level.nodes)));
        let request = SearchRequest {
            limits: Limits { nodes, ..request.limits },
            lines: level.candidates,
            use_solver: request.use_solver && level.use_solver,
            ranking_nodes: 0,
            report_interval: None,
            ..request.clone()
        };
        let files = Files::of(Style::Strong, request.use_solver);
        let (search, threads) =
            (Search::starting_now(position, &self.options, &request, self.tier), Threads::single());
        let resources = self.resources.apart(&self.options, position.size(), files, &threads, &tables)?;
        Ok(search.run(Style::Strong, &resources, handle, &mut |_| {}))
    }
}
