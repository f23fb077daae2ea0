//! The course of a game, in ASCII so that any terminal shows it.

use konane::coach::{Review, Verdict};
use konane::rules::Colour;

/// Odd, so that an even game has a row.
const ROWS: usize = 7;
const MAX_COLUMNS: usize = 64;

/// Dark's chance after each move, or after every so many in a long game.
pub fn draw(review: &Review) -> String {
    let plies = review.moves.len();
    let stride = plies.div_ceil(MAX_COLUMNS).max(1);
    let verdicts: Vec<_> =
        review.moves.chunks(stride).filter_map(|moves| Some(moves.last()?.after)).collect();
    let mut chart = String::new();
    for row in 0..ROWS {
        let (label, blank) = match row {
            0 => ("dark", ' '),
            _ if row == ROWS / 2 => ("even", '-'),
            _ if row == ROWS - 1 => ("light", ' '),
            _ => ("", ' '),
        };
        let mark = |verdict: &Verdict| match verdict {
            _ if (verdict.chance(Colour::Light) * (ROWS - 1) as f64).round() as usize != row => blank,
            Verdict::Proven(_) => '#',
            Verdict::Estimated(_) => '*',
        };
        chart += format!("{label:>5} |{}", verdicts.iter().map(mark).collect::<String>()).trim_end();
        chart.push('\n');
    }
    if let Some(index) = review.losing {
        chart += &format!("{:indent$}^ ply {}\n", "", index + 1, indent = "light |".len() + index / stride);
    }
    let each = if stride == 1 { "ply".to_owned() } else { format!("{stride} plies") };
    chart + &format!("       # proven, * estimated, after every {each}\n")
}
