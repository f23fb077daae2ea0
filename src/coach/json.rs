//! The coach's findings for programs. The protocol and the subcommands give the same objects.

use serde::Serialize;

use super::judge::{JudgedMove, Judgement};
use super::reasons::{self, Kind};
use super::{Grade, Puzzle, Review, Verdict, wording};
use crate::notation::Record;
use crate::notation::json::names;
use crate::rules::Colour;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct GameFields<'a> {
    version: u32,
    game: u64,
    size: String,
    start: String,
    dark: Option<&'a str>,
    light: Option<&'a str>,
    winner: Option<String>,
    losing_ply: Option<usize>,
    advice: Vec<usize>,
    moves: Vec<MoveFields>,
}

#[derive(Serialize)]
struct MoveFields {
    ply: usize,
    side: String,
    r#move: String,
    position: String,
    before: VerdictFields,
    after: VerdictFields,
    better: Option<String>,
    mistake: bool,
    judgement: Judgement,
    text: String,
    opponent_moves_after: usize,
    reasons: Vec<ReasonFields>,
    refutation: Vec<String>,
    better_try: Option<String>,
    practical_chance: Option<f64>,
    puzzle: Option<PuzzleFields>,
}

#[derive(Serialize)]
struct VerdictFields {
    winner: Option<String>,
    dark_win_probability: f64,
}

#[derive(Serialize)]
struct ReasonFields {
    kind: Kind,
    good: bool,
    squares: Vec<String>,
    moves: Vec<String>,
    text: String,
}

#[derive(Serialize)]
struct PuzzleFields {
    fen: String,
    solution: String,
    grade: Grade,
}

/// `number` is the game's place in its file.
pub fn review(number: u64, record: &Record, review: &Review) -> impl Serialize {
    let fields = |(index, mv)| move_fields(index + 1, mv, review.text(index));
    GameFields {
        version: VERSION,
        game: number,
        size: record.game().start().size().to_string(),
        start: record.game().start().to_string(),
        dark: record.tag("Dark"),
        light: record.tag("Light"),
        winner: record.winner().map(|winner| winner.to_string()),
        losing_ply: review.losing.map(|index| index + 1),
        advice: review.advice().iter().map(|index| index + 1).collect(),
        moves: review.moves.iter().enumerate().map(fields).collect(),
    }
}

pub fn explanation(ply: usize, mv: &JudgedMove) -> impl Serialize {
    move_fields(ply, mv, wording::text(mv, None))
}

pub fn puzzle(puzzle: &Puzzle) -> impl Serialize {
    puzzle_fields(puzzle)
}

fn puzzle_fields(&Puzzle { position, solution, grade }: &Puzzle) -> PuzzleFields {
    PuzzleFields { fen: position.to_string(), solution: solution.to_string(), grade }
}

fn move_fields(ply: usize, mv: &JudgedMove, text: String) -> MoveFields {
    let verdict = |verdict: Verdict| VerdictFields {
        winner: verdict.winner().map(|winner| winner.to_string()),
        dark_win_probability: verdict.chance(Colour::Dark),
    };
    let reasons = reasons::of(&mv.position, mv.played, mv.advice());
    let reasons = reasons.iter().map(|reason| ReasonFields {
        kind: reason.kind,
        good: reason.kind.is_good(),
        squares: names(&reason.squares),
        moves: names(&reason.moves),
        text: wording::sentence(reason, mv.side()),
    });
    MoveFields {
        ply,
        side: mv.side().to_string(),
        r#move: mv.played.to_string(),
        position: mv.reached().to_string(),
        before: verdict(mv.before),
        after: verdict(mv.after),
        better: mv.better().map(|better| better.to_string()),
        mistake: mv.judgement == Judgement::Mistake,
        judgement: mv.judgement,
        text,
        opponent_moves_after: mv.reached().legal_moves().len(),
        reasons: reasons.collect(),
        refutation: names(&mv.refutation),
        better_try: mv.better_try().map(|better| better.to_string()),
        practical_chance: mv.tries.map(|(played, _)| (played.chance * 1e3).round() / 1e3),
        puzzle: mv.puzzle.as_ref().map(puzzle_fields),
    }
}
