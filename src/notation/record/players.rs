//! Which player had which colour, in the files of other programs.

use super::Record;
use super::error::Cause;
use crate::rules::Colour;

/// cutegames names its first player first, and by default calls it `white`. That player is dark.
pub fn seat(record: &mut Record) -> Result<(), Cause> {
    if record.tag("Site").is_some_and(|site| site.eq_ignore_ascii_case("CuteGames")) {
        let is_player = |name: &str| ["Dark", "Light"].iter().any(|side| side.eq_ignore_ascii_case(name));
        let mut players = record.tags.iter_mut().map(|(name, _)| name).filter(|name| is_player(name));
        if let (Some(first), Some(second)) = (players.next(), players.next()) {
            (*first, *second) = ("Dark".into(), "Light".into());
        }
    }
    let name = |side| record.tag(if side == Colour::Dark { "Dark" } else { "Light" });
    match (record.winner, record.tag("Winner")) {
        (Some(side), named @ Some(_)) if named == name(!side) && named != name(side) => {
            Err(Cause::SwappedPlayers(side))
        }
        _ => Ok(()),
    }
}
