//! Trying each entrant before the first game. One that cannot even start is a mistake, and no result.

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::client::{Client, Profile};
use super::player::Player;
use super::{Fault, Plan, Protocol};
use konane::engine::Stop;
use konane::rules::{Game, Opening, Size};

/// What each entrant showed, in order. `concurrency` of them run at once.
pub fn try_all(plan: &Plan, concurrency: usize, stop: &Stop) -> anyhow::Result<Vec<Result<Profile, Fault>>> {
    let samples = plan.openings.samples()?;
    let try_one = |player: &Player| {
        let mut client = Client::start(player, plan.timeouts, stop)?;
        for opening in &samples {
            client.try_opening(opening).map_err(|fault| with_advice(fault, player, opening))?;
        }
        let mut profile = client.profile();
        client.quit();
        profile.warnings.extend(samples.iter().find_map(|opening| rule_warning(player, &profile, opening)));
        Ok(profile)
    };
    let pool = ThreadPoolBuilder::new().num_threads(concurrency.min(plan.players.len())).build()?;
    Ok(pool.install(|| plan.players.par_iter().with_max_len(1).map(try_one).collect()))
}

fn with_advice(mut fault: Fault, player: &Player, opening: &Game) -> Fault {
    if let Fault::Forfeit(forfeit) = &mut fault
        && player.entrant.protocol == Protocol::Course
        && Size::new(8, 8) != Ok(opening.start().size())
    {
        forfeit.reason += " (if it plays only on 8x8, give --size 8)";
    }
    fault
}

/// A warning, if it has to make or to accept a removal under another rule than its protocol has by default.
fn rule_warning(player: &Player, profile: &Profile, opening: &Game) -> Option<String> {
    let assumed =
        if player.entrant.protocol == Protocol::Course { Opening::Centre } else { Opening::Standard };
    let rule = opening.start().opening();
    let hears_any = player.entrant.protocol == Protocol::Native && rule == Opening::Any;
    (profile.lacks_opening_rule && (opening.position().is_removal_turn() || hears_any) && rule != assumed)
        .then(|| {
            format!("cannot be told the opening rule {rule}, and most likely plays by the rule {assumed}")
        })
}
