//! The entrants of a match: read from a file, and tried before the first game.

use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};

use crate::arena::{self, Broken, Entrant, Fault, Plan, Profile};
use crate::{input, say};
use konane::engine::{Options, Stop};
use konane::notation::{LineError, Lines, excerpt};

pub const MAX_ENTRANTS: usize = 100;

/// One a line, as on the command line but without the outer quotes.
pub fn read(path: &Path) -> anyhow::Result<Vec<Entrant>> {
    let (lines, mut entrants) = (Lines::new(input::open(path)?), Vec::<Entrant>::new());
    let is_comment = |text: &str| text.trim().is_empty() || text.trim().starts_with('#');
    let read_all = || {
        for line in lines {
            let (number, text) = match line {
                Err(LineError::NotText { text, .. }) if is_comment(&text) => continue,
                other => other?,
            };
            if is_comment(&text) {
                continue;
            }
            ensure!(entrants.len() < MAX_ENTRANTS, "the limit is {MAX_ENTRANTS} entrants");
            let entrant: Entrant =
                text.trim().parse().map_err(|reason| anyhow!("line {number}: {reason}"))?;
            // Numbering them would change who is who whenever a line is added above.
            let is_new = entrants.iter().all(|earlier| earlier.name != entrant.name);
            ensure!(is_new, "line {number}: an earlier line has the name '{}'", excerpt(&entrant.name));
            entrants.push(entrant);
        }
        ensure!(entrants.len() >= 2, "a match needs two entrants, one a line");
        Ok(entrants)
    };
    read_all().with_context(|| input::name(path))
}

/// An engine that never answers would leave the terminal blank for a minute.
fn try_aloud(plan: &Plan, concurrency: usize, stop: &Stop) -> anyhow::Result<Vec<Result<Profile, Fault>>> {
    let (_running, ended) = mpsc::channel::<()>();
    let most = plan.timeouts.answer.as_secs_f64();
    thread::Builder::new().spawn(move || {
        if ended.recv_timeout(Duration::from_secs(10)) == Err(mpsc::RecvTimeoutError::Timeout) {
            say(&format!("still trying the engines: each may take {most} s to answer, which --timeout sets"));
        }
    })?;
    arena::try_all(plan, concurrency, stop)
}

/// Says what each has to say and what is wrong with it. The broken ones are withdrawn and returned.
pub fn try_all(plan: &Plan, concurrency: usize, stop: &Stop) -> anyhow::Result<Vec<Broken>> {
    let (mut broken, mut threads, mut pondering) = (Vec::new(), Vec::new(), false);
    for (player, tried) in plan.players.iter().zip(try_aloud(plan, concurrency, stop)?) {
        let name = excerpt(player.name());
        match tried {
            Ok(profile) => {
                profile.remarks.iter().for_each(|remark| say(&format!("{name} says: {remark}")));
                profile.warnings.iter().for_each(|warning| say(&format!("warning: {name} {warning}")));
                threads.push(profile.threads.unwrap_or(1));
                pondering |= profile.ponders;
            }
            Err(fault @ Fault::Stopped) => bail!("{}", fault.of(player.name())),
            Err(fault) => {
                player.withdraw();
                say(&format!("broken: {}", fault.of(player.name())));
                broken.push(fault.of(player.name()));
            }
        }
    }
    threads.sort_unstable();
    // An engine that ponders searches on its opponent's time too.
    let threads: usize = threads.iter().rev().take(1 + usize::from(pondering)).sum();
    let (wanted, cores) = (threads.saturating_mul(concurrency), Options::default().threads);
    if wanted > cores {
        say(&format!(
            "warning: {wanted} threads will search on {cores} cores: lower --threads or --concurrency"
        ));
    }
    Ok(broken)
}
