//! Boards that are drawn with a rank a line, as programs print them and people type them.

use super::ParseError;
use super::fen::read_ranks;
use crate::rules::{Colour, Position, Size};

const SQUARES: &str = "xXoObBwW0._-·…";

/// What one line of a drawing holds.
#[derive(Debug)]
pub enum GridLine {
    Row(Row),
    /// As in `dark to move`.
    Side(Colour),
    /// The letters or numbers of the files, or a rule.
    Border,
}

#[derive(Debug)]
pub struct Row {
    label: Option<usize>,
    squares: String,
}

impl GridLine {
    /// `line` has no `#` comment.
    pub fn parse(line: &str) -> Option<GridLine> {
        let line = line.trim().trim_matches('"');
        let before_comment = line.split(';').next().unwrap_or_default();
        match Row::parse(line).or_else(|| Row::parse(before_comment)) {
            Some(row) => Some(GridLine::Row(row)),
            None if is_border(before_comment) => Some(GridLine::Border),
            None => side(before_comment).map(GridLine::Side),
        }
    }
}

impl Row {
    pub fn parse(line: &str) -> Option<Row> {
        let is_gap = |c: char| c.is_whitespace() || "|,;".contains(c);
        let is_label = |word: &str| word.parse().ok().filter(|_| !word.starts_with('0'));
        let (label, rest) = match line.split_once(is_gap).map(|(first, rest)| (is_label(first), rest)) {
            Some((Some(label), rest)) => {
                (Some(label), rest.trim_end().strip_suffix(&format!("{label}")).unwrap_or(rest))
            }
            _ => (None, line),
        };
        // Between blanks, bars or commas stands one square each. Longer parts are the ranks of a whole board.
        let cells = rest.trim().trim_matches('|').split(['|', ',', ';']);
        let has_empty_cell = cells.clone().any(|cell| cell.trim().is_empty());
        let words: Vec<_> = cells.flat_map(str::split_whitespace).collect();
        let are_squares =
            !has_empty_cell && (words.len() == 1 || words.iter().all(|word| word.chars().count() == 1));
        let squares: String = rest.chars().filter(|&c| !is_gap(c)).collect();
        let is_row = are_squares && squares.chars().all(|c| SQUARES.contains(c));
        is_row.then(|| Row { label, squares: squares.replace('…', "...") })
    }

    pub fn width(&self) -> usize {
        self.squares.chars().count()
    }

    /// The mark of a line that may as well be a rule as an empty rank.
    pub fn rule_mark(&self) -> Option<char> {
        let is_all = |&mark: &char| self.label.is_none() && self.squares.chars().all(|c| c == mark);
        ['-', '_'].into_iter().find(is_all)
    }

    /// A letter on a line of its own names the side, beside rows that are longer.
    pub fn as_side(&self) -> Option<Colour> {
        self.squares.parse().ok()
    }
}

fn is_border(line: &str) -> bool {
    let marks = || line.chars().filter(|&c| !c.is_whitespace() && !"|,".contains(c));
    let names_files = marks().zip('a'..).all(|(mark, file)| mark.eq_ignore_ascii_case(&file));
    let numbers: Vec<_> = line.split_whitespace().map(str::parse::<usize>).collect();
    let counts_from =
        |first| numbers.len() > 2 && (first..).map(Ok).zip(&numbers).all(|(n, word)| n == *word);
    let is_rule = line.contains(['+', '=']) && marks().all(|mark| "+-=".contains(mark));
    marks().next().is_some() && (names_files || counts_from(0) || counts_from(1) || is_rule)
}

/// Reads `dark`, `B to play`, `Turn: white` and the last line of a [`Diagram`](super::Diagram).
fn side(line: &str) -> Option<Colour> {
    const FILLERS: [&str; 9] = ["to", "move", "play", "turn", "side", "player", "s", "has", "won"];
    let line = line.to_ascii_lowercase();
    let words = || line.split(|c: char| c.is_whitespace() || ":=()'.".contains(c)).filter(|w| !w.is_empty());
    let mut named = words().filter(|word| !FILLERS.contains(word)).map(|word| word.parse::<Colour>().ok());
    let first = named.next()??;
    let has_won = words().any(|word| word == "won");
    named.all(|other| other == Some(first)).then_some(if has_won { !first } else { first })
}

/// The position that `rows` draw, the top rank first.
pub fn position(mut rows: Vec<Row>, turn: Colour) -> Result<Position, ParseError> {
    drop_rules(&mut rows)?;
    drop_indexes(&mut rows);
    Size::new(1, rows.len())?;
    for (row, rank) in rows.iter().rev().zip(1..) {
        if let Some(label) = row.label.filter(|&label| label != rank) {
            return Err(ParseError::RankLabel { label, rank });
        }
    }
    let ranks: Vec<_> = rows.iter().map(|row| row.squares.as_str()).collect();
    let (size, stones) = read_ranks(&ranks)?;
    Ok(Position::new(size, &stones, turn)?)
}

/// A line of dashes or underscores is a rank only in a drawing that has them for its empty squares.
fn drop_rules(rows: &mut Vec<Row>) -> Result<(), ParseError> {
    let ranks = || rows.iter().filter(|row| row.rule_mark().is_none());
    let (squares, width) =
        (ranks().map(|row| &*row.squares).collect::<String>(), ranks().map(Row::width).next());
    // Beside a B or a W, an O is an empty square.
    let stones = if squares.contains(['b', 'B', 'w', 'W']) { "bBwW" } else { "xXoO" };
    let fits = |row: &Row| width.is_none_or(|width| row.width() == width);
    if squares.chars().all(|c| stones.contains(c))
        && let Some(row) = rows.iter().find(|row| row.rule_mark().is_some() && fits(row))
    {
        return Err(ParseError::unexpected(
            &row.squares,
            "clearly a rule or a rank: leave it out, or write dots",
        ));
    }
    rows.retain(|row| row.rule_mark().is_none_or(|mark| fits(row) && squares.contains(mark)));
    Ok(())
}

/// Programs number rows from 0 at the top. That 0 has been read as an empty square.
fn drop_indexes(rows: &mut [Row]) {
    if let [top, below @ ..] = rows
        && top.squares.starts_with('0')
        && below.first().is_some_and(|next| top.width() == next.width() + 1)
        && below.iter().zip(1..).all(|(row, index)| row.label == Some(index))
    {
        top.squares.remove(0);
        below.iter_mut().for_each(|row| row.label = None);
    }
}
