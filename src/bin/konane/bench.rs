//! `konane bench`.

use std::io::{self, Write};
use std::time::Duration;

use clap::Args;

use super::flags::EngineFlags;
use konane::engine::{Engine, Limits, Options, Stop, Style};

/// Search fixed positions, and print the nodes and the speed
///
/// On one thread, which is the default here, the node count is the same on every run and every machine. It
/// changes only when the search or the evaluation does.
#[derive(Args)]
#[command(after_help = "Examples:\n  konane bench\n  konane bench --style classic --threads 2")]
pub struct Bench {
    /// Search every position to this depth, in place of its own
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    depth: Option<u8>,
}

/// `strong` goes this much deeper than `classic` in about the same time.
const SELECTIVE_PLIES: u8 = 7;
/// One position a line, after its depth for `classic`.
const POSITIONS: &str = include_str!("bench.txt");

impl Bench {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let mut defaults = Options::default();
        defaults.threads = 1;
        let mut engine = Engine::new(flags.over(defaults)?);
        let extra = if engine.options().style == Style::Strong { SELECTIVE_PLIES } else { 0 };
        let (mut out, mut nodes, mut time) = (io::stdout().lock(), 0, Duration::ZERO);
        for (depth, fen) in POSITIONS.lines().filter_map(|line| line.split_once(' ')) {
            engine.new_game();
            engine.set_position(fen.parse()?);
            engine.prepare()?;
            let limits = Limits::default().with_depth(self.depth.unwrap_or(depth.parse::<u8>()? + extra));
            let report = engine.choose(&limits, &Stop::new(), |_| {})?;
            let best = report.best_move().map_or(String::new(), |best| best.to_string());
            let size = engine.game().position().size();
            writeln!(out, "{size} depth {} nodes {} move {best}", report.depth, report.nodes)?;
            (nodes, time) = (nodes + report.nodes, time + report.time);
        }
        writeln!(out, "{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64())?;
        Ok(())
    }
}
