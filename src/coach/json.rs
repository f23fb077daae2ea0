//! What the coach says, for programs. The protocol and the subcommands give the same objects.

use serde::Serialize;

use super::assessment::Assessment;
use super::judged::{JudgedMove, Judgement};
use super::puzzle::Puzzle;
use super::review::Review;
use super::{reasons, wording};
use crate::notation::Record;
use crate::notation::json::{self, names};
use crate::rules::Colour;

const VERSION: u32 = 1;

/// A JSON object whose keys stay in this order, where `serde_json::json!` would sort them.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {{
        #[allow(non_camel_case_types)]
        mod fields {
            #[derive(serde::Serialize)]
            pub struct Object<$($key),*> { $(pub $key: $key),* }
        }
        fields::Object { $($key: $value),* }
    }};
}
pub(crate) use object;

pub fn line(value: &impl Serialize) -> String {
    json::line(value).expect("every key is a string")
}

impl Review {
    /// One line of JSON, as `docs/coach.md` gives it. `number` is the game's place in its file.
    pub fn to_json(&self, number: u64, record: &Record, player: Option<Colour>) -> String {
        let explain = |(index, mv)| explanation(index + 1, mv, self.text(index));
        line(&object! {
            version: VERSION,
            game: number,
            size: record.game().start().size().to_string(),
            start: record.game().start().to_string(),
            dark: record.tag("Dark"),
            light: record.tag("Light"),
            winner: name(record.winner()),
            summary: self.summary(player),
            focus: self.focus(player).map(|index| index + 1),
            losing_ply: self.losing.map(|index| index + 1),
            advice: self.advice(player).iter().map(|index| index + 1).collect::<Vec<_>>(),
            moves: self.moves.iter().enumerate().map(explain).collect::<Vec<_>>(),
        })
    }
}

impl Puzzle {
    /// One line of JSON, with `fen`, `solution` and `grade`.
    pub fn to_json(self) -> String {
        line(&puzzle(self))
    }
}

pub fn explanation(ply: usize, mv: &JudgedMove, text: String) -> impl Serialize {
    let assessment = |assessment: Assessment| {
        object! { winner: name(assessment.winner()), dark_win_probability: assessment.chance(Colour::Dark) }
    };
    let reasons = reasons::of(&mv.position, mv.played, mv.advice()).into_iter().map(|reason| {
        object! {
            kind: reason.kind,
            good: reason.kind.is_good(),
            squares: names(&reason.squares),
            moves: names(&reason.moves),
            text: wording::sentence(&reason, mv.side()),
        }
    });
    object! {
        ply: ply,
        side: mv.side().to_string(),
        r#move: mv.played.to_string(),
        position: mv.reached().to_string(),
        before: assessment(mv.before),
        after: assessment(mv.after),
        better: name(mv.better()),
        mistake: mv.judgement == Judgement::Mistake,
        judgement: mv.judgement,
        text: text,
        opponent_moves_after: mv.reached().legal_moves().len(),
        reasons: reasons.collect::<Vec<_>>(),
        refutation: names(&mv.refutation),
        better_try: name(mv.better_try()),
        practical_chance: mv.tries.map(|(played, _)| (played.chance * 1e3).round() / 1e3),
        puzzle: mv.puzzle.map(puzzle),
    }
}

fn puzzle(Puzzle { position, solution, grade }: Puzzle) -> impl Serialize {
    object! { fen: position.to_string(), solution: solution.to_string(), grade: grade }
}

fn name(item: Option<impl ToString>) -> Option<String> {
    item.map(|item| item.to_string())
}
