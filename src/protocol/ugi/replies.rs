//! The lines that UGI sends.

use super::command::Flavour;
use crate::engine::{Line, OptionInfo, OptionKind, Options, Report, Score};
use crate::notation::is_steering;
use crate::protocol::text::{joined, option_type};

/// Stands for a proof that did not count its plies. No estimate comes near it.
const PROVEN: i32 = 20_000;

pub fn greeting(options: &Options, flavour: Flavour) -> String {
    let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    let options = joined(options.list().into_iter().map(option), "\n");
    // In UGI every option has a default, so it has no buttons.
    let ending = match flavour {
        Flavour::Ugi => "ugiok",
        Flavour::Uci => "option name Clear Hash type button\nuciok",
    };
    format!("id name {name} {version}\nid author the {name} project\n{options}\n{ending}")
}

fn option(OptionInfo { name, value, kind, .. }: OptionInfo) -> String {
    let values = match &kind {
        OptionKind::Switch | OptionKind::Text => String::new(),
        OptionKind::Number(range) => format!(" min {} max {}", range.start(), range.end()),
        OptionKind::Choice(words) => format!(" var {}", words.join(" var ")),
    };
    let kind = option_type(&kind);
    // A path from the command line may hold anything.
    format!("option name {name} type {kind} default {}{values}", value.replace(is_steering, "?"))
}

/// Most commands have no reply, so an error says which line it is about.
pub fn error(line: usize, reason: &str) -> String {
    format!("info string error in line {line}: {reason}")
}

/// One line for each scored move, numbered if more than one was asked for.
pub fn info(report: &Report, numbered: bool, flavour: Flavour) -> impl Iterator<Item = String> {
    let Report { depth, nodes, hash_full, .. } = report;
    // No search extends a line, so only a proof looks past the depth.
    let deepest = report.lines.iter().map(|line| line.moves.len()).fold(usize::from(*depth), usize::max);
    let (speed, time) = (report.nodes_per_second(), report.time.as_millis());
    report.lines.iter().zip(1..).map(move |(line, place)| {
        let place = if numbered { format!(" multipv {place}") } else { String::new() };
        let (score, moves) = (score(line, flavour), joined(&line.moves, " "));
        let estimate = line.estimate.map_or(String::new(), |value| format!(" estimate {value}"));
        format!(
            "info depth {depth}{place} score {score} nodes {nodes} nps {speed} time {time} \
             seldepth {deepest} hashfull {hash_full}{estimate} pv {moves}"
        )
    })
}

fn score(line: &Line, flavour: Flavour) -> String {
    let count = |plies: u32| if flavour == Flavour::Uci { plies.div_ceil(2) } else { plies };
    let score = match line.score {
        Score::Estimate(value) => format!("cp {value}"),
        Score::Win(Some(plies)) => format!("mate {}", count(plies)),
        Score::Loss(Some(plies)) => format!("mate -{}", count(plies)),
        Score::Win(None) => format!("cp {PROVEN}"),
        Score::Loss(None) => format!("cp -{PROVEN}"),
    };
    match line.win_probability.map(|chance| (1000.0 * chance).round() as i32) {
        Some(wins) => format!("{score} wdl {wins} 0 {}", 1000 - wins),
        None => score,
    }
}
