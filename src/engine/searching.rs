//! The engine's searches.

use super::resources::{Files, SearchResources};
use super::tables::Workload;
use super::{Engine, Limits, Options, Report, ResourceError, SearchHandle, SearchRequest, Stop, Style};
use crate::eval::scope::Goal;
use crate::parallel::{Budget, SearchControl};
use crate::platform::Instant;
use crate::rules::Position;
use crate::rules::bitboard::with_words;
use crate::rules::cpu::{Tier, with_cpu};
use crate::search::{self, Classic, Handover, Level, Progress, Reporter, SearchContext, Strong};

impl Engine {
    /// Finds a move at the `Level` option, and scores as many as `MultiPV` says. It does not play the move.
    /// Under a time limit a forced move comes at once. `progress` hears of each deeper result.
    pub fn choose(
        &mut self,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, ResourceError> {
        self.search(&self.move_request(limits), &SearchHandle::new(stop), progress)
    }

    /// What [`Engine::choose`] asks for.
    pub(crate) fn move_request(&self, limits: &Limits) -> SearchRequest {
        let timed = limits.time.is_some() || limits.clock.is_some();
        let forced = timed && self.game.position().legal_moves().len() == 1;
        let limits = if forced { limits.with_depth(1) } else { *limits };
        let request = SearchRequest::of_lines(limits, self.options.multi_pv);
        SearchRequest { level: self.options.level, ..request }
    }

    /// Scores the best `lines` moves, or all if there are fewer. However early the search is stopped, it
    /// has looked one ply ahead. `progress` hears of each deeper result.
    pub fn analyse(
        &mut self,
        limits: &Limits,
        lines: usize,
        stop: &Stop,
        progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, ResourceError> {
        self.search(&SearchRequest::of_lines(*limits, lines), &SearchHandle::new(stop), progress)
    }

    /// As [`Engine::analyse`], for a search that is asked for in detail and can be steered while it runs.
    ///
    /// ```
    /// use std::time::{Duration, Instant};
    ///
    /// use konane::engine::{Engine, Limits, Options, SearchHandle, SearchRequest};
    ///
    /// let mut engine = Engine::new(Options::default());
    /// let mut request = SearchRequest::new(Limits::default());
    /// request.root_moves = engine.game().position().legal_moves()[..1].to_vec();
    /// request.use_solver = false;
    /// let handle = SearchHandle::default();
    /// let report = engine.search(&request, &handle, |report| {
    ///     if report.depth == 1 {
    ///         handle.set_deadline(Some(Instant::now() + Duration::from_millis(5)));
    ///     }
    /// })?;
    /// assert_eq!(report.best_move(), Some(request.root_moves[0]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(
        &mut self,
        request: &SearchRequest,
        handle: &SearchHandle,
        mut progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, ResourceError> {
        if let Some(level) = Level::new(request.level) {
            return self.play_at(level, request, handle);
        }
        let (position, options) = (self.game.position(), &self.options);
        let search = Search::starting_now(position, options, request, self.tier);
        let workload =
            search.budget.hard.map_or(Workload::UNBOUNDED, |time| Workload::search(time, options.threads));
        let files = Files::of(options.style, request.use_solver);
        let resources = self.resources.acquire(options, position.size(), files, Some(workload))?;
        Ok(search.run(options.style, &resources, handle, &mut progress))
    }
}

/// A search whose time is running.
pub(super) struct Search<'a> {
    position: &'a Position,
    request: &'a SearchRequest,
    seed: u64,
    tier: Tier,
    started: Instant,
    budget: Budget,
}

impl<'a> Search<'a> {
    pub fn starting_now(
        position: &'a Position,
        options: &Options,
        request: &'a SearchRequest,
        tier: Tier,
    ) -> Self {
        let (started, budget) =
            (Instant::now(), search::budget(&request.limits, position, options.move_overhead));
        Search { position, request, seed: options.seed, tier, started, budget }
    }

    /// Not generic, so that the searches are compiled once.
    pub fn run(
        self,
        style: Style,
        resources: &SearchResources,
        handle: &SearchHandle,
        progress: Progress,
    ) -> Report {
        let Search { position, request, seed, tier, started, budget } = self;
        let hash_full = || with_words!(position.size(), N => resources.permille_full::<N>());
        let reporter = Reporter::new(started, request.report_interval, progress);
        let progress =
            &mut |report: &Report| reporter.publish(Report { hash_full: hash_full(), ..report.clone() });
        let on_poll = |nodes| reporter.repeat_if_due(nodes);
        let control =
            &SearchControl::new(handle, started, budget, request.limits.nodes).with_poll_listener(&on_poll);
        let report = with_words!(position.size(), N => with_cpu!(tier, cpu => {
            let (grid, root) = position.unpack::<N>();
            let context = SearchContext {
                root,
                moves: &search::root_moves(&grid, root, &request.root_moves, seed),
                lines: request.lines.max(1),
                min_depth: 1,
                max_depth: request.limits.depth.unwrap_or(u8::MAX).max(1),
                table: resources.table(),
                forecasts: resources.forecasts,
                threads: resources.threads,
                control,
            };
            let play = || resources.cache.evaluator(Goal::Play, cpu, grid.clone());
            match style {
                Style::Random => search::random_lines(position, request, seed),
                Style::Classic => Classic::search(cpu, grid, context, progress),
                Style::Strong if request.use_solver => resources.with_estimator(cpu, &grid, None, |estimator| {
                    Handover { context, estimator, play: &play(), ranking_nodes: request.ranking_nodes }.run(progress)
                }),
                Style::Strong => Strong::search(&play(), context, progress),
            }
        }));
        log::debug!("searched {position} to depth {} in {} nodes", report.depth, report.nodes);
        Report { hash_full: hash_full(), ..report }
    }
}
